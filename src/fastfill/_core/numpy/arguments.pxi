# Reading the arguments that NumPy's functions have in common.
# Uses: arrays/dtypes, arrays/request, arrays/values

cimport numpy as cnp
cimport numpy_api as npy
from cpython.object cimport Py_TYPE, PyObject
from numpy cimport npy_intp
from python_api cimport likely, read_long_long

from sys import intern

cdef object C_NAME = intern("C"), K_NAME = intern("K")
cdef object ABSENT = object()  # the default of a parameter for which None means something else


cdef inline int read_numpy_shape(shape, Request *request) except -1:
    cdef cnp.PyArray_Dims dims
    if not read_plain_shape(shape, request):
        npy.PyArray_IntpConverter(shape, &dims)
        set_dims(request, dims.len, dims.ptr)
        npy.PyDimMem_FREE(dims.ptr)
    return 0


cdef inline bint read_index(value, npy_intp *index) except -1:
    """Reads an int or a NumPy integer of either sign; False for anything else."""
    cdef int overflow = not npy.is_integer(value)
    cdef long long number = 0 if overflow else read_long_long(<PyObject *>value, &overflow)
    index[0] = <npy_intp>number
    return not overflow and index[0] == number


cdef inline bint is_wide_integer(value) noexcept:
    """NumPy computes with a narrower integer in its own type, which may overflow."""
    return type(value) is int or Py_TYPE(value) == INTP.typeobj


cdef inline bint read_order(order, Request *request) except -1:
    """False unless it is "C" or "F"."""
    cdef cnp.NPY_ORDER converted = cnp.NPY_CORDER
    if order is not C_NAME:
        npy.PyArray_OrderConverter(order, &converted)
    if converted == cnp.NPY_FORTRANORDER:
        request.order = F_ORDER
    return converted == cnp.NPY_CORDER or converted == cnp.NPY_FORTRANORDER


cdef inline int read_order_like(order, cnp.ndarray prototype, cnp.dtype dtype,
                                Request *request) except -1:
    """A prototype of None is in C order."""
    cdef cnp.NPY_ORDER converted = cnp.NPY_KEEPORDER
    if order is not K_NAME:
        npy.PyArray_OrderConverter(order, &converted)
    if converted == cnp.NPY_FORTRANORDER:
        request.order = F_ORDER
    elif prototype is not None and converted == cnp.NPY_KEEPORDER:
        keep_order(request, prototype, with_size(dtype).itemsize)
    elif prototype is not None and converted == cnp.NPY_ANYORDER:
        request.order = F_ORDER if cnp.PyArray_ISFORTRAN(prototype) else C_ORDER
    return 0


cdef inline bint wants_plain_array(device, like) except -1:
    if likely(device is None and like is None):
        return True
    if like is not None and (not cnp.PyArray_Check(like) or overrides_numpy(like)):
        return False
    return device is None or (type(device) is str and <str>device == "cpu")


cdef inline cnp.dtype infer_numpy_dtype(value):
    """The dtype of `numpy.asarray(value)` for a number, without making the array; else None."""
    cdef npy_intp number
    if type(value) is int:
        return INTP if read_index(value, &number) else None
    cdef PyObject *dtype = look_up(&NUMPY_SPELLINGS, type(value))
    return None if dtype == NULL else <cnp.dtype>dtype


cdef inline bint wrap_axis(npy_intp *axis, int ndim) noexcept:
    """Counts a negative axis from the end. False if there is no such axis."""
    if axis[0] < 0:
        axis[0] += ndim
    return 0 <= axis[0] < ndim


cdef enum NumberKind:
    BOOLEAN_NUMBER
    INTEGER_NUMBER
    REAL_NUMBER
    COMPLEX_NUMBER
    NOT_PYTHON


cdef inline NumberKind python_kind(value) noexcept:
    return (
        REAL_NUMBER if type(value) is float else INTEGER_NUMBER if type(value) is int
        else BOOLEAN_NUMBER if type(value) is bool
        else COMPLEX_NUMBER if type(value) is complex else NOT_PYTHON
    )


cdef inline NumberKind number_kind(cnp.dtype number) noexcept:
    return (
        REAL_NUMBER if number.kind == b"f" else BOOLEAN_NUMBER if number.kind == b"b"
        else COMPLEX_NUMBER if number.kind == b"c" else INTEGER_NUMBER
    )


cdef inline bint is_movable(cnp.dtype dtype) noexcept:
    """Whether NumPy's functions move such elements as bytes, and keep the dtype as it is."""
    return (
        is_plain(dtype)
        and dtype.type_num != cnp.NPY_VOID
        and cnp.PyArray_ISNBO(dtype.byteorder)
        and npy.PyDataType_METADATA(dtype) == NULL
    )


cdef inline bint is_source(value) except -1:
    """Whether it is a Python number, or an exact array whose elements can be moved."""
    if cnp.PyArray_CheckExact(value):
        return is_movable((<cnp.ndarray>value).descr)
    return python_kind(value) != NOT_PYTHON and infer_numpy_dtype(value) is not None


cdef inline cnp.ndarray as_contiguous(source):
    if cnp.PyArray_CheckExact(source) and cnp.PyArray_IS_C_CONTIGUOUS(<cnp.ndarray>source):
        return <cnp.ndarray>source
    return cnp.PyArray_FROM_OF(source, cnp.NPY_ARRAY_C_CONTIGUOUS)


cdef inline bint is_writable(target) noexcept:
    """The sign bit of the flags marks a broadcast array, whose first write NumPy warns of."""
    return (
        cnp.PyArray_CheckExact(target)
        and cnp.PyArray_ISWRITEABLE(<cnp.ndarray>target)
        and cnp.PyArray_FLAGS(<cnp.ndarray>target) >= 0
    )
