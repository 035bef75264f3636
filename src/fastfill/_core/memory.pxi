# The pool as Python sees it: raw buffers, counters and settings.
# Uses: arrays/filling, arrays/handlers, arrays/options, arrays/ownership

cimport cython
cimport libfastfill as lib
cimport numpy_api as npy
from cpython.buffer cimport PyBuffer_FillInfo
from cpython.object cimport PyObject
from cpython.ref cimport Py_INCREF
from libc.stdint cimport uintptr_t
from python_api cimport PyTraceMalloc_Track, PyTraceMalloc_Untrack, find_default

import numpy as np


cdef extern from *:
    """
    /* threadpoolctl knows a library by a symbol that it exports. */
    Py_EXPORTED_SYMBOL const char fastfill_python_extension = 0;
    """


# Earlier releases of NumPy ask for no huge pages for zeros, and so have lazier ones.
lib.ff_set_huge_zeros(np.lib.NumpyVersion(np.__version__) >= "2.2.0")


@cython.final
cdef class Buffer:
    """Buffer(nbytes, *, align=64)\n--\n
    A zeroed, aligned block of bytes that exports the buffer protocol.

    >>> buffer = ff.Buffer(4, align=4096)
    >>> np.asarray(buffer)[1] = 7
    >>> bytes(buffer)
    b'\\x00\\x07\\x00\\x00'
    """

    cdef void *block
    cdef readonly Py_ssize_t nbytes, align

    def __cinit__(self, nbytes, *, align=64):
        self.nbytes = read_count(nbytes, "nbytes")
        self.align = read_align(align)
        self.block = allocate_filled(self.nbytes, b"", 1, self.align, lib.FASTFILL_PAGING_AUTO)
        if self.block == NULL:
            raise MemoryError(f"Unable to allocate a Buffer with nbytes={self.nbytes}")
        PyTraceMalloc_Track(TRACE_DOMAIN, <uintptr_t>self.block, self.nbytes)

    def __dealloc__(self):
        if self.block != NULL:
            PyTraceMalloc_Untrack(TRACE_DOMAIN, <uintptr_t>self.block)
            lib.fastfill_free(self.block)

    def __getbuffer__(self, Py_buffer *view, int flags):
        PyBuffer_FillInfo(view, self, self.block, self.nbytes, False, flags)

    def __len__(self):
        return self.nbytes

    def __repr__(self):
        return f"Buffer({self.nbytes}, align={self.align})"


VERSION = lib.FASTFILL_VERSION.decode()
KERNEL = lib.fastfill_get_settings().kernel.decode()


def pool_handler(size_t align):
    """The handler for `allocator()` or `install()` to make current."""
    global allocator_was_entered
    allocator_was_entered |= align > HALF_LINE
    return <object>handler_for(&POOL_HANDLERS, align)


def default_handler():
    return <object>npy.PyDataMem_DefaultHandler


def set_handler(capsule):
    """Makes a handler current in this context, and returns the one before."""
    return npy.PyDataMem_SetHandler(capsule)


def replace_default(variable, old, new):
    """Changes the value that a context variable has in every context that has not set it. Python
    has no function for that, so this returns False if the variable's layout is not as expected."""
    field = find_default(variable, variable.name, old)
    if field != NULL:
        Py_INCREF(new)  # the old one keeps its reference too, as another thread may be reading it
        field[0] = <PyObject *>new
    return field != NULL


def tune_heap(bint wanted):
    with nogil:
        lib.ff_decay_tune_heap(wanted)


def get_stats():
    return lib.fastfill_get_stats()


def trim():
    with nogil:
        nbytes = lib.fastfill_trim()
    return nbytes


def configure(threads, cache_bytes, poison):
    # All are read first, so that a bad one changes nothing.
    cdef Py_ssize_t new_threads = -1 if threads is None else read_count(threads, "threads", 1)
    cdef Py_ssize_t new_bytes = (
        -1 if cache_bytes is None else read_count(cache_bytes, "cache_bytes")
    )
    cdef int new_poison = -1 if poison is None else read_flag(poison, "poison")
    with nogil:
        if new_threads >= 0:
            lib.fastfill_set_threads(new_threads)
        if new_bytes >= 0:
            lib.fastfill_set_cache_bytes(new_bytes)
        if new_poison >= 0:
            lib.fastfill_set_poison(new_poison)
    settings = lib.fastfill_get_settings()
    return settings.threads, settings.cache_bytes, settings.poison


def advance_clock(double seconds):
    """For tests. From the first call, cached memory ages only by these calls."""
    lib.ff_decay_advance(<unsigned int>(seconds * 1000))
