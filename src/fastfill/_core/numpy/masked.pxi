# `putmask` and `copyto`, for one value.
# Uses: arrays/dtypes, arrays/filling, arrays/masks, arrays/scalars, numpy/arguments
# Uses: numpy/stand_in

cimport numpy as cnp
from cpython.object cimport Py_TYPE
from libc.string cimport memcpy
from numpy_api cimport PyArray_CanCastTypeTo, is_numpy_scalar


cdef inline bint is_number_target(target) noexcept:
    return is_writable(target) and is_native_number((<cnp.ndarray>target).descr)


cdef inline bint read_one_element(value, cnp.ndarray target, cnp.dtype dtype,
                                  Element *element) noexcept:
    """Takes an array that has one element of the dtype, and broadcasts to the target."""
    if not cnp.PyArray_CheckExact(value):
        return False
    cdef cnp.ndarray array = <cnp.ndarray>value
    if cnp.PyArray_SIZE(array) != 1 or array.ndim > target.ndim or not is_alike(array.descr, dtype):
        return False
    memcpy(element, array.data, dtype.itemsize)
    return True


@stands_in
def fast_putmask(a, /, mask, values):
    cdef Element element
    if not (is_number_target(a) and is_mask(mask) and cnp.PyArray_SAMESHAPE(a, mask)):
        return NotImplemented
    cdef cnp.ndarray target = <cnp.ndarray>a
    cdef cnp.dtype dtype = target.descr
    if python_kind(values) != NOT_PYTHON or Py_TYPE(values) == dtype.typeobj:
        if not encode_scalar(values, dtype, &element):
            return NotImplemented
    elif not read_one_element(values, target, dtype, &element):
        return NotImplemented
    return None if fill_where(target, <cnp.ndarray>mask, element.bytes, dtype) else NotImplemented


cdef inline bint may_cast(value, cnp.dtype dtype, casting) except -1:
    """Whether `copyto` is sure to take a scalar under this rule."""
    if type(casting) is not str:
        return False
    if <str>casting == "unsafe":
        return True
    if <str>casting != "same_kind":
        return False
    if is_numpy_scalar(value):
        own = cnp.PyArray_DescrFromScalar(value)
        return PyArray_CanCastTypeTo(own, dtype, cnp.NPY_SAME_KIND_CASTING)
    return python_kind(value) <= number_kind(dtype)


@stands_in
def fast_copyto(dst, src, casting="same_kind", where=True):
    cdef Element element
    cdef bint is_done
    if not is_number_target(dst) or not (where is True or is_mask(where)):
        return NotImplemented
    cdef cnp.ndarray target = <cnp.ndarray>dst
    cdef cnp.dtype dtype = target.descr
    if read_one_element(src, target, dtype, &element):
        is_done = may_cast(False, dtype, casting)
    else:
        is_done = encode_scalar(src, dtype, &element) and may_cast(src, dtype, casting)
    if is_done and where is not True:
        is_done = fill_where(target, <cnp.ndarray>where, element.bytes, dtype)
    elif is_done:
        is_done = target.descr is dtype and fill_elements(
            target, target.ndim, element.bytes, dtype.itemsize
        )
    return None if is_done else NotImplemented
