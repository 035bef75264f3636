# The creation functions of fastfill.numpy. NumPy's own are kept as they were at import.

cdef tuple NUMPY_CREATORS = (np.empty, np.zeros, np.ones, np.full)  # by Contents
cdef tuple NUMPY_LIKE_CREATORS = (np.empty_like, np.zeros_like, np.ones_like, np.full_like)
cdef object numpy_eye = np.eye, numpy_identity = np.identity


cdef inline object create_as_numpy(Contents contents, shape, value, dtype, order, device, like):
    if not wants_plain_array(device, like):
        return forward(
            NUMPY_CREATORS[contents], (shape, value) if contents == VALUE else (shape,),
            dtype, order, "C", device, {} if like is None else {"like": like},
        )
    if contents == VALUE and dtype is None:
        dtype = infer_numpy_dtype(value)
        if dtype is None:
            value = np.asarray(value)
            dtype = (<cnp.ndarray>value).descr
    cdef Request request
    start_request(&request)
    read_numpy_shape(shape, &request)
    resolved = read_dtype(dtype)
    read_order(order, &request)
    return create(&request, resolved, contents, value)


cdef object forward_like(Contents contents, a, value, dtype, order, subok, shape, device):
    cdef dict keywords = {}
    if subok is not True:
        keywords["subok"] = subok
    if shape is not None:
        keywords["shape"] = shape
    return forward(
        NUMPY_LIKE_CREATORS[contents], (a, value) if contents == VALUE else (a,),
        dtype, order, "K", device, keywords,
    )


cdef inline object create_like_as_numpy(Contents contents, a, value, dtype, order, subok, shape,
                                        device):
    if not cnp.PyArray_CheckExact(a) and not cnp.PyArray_Check(a) and (
        is_python_scalar(a) or type(a) is list or not overrides_numpy(a)
    ):
        a = cnp.PyArray_FROM_O(a)
    if not (
        (cnp.PyArray_CheckExact(a) or (subok is False and not overrides_numpy(a)))
        and type(subok) is bool
        and is_cpu(device)
    ):
        return forward_like(contents, a, value, dtype, order, subok, shape, device)
    cdef cnp.ndarray prototype = <cnp.ndarray>a
    cdef cnp.dtype resolved = prototype.descr if dtype is None else read_dtype(dtype)
    cdef Request request
    start_request(&request)
    if shape is None:
        set_dims(&request, prototype.ndim, prototype.shape)
    else:
        read_numpy_shape(shape, &request)
    read_order_like(order, prototype, resolved, &request)
    if request.order == GIVEN_STRIDES and not is_plain(with_size(resolved)):
        return forward_like(contents, a, value, dtype, order, subok, shape, device)
    return create(&request, resolved, contents, value)


cdef object eye_as_numpy(rows, columns, k, dtype, order):
    cdef Request request
    start_request(&request)
    request.ndim = 2
    cdef npy_intp offset
    cdef bint below = (type(k) is int or is_integer_scalar(k)) and k < 0
    if not (
        read_plain_size(rows, &request.dims[0])
        and read_plain_size(rows if columns is None else columns, &request.dims[1])
        and read_plain_size(-PyNumber_Index(k) if below else k, &offset)
    ):
        previous = PyDataMem_SetHandler(HANDLER)
        try:
            return numpy_eye(rows, columns, k, dtype, order)
        finally:
            PyDataMem_SetHandler(previous)
    resolved = read_dtype(dtype)
    read_order(order, &request)
    if below:
        offset = -offset
    array = create(&request, resolved, ZEROS)
    if is_number(resolved):
        set_diagonals(array, offset)
    elif offset < request.dims[1]:
        # For other dtypes NumPy's eye follows the rules of flat assignment, not of casting.
        width, k = request.dims[1], <object>offset
        array[:width - k].flat[max(k, -k * width)::<object>width + 1] = 1
        if is_plain(array.descr):
            clear_padding(array)
    return array


# A text signature makes a plain builtin, which CPython calls fastest, work with `inspect`.
@cython.binding(False)
def empty(shape, dtype=None, order="C", *, device=None, like=None):
    """empty(shape, dtype=None, order='C', *, device=None, like=None)\n--\n
    An array with unspecified contents, as `numpy.empty` gives.

    >>> ff.numpy.empty((2, 3), order="F").strides
    (8, 16)
    """
    return create_as_numpy(EMPTY, shape, None, dtype, order, device, like)


