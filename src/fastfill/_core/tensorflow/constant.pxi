# Turning values into arrays by TensorFlow's rules.
# Uses: arrays/creation, arrays/dtypes, arrays/ownership, arrays/request, arrays/scalars
# Uses: arrays/values, tensorflow/arguments, tensorflow/dtypes, tensorflow/inference

cimport libfastfill as lib
cimport numpy as cnp
from numpy cimport npy_intp

from reprlib import repr as brief

import numpy as np

from fastfill import _tensors


cdef cnp.ndarray as_strings(value, str name):
    """An object array of exact `bytes`. Text becomes UTF-8."""
    if type(value) is not str and type(value) is not bytes:
        return _tensors.encode_strings(value, name)
    cdef cnp.ndarray strings = cnp.PyArray_EMPTY(0, NULL, cnp.NPY_OBJECT, False)
    cnp.PyArray_SETITEM(strings, strings.data, value.encode() if type(value) is str else value)
    return strings


cdef char *store_numbers(value, Request *shape, int depth, cnp.dtype dtype, char *at) except? NULL:
    """Encodes nested lists at `at`, and returns their end; NULL if they need NumPy."""
    cdef Element element
    cdef npy_intp index
    if depth == shape.ndim:
        if not encode_scalar(value, dtype, &element):
            return NULL
        store_element(at, element.bytes, dtype.itemsize)
        return at + dtype.itemsize
    if not is_list_or_tuple(value):
        return NULL
    for index in range(shape.dims[depth]):
        item = (<list>value)[index] if type(value) is list else (<tuple>value)[index]
        at = store_numbers(item, shape, depth + 1, dtype, at)
        if at == NULL:
            break
    return at


def constant(value, dtype=None, shape=None, name=None):
    """constant(value, dtype=None, shape=None, name=None)\n--\n
    An aligned copy of a value. With `shape`, it is reshaped, or repeated if a scalar.

    >>> ff.constant([1, 2, 3, 4], shape=[2, 2])
    array([[1, 2],
           [3, 4]], dtype=int32)
    """
    return create_constant(value, None if dtype is None else read_tensorflow_dtype(dtype), shape)


cdef cnp.ndarray create_constant(value, cnp.dtype dtype, shape):
    cdef Request own, request
    cdef Kind kind = NO_KIND
    cdef cnp.ndarray array
    if dtype is not None and cnp.PyDataType_HASFIELDS(dtype):
        value = np.asarray(value, dtype)  # in which a tuple is a record, not an axis
    dtype = describe(value, &own, "value", dtype, &kind)
    if kind > kind_of(dtype):
        raise TypeError(f"value cannot be converted to dtype {dtype}: {brief(value)}")
    start_request(&request, lib.FASTFILL_MIN_ALIGN)
    if shape is None:
        set_dims(&request, own.ndim, own.dims)
    else:
        read_shape(shape, &request, "shape")
    cdef Py_ssize_t count = count_elements(&own, dtype)
    if count == count_elements(&request, dtype):
        if kind != NO_KIND and is_native_number(dtype):
            array = create_to_write(&request, dtype)
            if store_numbers(value, &own, 0, dtype, array.data) != NULL:
                return array
    elif count != 1:
        raise TypeError(
            f"value has {count} elements, which do not fill shape={shape_of(&request)}"
        )
    if is_string(dtype):
        source = as_strings(value, "value")
    elif cnp.PyArray_CheckExact(value):
        source = value
    else:
        source = np.asarray(value) if kind == NO_KIND else np.asarray(value, dtype)
    if shape is not None:
        source = source.reshape(() if count == 1 else shape_of(&request))
    return create(&request, dtype, VALUE, source)
