# The calls that have the core write memory. Long ones release the GIL.

from libc.stddef cimport ptrdiff_t

# Shorter fills end sooner than the GIL could change hands.
cdef enum:
    RELEASE_GIL_FROM = 256 * 1024


cdef inline void *allocate_filled(size_t count, const char *element, size_t element_size,
                                  size_t align, lib.fastfill_paging paging) noexcept:
    """Releases the GIL if there may be much to write."""
    if likely(count * element_size < RELEASE_GIL_FROM) or (
        element == NULL and paging == lib.FASTFILL_PAGING_AUTO
    ):
        return lib.fastfill_allocate_filled(count, element, element_size, align, paging)
    with nogil:
        return lib.fastfill_allocate_filled(count, element, element_size, align, paging)


cdef inline bint fill_elements(cnp.ndarray array, int ndim, Py_ssize_t offset, const char *element,
                               size_t element_size) noexcept:
    """Writes `element` at `offset` from each position on the first `ndim` axes.

    Writes nothing and returns False if the positions may overlap in part.
    """
    cdef char *start = array.data + offset
    cdef const ptrdiff_t *dims = <const ptrdiff_t *>array.shape
    cdef const ptrdiff_t *strides = <const ptrdiff_t *>array.strides
    cdef size_t nbytes = element_size
    for axis in range(ndim):
        nbytes *= dims[axis]
    if nbytes < RELEASE_GIL_FROM:
        return not lib.fastfill_fill_strided(start, ndim, dims, strides, element, element_size)
    with nogil:
        return not lib.fastfill_fill_strided(start, ndim, dims, strides, element, element_size)