@cython.binding(False)
def zeros(shape, dtype=None, order="C", *, device=None, like=None):
    """zeros(shape, dtype=None, order='C', *, device=None, like=None)\n--\n
    An array of zeros, as `numpy.zeros` gives.

    >>> ff.numpy.zeros(3)
    array([0., 0., 0.])
    """
    return create_as_numpy(ZEROS, shape, None, dtype, order, device, like)


@cython.binding(False)
def ones(shape, dtype=None, order="C", *, device=None, like=None):
    """ones(shape, dtype=None, order='C', *, device=None, like=None)\n--\n
    An array of ones, as `numpy.ones` gives.

    >>> ff.numpy.ones(3, dtype=int)
    array([1, 1, 1])
    """
    return create_as_numpy(ONES, shape, None, dtype, order, device, like)


@cython.binding(False)
def full(shape, fill_value, dtype=None, order="C", *, device=None, like=None):
    """full(shape, fill_value, dtype=None, order='C', *, device=None, like=None)\n--\n
    An array of one value, or of a broadcast one, as `numpy.full` gives.

    >>> ff.numpy.full((2, 3), (255, 128, 0), "uint8")
    array([[255, 128,   0],
           [255, 128,   0]], dtype=uint8)
    """
    return create_as_numpy(VALUE, shape, fill_value, dtype, order, device, like)


@cython.binding(False)
def empty_like(prototype, dtype=None, order="K", subok=True, shape=None, *, device=None):
    """empty_like(prototype, /, dtype=None, order='K', subok=True, shape=None, *, device=None)\n--\n
    An array like another, with unspecified contents, as `numpy.empty_like` gives.

    >>> ff.numpy.empty_like([[1, 2, 3]]).shape
    (1, 3)
    """
    return create_like_as_numpy(EMPTY, prototype, None, dtype, order, subok, shape, device)


@cython.binding(False)
def zeros_like(a, dtype=None, order="K", subok=True, shape=None, *, device=None):
    """zeros_like(a, dtype=None, order='K', subok=True, shape=None, *, device=None)\n--\n
    Zeros like another array, as `numpy.zeros_like` gives, but as lazy as `zeros`.

    >>> ff.numpy.zeros_like([1.5, 2.5])
    array([0., 0.])
    """
    return create_like_as_numpy(ZEROS, a, None, dtype, order, subok, shape, device)


@cython.binding(False)
def ones_like(a, dtype=None, order="K", subok=True, shape=None, *, device=None):
    """ones_like(a, dtype=None, order='K', subok=True, shape=None, *, device=None)\n--\n
    Ones like another array, as `numpy.ones_like` gives.

    >>> ff.numpy.ones_like([4, 5], dtype=bool)
    array([ True,  True])
    """
    return create_like_as_numpy(ONES, a, None, dtype, order, subok, shape, device)


@cython.binding(False)
def full_like(a, fill_value, dtype=None, order="K", subok=True, shape=None, *, device=None):
    """full_like(a, fill_value, dtype=None, order='K', subok=True, shape=None, *, device=None)\n--\n
    One value in an array like another, as `numpy.full_like` gives.

    >>> ff.numpy.full_like([1, 2], 7.9)
    array([7, 7])
    """
    return create_like_as_numpy(VALUE, a, fill_value, dtype, order, subok, shape, device)


def eye(N, M=None, k=0, dtype=float, order="C", *, device=None, like=None):
    """A matrix with ones on a diagonal, as `numpy.eye` gives.

    >>> ff.numpy.eye(2, 3, k=1)
    array([[0., 1., 0.],
           [0., 0., 1.]])
    """
    if not wants_plain_array(device, like):
        return numpy_eye(N, M, k, dtype, order, device=device, like=like)
    return eye_as_numpy(N, M, k, dtype, order)


@cython.binding(False)
def identity(n, dtype=None, *, like=None):
    """identity(n, dtype=None, *, like=None)\n--\n
    The identity matrix, as `numpy.identity` gives.

    >>> ff.numpy.identity(2)
    array([[1., 0.],
           [0., 1.]])
    """
    if not wants_plain_array(None, like):
        return numpy_identity(n, dtype, like=like)
    return eye_as_numpy(n, None, 0, dtype, "C")
