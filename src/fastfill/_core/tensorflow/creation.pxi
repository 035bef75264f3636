# The top-level functions that create or fill an array with one value.
# Uses: arrays/creation, arrays/diagonals, arrays/dtypes, arrays/in_place, arrays/options
# Uses: arrays/request, arrays/values, tensorflow/arguments, tensorflow/constant, tensorflow/dtypes
# Uses: tensorflow/inference

cimport libfastfill as lib
cimport numpy as cnp
from numpy cimport npy_intp
from numpy_api cimport is_integer, is_numpy_scalar
from python_api cimport unlikely

from functools import partial
from importlib import import_module

import numpy as np

from fastfill import _dtype_names, _tensors

cdef cnp.ndarray EMPTY_STRING = as_strings(b"", "value")


cdef inline cnp.ndarray create_tensor(Request *request, cnp.dtype dtype, Contents contents, value):
    if unlikely(is_string(dtype)) and contents != VALUE:
        if contents == ONES:
            raise TypeError("dtype string has no value one")
        return create(request, dtype, VALUE, EMPTY_STRING)
    return create(request, dtype, contents, value)


def create_shard(Contents contents, align, lib.fastfill_paging paging, cnp.dtype dtype not None,
                 value, shape):
    """What a Dask worker runs for each chunk."""
    cdef Request request
    read_options(align, None, &request)
    request.paging = paging
    read_shape(shape, &request, "shape")
    return create_tensor(&request, dtype, contents, value)


cdef object create_sharded(Request *request, cnp.dtype dtype, Contents contents, value, layout,
                           prototype):
    count_elements(request, dtype)
    create_any = partial(create_shard, contents, request.align, request.paging, dtype)
    build = import_module("fastfill._sharding").build
    return build(create_any, value, shape_of(request), layout, prototype)


cdef inline object create_shaped(Contents contents, shape, spelling, layout, align, lazy):
    cdef Request request
    read_options(align, lazy, &request)
    read_shape(shape, &request, "shape")
    dtype = read_tensorflow_dtype(spelling)
    if unlikely(layout is not None):
        return create_sharded(&request, dtype, contents, None, layout, None)
    return create_tensor(&request, dtype, contents, None)


cdef inline object create_like(Contents contents, prototype, spelling, layout, align, lazy):
    cdef Request request
    read_options(align, lazy, &request)
    wanted = None if spelling is None else read_tensorflow_dtype(spelling)
    dtype = describe(prototype, &request, "input", wanted)
    if layout is not None or not (
        cnp.PyArray_Check(prototype) or is_list_or_tuple(prototype) or is_python_scalar(prototype)
        or not _tensors.is_dask_array(prototype)
    ):
        return create_sharded(&request, dtype, contents, None, layout, prototype)
    return create_tensor(&request, dtype, contents, None)


def zeros(shape=MISSING, dtype=None, name=None, layout=None, *, align=64, lazy=None):
    """zeros(shape, dtype='float32', name=None, layout=None, *, align=64, lazy=None)\n--\n
    An array of zeros. Large ones cost memory only as they are written.

    >>> ff.zeros([2, 3], ff.int32)
    array([[0, 0, 0],
           [0, 0, 0]], dtype=int32)
    """
    return create_shaped(ZEROS, shape, dtype, layout, align, lazy)


def ones(shape=MISSING, dtype=None, name=None, layout=None, *, align=64, lazy=None):
    """ones(shape, dtype='float32', name=None, layout=None, *, align=64, lazy=None)\n--\n
    An array of ones.

    >>> ff.ones(3)
    array([1., 1., 1.], dtype=float32)
    """
    return create_shaped(ONES, shape, dtype, layout, align, lazy)


def empty(shape=MISSING, dtype=None, init=None, name=None, *, align=64, lazy=None):
    """empty(shape, dtype='float32', init=False, name=None, *, align=64, lazy=None)\n--\n
    An array with unspecified contents, or with `init` the dtype's default value.

    >>> ff.empty([2], ff.string, init=True)
    array([b'', b''], dtype=object)
    """
    cdef bint is_zeroed = init is not None and read_flag(init, "init")
    return create_shaped(ZEROS if is_zeroed else EMPTY, shape, dtype, None, align, lazy)


def zeros_like(input=MISSING, dtype=None, name=None, layout=None, *, align=64, lazy=None):
    """zeros_like(input, dtype=None, name=None, layout=None, *, align=64, lazy=None)\n--\n
    Zeros with the shape and dtype of an array, a tensor, a scalar or nested lists.

    >>> ff.zeros_like([[1, 2, 3]])
    array([[0, 0, 0]], dtype=int32)
    """
    return create_like(ZEROS, input, dtype, layout, align, lazy)


