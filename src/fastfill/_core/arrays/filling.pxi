# The calls that have the core write memory. Long ones release the GIL.
#
# Without the GIL, another thread can replace an array's shape, strides and dtype. So code that
# runs without it reads only its own copies of them.

cimport libfastfill as lib
cimport numpy as cnp
from python_api cimport PyEval_RestoreThread, PyEval_SaveThread, likely

# Shorter fills end sooner than the GIL could change hands.
cdef enum:
    RELEASE_GIL_FROM = 256 * 1024


cdef inline void *release_gil_for(size_t nbytes) noexcept:
    """Until the result is passed to `regain_gil`, the caller may touch no Python object."""
    return PyEval_SaveThread() if nbytes >= RELEASE_GIL_FROM else NULL


cdef inline void regain_gil(void *thread) noexcept nogil:
    if thread != NULL:
        PyEval_RestoreThread(thread)


cdef inline void *allocate_filled(size_t count, const char *element, size_t element_size,
                                  size_t align, lib.fastfill_paging paging) noexcept:
    if likely(count * element_size < RELEASE_GIL_FROM) or (
        element == NULL and paging != lib.FASTFILL_PAGING_EAGER
    ):
        return lib.ff_allocate(count, element, element_size, align, paging)
    with nogil:
        return lib.ff_allocate(count, element, element_size, align, paging)


cdef inline bint fill_elements(cnp.ndarray array, int ndim, const char *element,
                               size_t element_size) noexcept:
    """Writes `element` at each position on the first `ndim` axes.

    Writes nothing and returns False if the positions may overlap in part.
    """
    cdef char *start = array.data
    cdef ptrdiff_t[lib.FASTFILL_MAX_DIMS] dims, strides
    cdef size_t nbytes = element_size
    for axis in range(ndim):
        dims[axis], strides[axis] = array.shape[axis], array.strides[axis]
        nbytes *= dims[axis]
    thread = release_gil_for(nbytes)
    status = lib.fastfill_fill_strided(start, ndim, dims, strides, element, element_size)
    regain_gil(thread)
    return status == lib.FASTFILL_OK
