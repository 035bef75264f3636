# `empty`, `zeros`, `ones`, `full` and their `_like` forms.
# Uses: arrays/creation, arrays/dtypes, arrays/handlers, arrays/request, arrays/scalars
# Uses: arrays/values, numpy/arguments, numpy/stand_in

cimport numpy as cnp
from numpy_api cimport is_numpy_scalar
from python_api cimport unlikely

import numpy as np


cdef bint is_ordinary(value) noexcept:
    """Whether converting it to an array runs none of the program's own code."""
    return (
        cnp.PyArray_CheckExact(value) or is_python_scalar(value) or is_list_or_tuple(value)
        or is_numpy_scalar(value)
    )


cdef bint might_warn(Contents contents, cnp.dtype dtype, value) except -1:
    cdef Element element
    if contents != VALUE:
        return contents == ONES and may_warn_of_one(dtype)
    return not encode_scalar(value, dtype, &element) and cast_can_fail(as_source(value), dtype)


cdef inline object create_quietly(Request *request, cnp.dtype dtype, Contents contents, value):
    if unlikely(is_installed) and might_warn(contents, dtype, value):
        return NotImplemented
    return create(request, dtype, contents, value)


cdef bint might_warn_of_arguments(shape, spelling, value) except -1:
    return shape is None or common_dtype(spelling) == NULL or not is_ordinary(value)


cdef inline object create_as_numpy(Contents contents, shape, value, spelling, order, device, like):
    cdef Request request
    cdef cnp.dtype dtype
    start_request(&request, HALF_LINE)
    if not (wants_plain_array(device, like) and read_order(order, &request)):
        return NotImplemented
    if unlikely(is_installed) and might_warn_of_arguments(shape, spelling, value):
        return NotImplemented
    read_numpy_shape(shape, &request)
    if contents != VALUE or spelling is not None:
        dtype = read_dtype(spelling)
    elif (dtype := infer_numpy_dtype(value)) is None:
        value = np.asarray(value)
        dtype = (<cnp.ndarray>value).descr
    return create_quietly(&request, dtype, contents, value)


cdef inline object create_like_as_numpy(Contents contents, a, value, spelling, order, subok, shape,
                                        device):
    cdef Request request
    cdef cnp.ndarray prototype
    if not (subok is True or subok is False or type(subok) is int and subok in (0, 1)):
        return NotImplemented
    if unlikely(is_installed) and (
        might_warn_of_arguments((), spelling, value) or not is_ordinary(a)
    ):
        return NotImplemented
    if cnp.PyArray_CheckExact(a):
        prototype = <cnp.ndarray>a
    elif (subok and cnp.PyArray_Check(a)) or overrides_numpy(a):
        return NotImplemented
    else:
        prototype = cnp.PyArray_FROM_O(a)
        if subok and not cnp.PyArray_CheckExact(prototype):
            return NotImplemented
    if not wants_plain_array(device, None):
        return NotImplemented
    cdef cnp.dtype dtype = prototype.descr if spelling is None else read_dtype(spelling)
    start_request(&request, HALF_LINE)
    if shape is None:
        set_dims(&request, prototype.ndim, prototype.shape)
    else:
        read_numpy_shape(shape, &request)
    # NumPy converts anything that is not an ndarray to C order, whatever order it had.
    read_order_like(order, prototype if prototype is a else None, dtype, &request)
    if request.order == GIVEN_STRIDES and not is_plain(with_size(dtype)):
        return NotImplemented
    return create_quietly(&request, dtype, contents, value)


@stands_in
def fast_empty(shape, dtype=None, order="C", *, device=None, like=None):
    return create_as_numpy(EMPTY, shape, None, dtype, order, device, like)


@stands_in
def fast_zeros(shape, dtype=None, order="C", *, device=None, like=None):
    return create_as_numpy(ZEROS, shape, None, dtype, order, device, like)


@stands_in
def fast_ones(shape, dtype=None, order="C", *, device=None, like=None):
    return create_as_numpy(ONES, shape, None, dtype, order, device, like)


@stands_in
def fast_full(shape, fill_value, dtype=None, order="C", *, device=None, like=None):
    return create_as_numpy(VALUE, shape, fill_value, dtype, order, device, like)


@stands_in
def fast_empty_like(prototype, dtype=None, order="K", subok=True, shape=None, *, device=None):
    return create_like_as_numpy(EMPTY, prototype, None, dtype, order, subok, shape, device)


@stands_in
def fast_zeros_like(a, dtype=None, order="K", subok=True, shape=None, *, device=None):
    return create_like_as_numpy(ZEROS, a, None, dtype, order, subok, shape, device)


@stands_in
def fast_ones_like(a, dtype=None, order="K", subok=True, shape=None, *, device=None):
    return create_like_as_numpy(ONES, a, None, dtype, order, subok, shape, device)


@stands_in
def fast_full_like(a, fill_value, dtype=None, order="K", subok=True, shape=None, *, device=None):
    return create_like_as_numpy(VALUE, a, fill_value, dtype, order, subok, shape, device)
