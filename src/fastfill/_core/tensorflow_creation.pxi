# What the top-level creation functions do with their arguments.

from functools import partial


cdef inline cnp.ndarray create_tensor(Request *request, cnp.dtype dtype, Contents contents,
                                      PyObject *value):
    if dtype is STRING and contents != VALUE:
        if contents == ONES:
            raise TypeError("dtype string has no value one")
        contents, value = VALUE, <PyObject *>EMPTY_STRING
    return create(request, dtype, contents, value)


def create_shard(cnp.dtype dtype not None, Contents contents, value, align,
                 lib.fastfill_paging paging, shape):
    """What a Dask worker runs for each chunk."""
    cdef Request request
    start_request(&request)
    request.align, request.paging = read_align(align), paging
    read_shape(shape, &request, "shape")
    return create_tensor(&request, dtype, contents, <PyObject *>value)


cdef object create_sharded(Request *request, cnp.dtype dtype, Contents contents, value,
                           const Arguments *arguments):
    """Without a layout, the first argument is a Dask array whose chunks are kept."""
    count_elements(request, dtype)
    # A trial raises any error here and now, and casts the value once for all shards.
    sample = create_shard(dtype, contents, value, 1, lib.FASTFILL_PAGING_AUTO, ())
    if sample.ndim:
        raise ValueError(f"dtype must not be a subarray in a sharded array: {dtype}")
    value = sample if contents == VALUE else None
    make_shard = partial(create_shard, dtype, contents, value, request.align, request.paging)
    sharding = import_module("fastfill._sharding")
    if is_given(arguments.layout):
        chunks = sharding.chunks_of(<object>arguments.layout, shape_of(request))
    else:
        chunks = (<object>arguments.first).chunks
    return sharding.build(make_shard, chunks, sample.dtype)


cdef inline object create_shaped(Contents contents, const Arguments *arguments):
    cdef Request request
    read_options(arguments, &request)
    read_shape(<object>arguments.first, &request, "shape")
    dtype = read_tensorflow_dtype(arguments.dtype)
    if is_given(arguments.layout):
        return create_sharded(&request, dtype, contents, None, arguments)
    return create_tensor(&request, dtype, contents, NULL)


cdef inline bint is_dask_array(value) except -1:
    if cnp.PyArray_Check(value) or type(value) is list or is_python_scalar(value):
        return False
    return hasattr(value, "numblocks") and hasattr(value, "__dask_graph__")


cdef inline object create_like(Contents contents, const Arguments *arguments):
    cdef Request request
    read_options(arguments, &request)
    wanted = read_tensorflow_dtype(arguments.dtype) if is_given(arguments.dtype) else None
    dtype = describe(<object>arguments.first, &request, "input", wanted)
    if is_given(arguments.layout) or is_dask_array(<object>arguments.first):
        return create_sharded(&request, dtype, contents, None, arguments)
    return create_tensor(&request, dtype, contents, NULL)


cdef inline object create_filled(const Arguments *arguments):
    cdef Request request, own
    cdef cnp.dtype dtype
    read_options(arguments, &request)
    read_shape(<object>arguments.first, &request, "dims")
    if is_given(arguments.name) and (
        is_dtype(arguments.name) or isinstance(<object>arguments.name, type)
    ):
        raise TypeError(
            f"name must be text, not {<object>arguments.name!r}; pass a dtype as dtype="
        )
    value = <object>arguments.value
    if is_given(arguments.dtype):
        dtype = read_tensorflow_dtype(arguments.dtype)
    else:
        dtype = describe(value, &own, "value", None)
    if dtype is STRING or not (is_python_scalar(value) or is_numpy_scalar(value)):
        value = as_strings(value, "value") if dtype is STRING else np.asarray(value)
        if cnp.PyArray_NDIM(value) > 1 or cnp.PyArray_SIZE(value) != 1:
            raise ValueError(f"value must be a scalar, but has shape {value.shape}")
    if is_given(arguments.layout):
        return create_sharded(&request, dtype, VALUE, value, arguments)
    return create_tensor(&request, dtype, VALUE, <PyObject *>value)


cdef inline npy_intp read_side(PyObject *size, str name) except -1:
    cdef npy_intp plain
    return plain if read_plain_size(size, &plain) else read_size(<object>size, name, <object>size)


cdef cnp.ndarray create_eye(const Arguments *arguments):
    cdef Request request
    read_options(arguments, &request)
    cdef npy_intp rows = read_side(arguments.first, "num_rows")
    if is_given(arguments.shape):
        if is_integer(arguments.shape):
            raise TypeError(
                f"batch_shape must be a sequence, not {<object>arguments.shape}; "
                "for another diagonal, use fastfill.numpy.eye's k"
            )
        read_shape(<object>arguments.shape, &request, "batch_shape")
    append_dim(&request, rows)
    append_dim(
        &request, read_side(arguments.value, "num_columns") if is_given(arguments.value) else rows
    )
    dtype = read_tensorflow_dtype(arguments.dtype)
    if not is_plain(dtype) or cnp.PyDataType_HASSUBARRAY(dtype):
        raise TypeError(f"dtype {'string' if dtype is STRING else dtype} has no identity matrix")
    array = create(&request, dtype, ZEROS, NULL)
    set_diagonals(array, 0)
    return array