def ones_like(input=MISSING, dtype=None, name=None, layout=None, *, align=64, lazy=None):
    """ones_like(input, dtype=None, name=None, layout=None, *, align=64, lazy=None)\n--\n
    Ones with the shape and dtype of an array, a tensor, a scalar or nested lists.

    >>> ff.ones_like([1, 2.5])
    array([1., 1.], dtype=float32)
    """
    return create_like(ONES, input, dtype, layout, align, lazy)


def empty_like(input=MISSING, dtype=None, name=None, *, align=64):
    """empty_like(input, dtype=None, name=None, *, align=64)\n--\n
    An array with unspecified contents, and the shape and dtype of another.

    >>> ff.empty_like([[1, 2, 3]]).shape
    (1, 3)
    """
    return create_like(EMPTY, input, dtype, None, align, None)


cdef cnp.ndarray as_one_value(value, cnp.dtype dtype):
    if value is MISSING:
        _tensors.require(value, "value")
    if is_string(dtype):
        array = as_strings(value, "value")
    else:
        is_record = isinstance(value, (list, tuple)) and cnp.PyDataType_HASFIELDS(dtype)
        array = np.asarray(value, dtype if is_record else None)
    if cnp.PyArray_NDIM(array) > 1 or cnp.PyArray_SIZE(array) != 1:
        raise ValueError(f"value must be a scalar, but has shape {(<object>array).shape}")
    return array


def fill(dims=MISSING, value=MISSING, name=None, layout=None, *, dtype=None, align=64, lazy=None):
    """fill(dims, value, name=None, layout=None, *, dtype=None, align=64, lazy=None)\n--\n
    An array of one scalar. With `lazy=True` only the pages that get written cost memory.

    >>> ff.fill([2, 2], 9)
    array([[9, 9],
           [9, 9]], dtype=int32)
    """
    cdef Request request, own
    cdef cnp.dtype resolved
    read_options(align, lazy, &request)
    read_shape(dims, &request, "dims")
    if name is not None and type(name) is not str and _dtype_names.is_dtype_object(name):
        raise TypeError(f"name must be text, not {name!r}; pass a dtype as dtype=")
    if dtype is None:
        resolved = describe(value, &own, "value", None)
    else:
        resolved = read_tensorflow_dtype(dtype)
    if is_string(resolved) or not (is_python_scalar(value) or is_numpy_scalar(value)):
        value = as_one_value(value, resolved)
    if unlikely(layout is not None):
        return create_sharded(&request, resolved, VALUE, value, layout, None)
    return create(&request, resolved, VALUE, value)


def eye(num_rows=MISSING, num_columns=None, batch_shape=None, dtype=None, name=None, *, align=64):
    """eye(num_rows, num_columns=None, batch_shape=None, dtype='float32', name=None, *, align=64)\
\n--\n
    An identity matrix, or a batch of them.

    >>> ff.eye(1, 2, batch_shape=[2])
    array([[[1., 0.]],
    <BLANKLINE>
           [[1., 0.]]], dtype=float32)
    """
    cdef Request request
    read_options(align, None, &request)
    cdef npy_intp rows = read_size(num_rows, "num_rows")
    if batch_shape is not None:
        if is_integer(batch_shape):
            raise TypeError(
                f"batch_shape must be a sequence, not {batch_shape}; "
                "for another diagonal, use fastfill.numpy.eye's k"
            )
        read_shape(batch_shape, &request, "batch_shape")
    append_dim(&request, rows)
    append_dim(&request, rows if num_columns is None else read_size(num_columns, "num_columns"))
    resolved = read_tensorflow_dtype(dtype)
    if not is_plain(resolved) or cnp.PyDataType_HASSUBARRAY(resolved):
        described = "string" if is_string(resolved) else resolved
        raise TypeError(f"dtype {described} has no identity matrix")
    array = create(&request, resolved, ZEROS, None)
    set_diagonals(array, 0)
    return array


def fill_into(out, value, *, where=None):
    """fill_into(out, value, *, where=None)\n--\n
    Fill existing memory, as ``numpy.copyto(out, value, casting="unsafe")`` does. Returns `out`.

    `out` is any writable ndarray view or buffer. No byte outside its elements is written, and
    in a record only the fields are. The value is cast first, so an error leaves `out` unchanged.
    With `where`, a boolean mask that broadcasts to `out`, only the selected elements are written.

    >>> image = np.zeros((2, 4), np.uint8)
    >>> _ = ff.fill_into(image[:, ::2], 9)
    >>> image
    array([[9, 0, 9, 0],
           [9, 0, 9, 0]], dtype=uint8)
    >>> ff.fill_into(bytearray(3), 65)
    bytearray(b'AAA')
    """
    fill_existing(out, value, where)
    return out
