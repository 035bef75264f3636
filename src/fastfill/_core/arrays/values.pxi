# Casting a fill value once, by NumPy's rules, into the bytes that the core repeats.
# Uses: arrays/dtypes, arrays/filling, arrays/ownership, arrays/records, arrays/request

cimport libfastfill as lib
cimport numpy as cnp
cimport numpy_api as npy
from numpy cimport npy_intp

from functools import lru_cache

import numpy as np

cdef object numpy_copyto = np.copyto, ndarray_function = np.ndarray.__array_function__

# A row that repeats less often is as quick for NumPy to broadcast.
cdef enum:
    MIN_ROW_REPEATS = 4
    NO_ROW = -1


cdef inline bint is_python_scalar(value) noexcept:
    return (
        type(value) is float or type(value) is int or type(value) is bool
        or type(value) is complex or type(value) is str or type(value) is bytes or value is None
    )


cdef inline bint is_list_or_tuple(value) noexcept:
    return type(value) is list or type(value) is tuple


cdef inline bint overrides_numpy(value) except -1:
    """Whether NumPy would hand a call that involves `value` to its `__array_function__`."""
    if cnp.PyArray_CheckExact(value) or is_python_scalar(value) or is_list_or_tuple(value):
        return False
    return getattr(type(value), "__array_function__", ndarray_function) is not ndarray_function


cdef object as_source(value):
    """The value as an exact array, unless `copyto` treats it specially: it checks the range of
    Python's scalars, and defers to duck arrays."""
    if cnp.PyArray_CheckExact(value) or is_python_scalar(value):
        return value
    if is_list_or_tuple(value) or npy.is_numpy_scalar(value):
        return cnp.PyArray_FROM_O(value)
    return value if overrides_numpy(value) else np.asarray(value)


cdef int copy_source(cnp.ndarray destination, source) except -1:
    if cnp.PyArray_CheckExact(source):
        return npy.PyArray_CopyInto(destination, source)
    numpy_copyto(destination, source, "unsafe")
    return 0


cdef int source_axes(source, int ndim, const npy_intp *dims) noexcept:
    """How many last axes the source spans when broadcast; NO_ROW if it cannot be or is a duck."""
    if not cnp.PyArray_CheckExact(source):
        return 0 if is_python_scalar(source) else NO_ROW
    cdef cnp.ndarray array = <cnp.ndarray>source
    cdef int spanned = 0, back
    for back in range(1, array.ndim + 1):
        if array.shape[array.ndim - back] != 1:
            if back > ndim or array.shape[array.ndim - back] != dims[ndim - back]:
                return NO_ROW
            spanned = back
    return spanned


cdef inline bint row_repeats(int axes, int ndim, npy_intp *dims) noexcept:
    """Whether to cast a row of that many axes once, and repeat its bytes."""
    return axes == 0 or cnp.PyArray_MultiplyList(dims, ndim - axes) >= MIN_ROW_REPEATS


cdef bint cast_can_fail(source, cnp.dtype dtype) except -1:
    """Whether casting the source can raise or warn, for some values."""
    if not cnp.PyArray_CheckExact(source):
        return not (dtype.type_num == cnp.NPY_OBJECT and is_python_scalar(source))
    cdef cnp.dtype own = (<cnp.ndarray>source).descr
    if not (is_number(own) and is_number(dtype)):
        return not cnp.PyArray_EquivTypes(own, dtype)
    # Any cast of a float can overflow or meet a signalling NaN, even one that widens.
    return not (
        own.type_num == dtype.type_num
        or own.type_num == cnp.NPY_BOOL
        or (cnp.PyTypeNum_ISINTEGER(own.type_num) and dtype.type_num != npy.NPY_HALF)
    )


cdef inline bint is_bare_number(source) noexcept:
    return type(source) is int or type(source) is float or type(source) is bool


cdef int fill_fields(cnp.ndarray array, cnp.ndarray number) except -1:
    """For a huge record. NumPy would cast the number anew for each element of its subarrays."""
    if not (is_plain(array.descr) and cnp.PyDataType_HASFIELDS(array.descr)):
        return copy_source(array, number)
    cdef cnp.ndarray field, element
    for name in array.descr.names:
        field = array[name]
        element = cast_source(number, 0, NULL, field.descr)
        if not fill_elements(field, field.ndim, element.data, element.descr.itemsize):
            copy_source(field, element)
    return 0


cdef cnp.ndarray cast_source(source, int ndim, const npy_intp *dims, cnp.dtype dtype):
    """A C-ordered copy of the source in the given shape and dtype."""
    cdef Request request
    cdef cnp.ndarray cast
    start_request(&request, lib.FASTFILL_MIN_ALIGN)
    set_dims(&request, ndim, dims)
    if is_plain(dtype) and count_elements(&request, dtype) * dtype.itemsize >= RELEASE_GIL_FROM:
        cast = create_to_write(&request, dtype)
    else:
        cast = call_numpy(&request, dtype, EMPTY)
    if ndim == 0 and dtype.itemsize >= RELEASE_GIL_FROM and is_bare_number(source):
        fill_fields(cast, np.asarray(source))
    else:
        copy_source(cast, source)
    clear_padding(cast)
    return cast


def _cast_one(cnp.dtype dtype):
    return cast_source(1, 0, NULL, dtype)


cdef object remembered_one = lru_cache(64)(_cast_one)


cdef inline bint may_warn_of_one(cnp.dtype dtype) noexcept:
    """NumPy may deprecate a bare number as a time, in a record too."""
    return dtype.type_num in (cnp.NPY_DATETIME, cnp.NPY_TIMEDELTA, cnp.NPY_VOID)


cdef cnp.ndarray cast_one(cnp.dtype dtype):
    """1 as an element. A cast that might warn is not remembered, so that it warns each time."""
    if may_warn_of_one(dtype) or dtype.itemsize > 256:
        return cast_source(1, 0, NULL, dtype)
    return remembered_one(dtype)
