# The core's interface.

from libc.stddef cimport ptrdiff_t
from libc.stdint cimport uint64_t


cdef extern from "fastfill.h" nogil:
    const char *FASTFILL_VERSION
    enum:
        FASTFILL_MIN_ALIGN
        FASTFILL_MAX_ALIGN
        FASTFILL_MAX_DIMS

    ctypedef enum fastfill_status:
        FASTFILL_OK

    ctypedef enum fastfill_paging:
        FASTFILL_PAGING_AUTO
        FASTFILL_PAGING_EAGER
        FASTFILL_PAGING_LAZY

    ctypedef struct fastfill_stats:
        uint64_t live_bytes, cached_bytes, peak_bytes, hits, misses

    ctypedef struct fastfill_settings:
        size_t threads, cache_bytes
        bint poison
        const char *kernel

    const char *fastfill_start()
    void *fastfill_allocate(size_t size, size_t align)
    void *fastfill_allocate_zeroed(size_t size, size_t align)
    void *fastfill_reallocate(void *block, size_t size)
    void fastfill_free(void *block)
    size_t fastfill_size(const void *block)
    fastfill_status fastfill_fill(void *destination, size_t count, const void *element,
                                  size_t element_size)
    fastfill_status fastfill_fill_strided(void *destination, int ndim, const ptrdiff_t *shape,
                                          const ptrdiff_t *strides, const void *element,
                                          size_t element_size)
    fastfill_status fastfill_fill_masked(void *destination, size_t count, const void *mask,
                                         const void *element, size_t element_size)
    fastfill_stats fastfill_get_stats()
    size_t fastfill_trim()
    fastfill_settings fastfill_get_settings()
    void fastfill_set_threads(size_t threads)
    void fastfill_set_cache_bytes(size_t cache_bytes)
    void fastfill_set_poison(bint poison)


cdef extern from "../binding.h" nogil:
    const fastfill_paging FF_PAGING_WRITTEN
    void *ff_allocate(size_t count, const void *element, size_t element_size, size_t align,
                      fastfill_paging paging)
    void ff_set_huge_zeros(bint wanted)
    void ff_decay_tune_heap(bint wanted)
    void ff_decay_advance(unsigned int milliseconds)
