# The top-level creation functions.

from functools import partial


cdef inline cnp.ndarray create_tensor(Request *request, cnp.dtype dtype, Contents contents, value):
    if dtype is STRING and contents != VALUE:
        if contents == ONES:
            raise TypeError("dtype string has no value one")
        return create(request, dtype, VALUE, EMPTY_STRING)
    return create(request, dtype, contents, value)


def create_shard(cnp.dtype dtype not None, Contents contents, value, align, lazy, shape):
    """What a Dask worker runs for each chunk."""
    cdef Request request
    read_options(&request, align, lazy)
    read_shape(shape, &request, "shape")
    return create_tensor(&request, dtype, contents, value)


cdef object create_sharded(Request *request, cnp.dtype dtype, Contents contents, value, lazy,
                           layout, prototype):
    shape = shape_of(request)
    count_elements(request, dtype)
    # A trial raises any error here and now, and casts the value once for all shards.
    sample = create_shard(dtype, contents, value, DEFAULT_ALIGN, None, ())
    if sample.ndim:
        raise ValueError(f"dtype must not be a subarray in a sharded array: {dtype}")
    make_shard = partial(
        create_shard, dtype, contents, sample if contents == VALUE else None, request.align, lazy
    )
    sharding = import_module("fastfill._sharding")
    chunks = prototype.chunks if layout is None else sharding.chunks_of(layout, shape)
    return sharding.build(make_shard, chunks, sample.dtype)


cdef inline object create_shaped(Contents contents, shape, dtype, layout, align, lazy):
    cdef Request request
    read_options(&request, align, lazy)
    read_shape(shape, &request, "shape")
    resolved = read_tensorflow_dtype(dtype)
    if layout is not None:
        return create_sharded(&request, resolved, contents, None, lazy, layout, None)
    return create_tensor(&request, resolved, contents, None)


cdef inline object create_like(Contents contents, prototype, dtype, layout, align, lazy):
    cdef Request request
    read_options(&request, align, lazy)
    resolved = describe(
        prototype, &request, "input", None if dtype is None else read_tensorflow_dtype(dtype)
    )
    if layout is not None or not (
        cnp.PyArray_Check(prototype) or type(prototype) is list or is_python_scalar(prototype)
        or not hasattr(prototype, "numblocks")  # of a Dask array
    ):
        return create_sharded(&request, resolved, contents, None, lazy, layout, prototype)
    return create_tensor(&request, resolved, contents, None)


cdef inline object create_filled(dims, value, dtype, layout, align, lazy):
    cdef Request request, own
    cdef cnp.dtype resolved
    read_options(&request, align, lazy)
    read_shape(dims, &request, "dims")
    resolved = describe(value, &own, "value", None) if dtype is None else (
        read_tensorflow_dtype(dtype)
    )
    if resolved is STRING:
        value = as_strings(value, "value")
    elif not is_python_scalar(value) and not is_numpy_scalar(value):
        value = np.asarray(value)
    if cnp.PyArray_Check(value) and (value.ndim > 1 or value.size != 1):
        raise ValueError(f"value must be a scalar, but has shape {value.shape}")
    if layout is not None:
        return create_sharded(&request, resolved, VALUE, value, lazy, layout, None)
    return create_tensor(&request, resolved, VALUE, value)


cdef cnp.ndarray create_eye(num_rows, num_columns, batch_shape, dtype, align):
    cdef Request request
    cdef npy_intp rows, columns
    read_options(&request, align, None)
    if not read_plain_size(num_rows, &rows):
        rows = read_size(num_rows, "num_rows", num_rows)
    if num_columns is None:
        columns = rows
    elif not read_plain_size(num_columns, &columns):
        columns = read_size(num_columns, "num_columns", num_columns)
    if batch_shape is not None:
        read_shape(batch_shape, &request, "batch_shape")
    append_dim(&request, rows)
    append_dim(&request, columns)
    resolved = read_tensorflow_dtype(dtype)
    if not is_plain(resolved) or cnp.PyDataType_HASSUBARRAY(resolved):
        raise TypeError(
            f"dtype {'string' if resolved is STRING else resolved} has no identity matrix"
        )
    array = create(&request, resolved, ZEROS)
    set_diagonals(array, 0)
    return array


class TensorFlowStyle:
    """A namespace, as the NumPy-style functions have the same names."""

    @staticmethod
    def zeros(shape, dtype=FLOAT32, name=None, layout=None, *, align=64, lazy=None):
        """An array of zeros. Large ones cost memory only as they are written.

        >>> ff.zeros([2, 3], ff.int32)
        array([[0, 0, 0],
               [0, 0, 0]], dtype=int32)
        """
        return create_shaped(ZEROS, shape, dtype, layout, align, lazy)

    @staticmethod
    def ones(shape, dtype=FLOAT32, name=None, layout=None, *, align=64, lazy=None):
        """An array of ones.

        >>> ff.ones(3)
        array([1., 1., 1.], dtype=float32)
        """
        return create_shaped(ONES, shape, dtype, layout, align, lazy)

    @staticmethod
    def empty(shape, dtype=FLOAT32, init=False, name=None, *, align=64, lazy=None):
        """An array with unspecified contents, or with `init` the dtype's default value.

        >>> ff.empty([2], ff.string, init=True)
        array([b'', b''], dtype=object)
        """
        if init is not False and init is not None and read_flag(init, "init"):
            return create_shaped(ZEROS, shape, dtype, None, align, lazy)
        return create_shaped(EMPTY, shape, dtype, None, align, lazy)

    @staticmethod
    def zeros_like(input, dtype=None, name=None, layout=None, *, align=64, lazy=None):
        """Zeros with the shape and dtype of an array, a tensor, a scalar or nested lists.

        >>> ff.zeros_like([[1, 2, 3]])
        array([[0, 0, 0]], dtype=int32)
        """
        return create_like(ZEROS, input, dtype, layout, align, lazy)

    @staticmethod
    def ones_like(input, dtype=None, name=None, layout=None, *, align=64, lazy=None):
        """Ones with the shape and dtype of an array, a tensor, a scalar or nested lists.

        >>> ff.ones_like([1, 2.5])
        array([1., 1.], dtype=float32)
        """
        return create_like(ONES, input, dtype, layout, align, lazy)

    @staticmethod
    def fill(dims, value, name=None, layout=None, *, dtype=None, align=64, lazy=None):
        """An array of one scalar. With `lazy=True` only the pages that get written cost memory.

        >>> ff.fill([2, 2], 9)
        array([[9, 9],
               [9, 9]], dtype=int32)
        """
        return create_filled(dims, value, dtype, layout, align, lazy)

    @staticmethod
    def eye(num_rows, num_columns=None, batch_shape=None, dtype=FLOAT32, name=None, *, align=64):
        """An identity matrix, or a batch of them.

        >>> ff.eye(1, 2, batch_shape=[2])
        array([[[1., 0.]],
        <BLANKLINE>
               [[1., 0.]]], dtype=float32)
        """
        return create_eye(num_rows, num_columns, batch_shape, dtype, align)

    @staticmethod
    def constant(value, dtype=None, shape=None, name=None):
        """An aligned copy of a value. With `shape`, it is reshaped, or repeated if a scalar.

        >>> ff.constant([1, 2, 3, 4], shape=[2, 2])
        array([[1, 2],
               [3, 4]], dtype=int32)
        """
        return create_constant(value, dtype, shape)
