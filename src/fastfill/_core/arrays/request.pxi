# A request for an array: its shape, its layout in memory, and its size.
# Uses: arrays/dtypes, arrays/handlers

cimport libfastfill as lib
cimport numpy as cnp
from cpython.object cimport PyObject
from cpython.pyport cimport PY_SSIZE_T_MAX
from cpython.tuple cimport PyTuple_Check, PyTuple_GET_ITEM, PyTuple_GET_SIZE
from libc.stdlib cimport llabs
from numpy cimport npy_intp
from numpy_api cimport is_integer
from python_api cimport read_long_long, unlikely


cdef enum Contents:
    EMPTY
    ZEROS
    ONES
    VALUE


cdef enum Order:
    C_ORDER
    F_ORDER
    GIVEN_STRIDES


cdef struct Request:
    size_t align  # comes first, or GCC merges its store with the ints' and stalls its loads
    int ndim
    Order order
    lib.fastfill_paging paging
    npy_intp dims[lib.FASTFILL_MAX_DIMS]
    npy_intp strides[lib.FASTFILL_MAX_DIMS]


cdef inline int start_request(Request *request, size_t align) except -1:
    request.ndim = 0
    request.order = C_ORDER
    request.align = max(align, current_align()) if unlikely(allocator_was_entered) else align
    request.paging = lib.FASTFILL_PAGING_AUTO
    return 0


cdef inline void set_dims(Request *request, int ndim, const npy_intp *dims) noexcept:
    # Volatile, or the loop becomes a string move, which takes 10 ns to start.
    cdef volatile npy_intp *target = request.dims
    request.ndim = ndim
    for axis in range(ndim):
        target[axis] = dims[axis]


cdef tuple shape_of(const Request *request):
    return tuple([request.dims[axis] for axis in range(request.ndim)])


cdef int append_dim(Request *request, npy_intp size) except -1:
    if request.ndim == lib.FASTFILL_MAX_DIMS:
        raise ValueError(f"shape has more than {lib.FASTFILL_MAX_DIMS} dimensions")
    request.dims[request.ndim] = size
    request.ndim += 1
    return 0


cdef inline bint read_plain_size(PyObject *value, npy_intp *size) except -1:
    """Reads an int or a NumPy integer that is a valid size; False for anything else."""
    if not is_integer(<object>value):
        return False
    cdef int overflow
    cdef long long number = read_long_long(value, &overflow)
    size[0] = <npy_intp>number
    return 0 <= number <= PY_SSIZE_T_MAX


cdef inline bint read_plain_shape(shape, Request *request) except -1:
    """Reads the shapes that both call styles agree on; False for anything else."""
    cdef Py_ssize_t axis = 0
    if PyTuple_Check(shape) and PyTuple_GET_SIZE(shape) <= lib.FASTFILL_MAX_DIMS:
        for axis in range(PyTuple_GET_SIZE(shape)):
            if not read_plain_size(PyTuple_GET_ITEM(shape, axis), &request.dims[axis]):
                return False
        request.ndim = <int>PyTuple_GET_SIZE(shape)
        return True
    if type(shape) is list:
        for size in <list>shape:  # which another thread may be changing
            if axis == lib.FASTFILL_MAX_DIMS or not read_plain_size(
                <PyObject *>size, &request.dims[axis]
            ):
                return False
            axis += 1
        request.ndim = <int>axis
        return True
    request.ndim = 1
    return read_plain_size(<PyObject *>shape, request.dims)


cdef int refuse_shape(const Request *request, cnp.dtype dtype) except -1:
    shape = shape_of(request)
    if min(shape) < 0:
        raise ValueError(f"negative dimensions are not allowed: shape={shape}")
    raise ValueError(
        f"array is too big: shape={shape} of {dtype} is larger than the maximum possible size"
    )


cdef inline Py_ssize_t count_elements(const Request *request, cnp.dtype dtype) except -1:
    """As in NumPy, the other dimensions must not overflow even if one of them is 0."""
    cdef size_t count = 1, size, extent = max(dtype.itemsize, 1)
    cdef bint large
    for axis in range(request.ndim):
        size = request.dims[axis] or 1  # a negative one becomes huge
        large = (size | extent) >> (sizeof(size_t) * 4 - 1) != 0
        if unlikely(large) and extent > PY_SSIZE_T_MAX // size:
            return refuse_shape(request, dtype)
        extent *= size
        count *= request.dims[axis]
    return count


cdef inline void keep_order(Request *request, cnp.ndarray prototype, npy_intp itemsize) noexcept:
    """Lays the axes out as the prototype's are, which is NumPy's order "K"."""
    if cnp.PyArray_IS_C_CONTIGUOUS(prototype) or not request.ndim == prototype.ndim > 1:
        return
    if cnp.PyArray_IS_F_CONTIGUOUS(prototype):
        request.order = F_ORDER
    else:
        sort_strides(request, prototype, itemsize)


cdef void sort_strides(Request *request, cnp.ndarray prototype, npy_intp itemsize) noexcept:
    cdef int[lib.FASTFILL_MAX_DIMS] axes  # the widest stride first; ties keep their order
    cdef int axis, place
    for axis in range(request.ndim):
        place = axis
        while place and llabs(prototype.strides[axes[place - 1]]) < llabs(prototype.strides[axis]):
            axes[place] = axes[place - 1]
            place -= 1
        axes[place] = axis
    cdef size_t stride = itemsize  # may wrap, for a request that count_elements then refuses
    for place in reversed(range(request.ndim)):
        request.strides[axes[place]] = <npy_intp>stride
        stride *= <size_t>request.dims[axes[place]]
    request.order = GIVEN_STRIDES


cdef cnp.dtype element_dtype(Request *request, cnp.dtype dtype):
    """The dtype that the array will have. A subarray's dimensions move into the request."""
    cdef npy_intp stride
    while cnp.PyDataType_HASSUBARRAY(dtype) and dtype.itemsize:
        stride = dtype.itemsize
        dtype, inner_shape = (<object>dtype).subdtype
        for size in inner_shape:
            append_dim(request, size)
            stride //= <npy_intp>size
            request.strides[request.ndim - 1] = stride
    return with_size(dtype)
