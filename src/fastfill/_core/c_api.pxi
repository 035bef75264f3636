# The function table that other extensions call. fastfill_api.h states each function's contract.
# Uses: arrays/creation, arrays/dtypes, arrays/in_place, arrays/ownership, arrays/request

cimport libfastfill as lib
cimport numpy as cnp
from cpython.exc cimport PyErr_Occurred
from cpython.object cimport PyObject
from cpython.pycapsule cimport PyCapsule_New
from libc.stdint cimport uint32_t
from numpy cimport npy_intp
from python_api cimport likely, unlikely

import numpy as np

cdef object numpy_zeros_like = np.zeros_like


cdef extern from "fastfill_api.h":
    enum:
        FASTFILL_API_MAJOR
        FASTFILL_API_MINOR
        FASTFILL_API_TYPES
    const char *FASTFILL_API_CAPSULE

    ctypedef struct FastFill_Table:
        uint32_t major, minor
        PyObject *types[FASTFILL_API_TYPES]
        PyObject *(*refuse_type)(int) except NULL
        object (*empty)(int, const Py_ssize_t *, PyObject *)
        object (*zeros)(int, const Py_ssize_t *, PyObject *)
        object (*ones)(int, const Py_ssize_t *, PyObject *)
        object (*full)(int, const Py_ssize_t *, PyObject *, PyObject *)
        object (*zeros_like)(PyObject *)
        int (*fill_into)(PyObject *, PyObject *) except -1
        object (*wrap)(void *, int, const Py_ssize_t *, PyObject *)
        void *(*allocate)(size_t, size_t) noexcept nogil
        void *(*allocate_zeroed)(size_t, size_t) noexcept nogil
        void *(*reallocate)(void *, size_t) noexcept nogil
        void (*free)(void *) noexcept nogil
        lib.fastfill_status (*fill)(void *, size_t, const void *, size_t) noexcept nogil
        lib.fastfill_status (*fill_strided)(void *, int, const ptrdiff_t *, const ptrdiff_t *,
                                            const void *, size_t) noexcept nogil
        lib.fastfill_status (*fill_masked)(void *, size_t, const void *, const void *,
                                           size_t) noexcept nogil


cdef inline int require(PyObject *argument, const char *name) except -1:
    """NULL passes on the error of the call that made it, so that calls can be nested."""
    if likely(argument != NULL):
        return 0
    if not PyErr_Occurred():
        raise TypeError(f"{name.decode()} is NULL")
    return -1


cdef inline cnp.dtype api_request(Request *request, int ndim, const Py_ssize_t *dims,
                                  PyObject *dtype):
    require(dtype, "dtype")
    if unlikely(not 0 <= ndim <= lib.FASTFILL_MAX_DIMS):
        raise ValueError(f"ndim must be from 0 to {lib.FASTFILL_MAX_DIMS}, not {ndim}")
    if unlikely(dims == NULL) and ndim:
        raise TypeError("dims is NULL")
    start_request(request, lib.FASTFILL_MIN_ALIGN)
    set_dims(request, ndim, <const npy_intp *>dims)
    return read_dtype(<object>dtype)


cdef PyObject *api_refuse_type(int type_number) except NULL:
    raise ValueError(f"{type_number} is not the number of a numeric, Boolean or object type")


cdef object api_empty(int ndim, const Py_ssize_t *dims, PyObject *dtype):
    cdef Request request
    return create(&request, api_request(&request, ndim, dims, dtype), EMPTY, None)


cdef object api_zeros(int ndim, const Py_ssize_t *dims, PyObject *dtype):
    cdef Request request
    return create(&request, api_request(&request, ndim, dims, dtype), ZEROS, None)


cdef object api_ones(int ndim, const Py_ssize_t *dims, PyObject *dtype):
    cdef Request request
    return create(&request, api_request(&request, ndim, dims, dtype), ONES, None)


cdef object api_full(int ndim, const Py_ssize_t *dims, PyObject *dtype, PyObject *value):
    cdef Request request
    require(value, "value")
    return create(&request, api_request(&request, ndim, dims, dtype), VALUE, <object>value)


cdef object api_zeros_like(PyObject *prototype):
    require(prototype, "prototype")
    cdef Request request
    cdef cnp.ndarray array = cnp.PyArray_FROM_OF(<object>prototype, cnp.NPY_ARRAY_ENSUREARRAY)
    start_request(&request, lib.FASTFILL_MIN_ALIGN)
    set_dims(&request, array.ndim, array.shape)
    if cnp.PyArray_Check(<object>prototype):  # NumPy converts anything else to C order
        keep_order(&request, array, array.descr.itemsize)
    if request.order == GIVEN_STRIDES and not is_plain(array.descr):
        return numpy_zeros_like(array)
    return create(&request, array.descr, ZEROS, None)


cdef int api_fill_into(PyObject *out, PyObject *value) except -1:
    require(out, "out")
    require(value, "value")
    return fill_existing(<object>out, <object>value, None)


cdef object api_wrap(void *block, int ndim, const Py_ssize_t *dims, PyObject *dtype):
    cdef Request request
    cdef size_t nbytes
    try:
        resolved = element_dtype(&request, api_request(&request, ndim, dims, dtype))
        if not is_plain(resolved):
            raise TypeError(f"a block can only hold plain data, not dtype {resolved}")
        nbytes = count_elements(&request, resolved) * resolved.itemsize
        if block != NULL and lib.fastfill_size(block) < nbytes:
            raise ValueError(
                f"shape={shape_of(&request)} of {resolved} needs {nbytes} bytes, "
                f"but the block has {lib.fastfill_size(block)}"
            )
    except BaseException:
        lib.fastfill_free(block)
        raise
    return adopt(block, nbytes, &request, resolved)


cdef FastFill_Table api_table
api_table.major, api_table.minor = FASTFILL_API_MAJOR, FASTFILL_API_MINOR
for numbered in map(np.dtype, "?O" + np.typecodes["AllInteger"] + np.typecodes["AllFloat"]):
    api_table.types[<int>numbered.num] = <PyObject *>numbered  # NumPy keeps these for ever
api_table.refuse_type = api_refuse_type
api_table.empty = api_empty
api_table.zeros = api_zeros
api_table.ones = api_ones
api_table.full = api_full
api_table.zeros_like = api_zeros_like
api_table.fill_into = api_fill_into
api_table.wrap = api_wrap
api_table.allocate = lib.fastfill_allocate
api_table.allocate_zeroed = lib.fastfill_allocate_zeroed
api_table.reallocate = lib.fastfill_reallocate
api_table.free = lib.fastfill_free
api_table.fill = lib.fastfill_fill
api_table.fill_strided = lib.fastfill_fill_strided
api_table.fill_masked = lib.fastfill_fill_masked
C_API = PyCapsule_New(&api_table, FASTFILL_API_CAPSULE, NULL)
