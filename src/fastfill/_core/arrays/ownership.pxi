# Making NumPy arrays that own the core's blocks.
# Uses: arrays/dtypes, arrays/filling, arrays/handlers, arrays/request

cimport libfastfill as lib
cimport numpy as cnp
cimport numpy_api as npy
from cpython.object cimport Py_TYPE, PyObject
from cpython.ref cimport Py_INCREF
from libc.stdint cimport uintptr_t
from numpy cimport npy_intp
from python_api cimport PyTraceMalloc_Track, unlikely

import numpy as np

cdef unsigned int TRACE_DOMAIN = np.lib.tracemalloc_domain


cdef cnp.ndarray call_numpy(Request *request, cnp.dtype dtype, Contents contents):
    """Has NumPy create the array, with its current handler. EMPTY makes objects None, and ZEROS
    makes them 0. VALUE leaves the memory as it is, and alone takes strides."""
    cdef bint fortran = request.order == F_ORDER
    Py_INCREF(dtype)
    if contents == EMPTY:
        return npy.PyArray_Empty(request.ndim, request.dims, dtype, fortran)
    if contents == ZEROS:
        return npy.PyArray_Zeros(request.ndim, request.dims, dtype, fortran)
    return npy.PyArray_NewFromDescr(
        &npy.PyArray_Type, dtype, request.ndim, request.dims,
        request.strides if request.order == GIVEN_STRIDES else NULL, NULL, fortran, NULL,
    )


cdef cnp.ndarray adopt_by_handler(void *block, Request *request, cnp.dtype dtype,
                                  Contents contents):
    """The route that NumPy documents. For a NULL block it raises its MemoryError, with the size."""
    global handover_is_set, handover_block
    try:
        previous = npy.PyDataMem_SetHandler(<object>handler_for(&HANDOVER_HANDLERS, request.align))
    except BaseException:
        lib.fastfill_free(block)
        raise
    handover_block = block
    handover_is_set = True
    try:
        return call_numpy(request, dtype, contents)
    finally:
        if handover_is_set:
            lib.fastfill_free(take_handover())
        npy.PyDataMem_SetHandler(previous)


cdef bint adopts_directly = False
cdef npy_intp[lib.FASTFILL_MAX_DIMS] NO_STRIDES


cdef inline cnp.ndarray adopt(void *block, size_t nbytes, Request *request, cnp.dtype dtype):
    """An array of a plain dtype that owns `block`, which is freed on failure.

    Setting the array's fields takes a quarter of the time of the documented route.
    """
    if unlikely(nbytes == 0):
        request.order = C_ORDER  # NumPy gives every empty array zero strides
    if unlikely(block == NULL) or unlikely(not adopts_directly):
        return adopt_by_handler(block, request, dtype, VALUE)
    cdef npy_intp *strides = request.strides if request.order == GIVEN_STRIDES else NULL
    cdef int flags = cnp.NPY_ARRAY_F_CONTIGUOUS if request.order == F_ORDER else 0
    cdef PyObject *handler = handler_for(&POOL_HANDLERS, request.align)
    Py_INCREF(dtype)
    cdef PyObject *array = npy.new_array_or_null(
        &npy.PyArray_Type, dtype, request.ndim, request.dims, strides if nbytes else NO_STRIDES,
        block, flags | cnp.NPY_ARRAY_WRITEABLE, NULL,
    )
    if unlikely(array == NULL):
        lib.fastfill_free(block)
    else:
        Py_INCREF(<object>handler)
        (<npy.PyArrayObject_fields *>array).mem_handler = handler
        (<npy.PyArrayObject_fields *>array).flags |= cnp.NPY_ARRAY_OWNDATA
        PyTraceMalloc_Track(TRACE_DOMAIN, <uintptr_t>block, nbytes or 1)
    return npy.as_owned_array(array)


cdef inline cnp.ndarray create_repeating(Request *request, cnp.dtype dtype, size_t count,
                                         const char *element, size_t element_size):
    """An array of a plain dtype whose bytes are `count` copies of `element`, which may be NULL."""
    return adopt(
        allocate_filled(count, element, element_size, request.align, request.paging),
        count * element_size, request, dtype,
    )


cdef inline cnp.ndarray create_to_write(Request *request, cnp.dtype dtype):
    """An array of a plain dtype, all of which the caller will write."""
    request.paging = lib.FF_PAGING_WRITTEN
    return create_repeating(request, dtype, count_elements(request, dtype), NULL, dtype.itemsize)


def allow_direct_adoption(bint allowed):
    """Chooses the route, and returns whether the direct one is in use. Tests run both."""
    global adopts_directly
    probe, current = numpy_empty(1), npy.PyDataMem_GetHandler()
    adopts_directly = (
        allowed
        and Py_TYPE(probe).tp_basicsize >= <Py_ssize_t>sizeof(npy.PyArrayObject_fields)
        and (<npy.PyArrayObject_fields *>probe).mem_handler == <PyObject *>current
    )
    return adopts_directly


allow_direct_adoption(True)
