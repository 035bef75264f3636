# The top-level creation functions: their signatures and documentation.

cdef Function ZEROS_CALL, ONES_CALL, EMPTY_CALL, ZEROS_LIKE_CALL, ONES_LIKE_CALL
cdef Function FILL_CALL, EYE_CALL


cdef inline int bind_or_refuse(const Function *function, PyObject **values, Py_ssize_t count,
                               PyObject *keywords, Arguments *arguments) except -1:
    if not bind(function, values, count, keywords, arguments):
        refuse_call(function, count, keywords)
    return 0


cdef object call_zeros(PyObject *_, PyObject **values, Py_ssize_t count, PyObject *keys):
    cdef Arguments arguments
    bind_or_refuse(&ZEROS_CALL, values, count, keys, &arguments)
    return create_shaped(ZEROS, &arguments)


tensorflow_zeros = define(
    &ZEROS_CALL, call_zeros, "fastfill",
    "zeros(shape, dtype='float32', name=None, layout=None, *, align=64, lazy=None)",
    """An array of zeros. Large ones cost memory only as they are written.

    >>> ff.zeros([2, 3], ff.int32)
    array([[0, 0, 0],
           [0, 0, 0]], dtype=int32)
    """,
)


cdef object call_ones(PyObject *_, PyObject **values, Py_ssize_t count, PyObject *keys):
    cdef Arguments arguments
    bind_or_refuse(&ONES_CALL, values, count, keys, &arguments)
    return create_shaped(ONES, &arguments)


tensorflow_ones = define(
    &ONES_CALL, call_ones, "fastfill",
    "ones(shape, dtype='float32', name=None, layout=None, *, align=64, lazy=None)",
    """An array of ones.

    >>> ff.ones(3)
    array([1., 1., 1.], dtype=float32)
    """,
)


cdef object call_empty(PyObject *_, PyObject **values, Py_ssize_t count, PyObject *keys):
    cdef Arguments arguments
    bind_or_refuse(&EMPTY_CALL, values, count, keys, &arguments)
    init = is_given(arguments.value) and read_flag(<object>arguments.value, "init")
    return create_shaped(ZEROS if init else EMPTY, &arguments)


tensorflow_empty = define(
    &EMPTY_CALL, call_empty, "fastfill",
    "empty(shape, dtype='float32', init=False, name=None, *, align=64, lazy=None)",
    """An array with unspecified contents, or with `init` the dtype's default value.

    >>> ff.empty([2], ff.string, init=True)
    array([b'', b''], dtype=object)
    """,
)


cdef object call_zeros_like(PyObject *_, PyObject **values, Py_ssize_t count, PyObject *keys):
    cdef Arguments arguments
    bind_or_refuse(&ZEROS_LIKE_CALL, values, count, keys, &arguments)
    return create_like(ZEROS, &arguments)


tensorflow_zeros_like = define(
    &ZEROS_LIKE_CALL, call_zeros_like, "fastfill",
    "zeros_like(input, dtype=None, name=None, layout=None, *, align=64, lazy=None)",
    """Zeros with the shape and dtype of an array, a tensor, a scalar or nested lists.

    >>> ff.zeros_like([[1, 2, 3]])
    array([[0, 0, 0]], dtype=int32)
    """,
)


cdef object call_ones_like(PyObject *_, PyObject **values, Py_ssize_t count, PyObject *keys):
    cdef Arguments arguments
    bind_or_refuse(&ONES_LIKE_CALL, values, count, keys, &arguments)
    return create_like(ONES, &arguments)


tensorflow_ones_like = define(
    &ONES_LIKE_CALL, call_ones_like, "fastfill",
    "ones_like(input, dtype=None, name=None, layout=None, *, align=64, lazy=None)",
    """Ones with the shape and dtype of an array, a tensor, a scalar or nested lists.

    >>> ff.ones_like([1, 2.5])
    array([1., 1.], dtype=float32)
    """,
)


cdef object call_fill(PyObject *_, PyObject **values, Py_ssize_t count, PyObject *keys):
    cdef Arguments arguments
    bind_or_refuse(&FILL_CALL, values, count, keys, &arguments)
    return create_filled(&arguments)


tensorflow_fill = define(
    &FILL_CALL, call_fill, "fastfill",
    "fill(dims, value, name=None, layout=None, *, dtype=None, align=64, lazy=None)",
    """An array of one scalar. With `lazy=True` only the pages that get written cost memory.

    >>> ff.fill([2, 2], 9)
    array([[9, 9],
           [9, 9]], dtype=int32)
    """,
)


cdef object call_eye(PyObject *_, PyObject **values, Py_ssize_t count, PyObject *keys):
    cdef Arguments arguments
    bind_or_refuse(&EYE_CALL, values, count, keys, &arguments)
    return create_eye(&arguments)


tensorflow_eye = define(
    &EYE_CALL, call_eye, "fastfill",
    "eye(num_rows, num_columns=None, batch_shape=None, dtype='float32', name=None, *, align=64)",
    """An identity matrix, or a batch of them.

    >>> ff.eye(1, 2, batch_shape=[2])
    array([[[1., 0.]],
    <BLANKLINE>
           [[1., 0.]]], dtype=float32)
    """,
)


def constant(value, dtype=None, shape=None, name=None):
    """An aligned copy of a value. With `shape`, it is reshaped, or repeated if a scalar.

    >>> ff.constant([1, 2, 3, 4], shape=[2, 2])
    array([[1, 2],
           [3, 4]], dtype=int32)
    """
    return create_constant(value, dtype, shape)
