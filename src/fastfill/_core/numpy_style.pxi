# The creation functions of fastfill.numpy. Rare calls go, exactly as they came, to the functions
# that NumPy had at import. The docstrings say "out : ndarray" because numpy.ma fails to import
# without it, should a program have put these functions in NumPy's place.

# By Contents.
cdef tuple NUMPY_CREATORS = (np.empty, np.zeros, np.ones, np.full)
cdef tuple NUMPY_LIKE_CREATORS = (np.empty_like, np.zeros_like, np.ones_like, np.full_like)
cdef Function[4] CREATORS, LIKE_CREATORS


cdef inline object create_as_numpy(Contents contents, PyObject **values, Py_ssize_t count,
                                   PyObject *keywords):
    cdef Arguments arguments
    cdef Request request
    cdef cnp.dtype dtype
    if not (
        bind(&CREATORS[<int>contents], values, count, keywords, &arguments)
        and wants_plain_array(arguments.device, arguments.like)
    ):
        return PyObject_Vectorcall(NUMPY_CREATORS[contents], values, count, keywords)
    start_request(&request)
    read_numpy_shape(<object>arguments.first, &request)
    if contents != VALUE or is_given(arguments.dtype):
        dtype = read_dtype(arguments.dtype)
    else:
        dtype = infer_numpy_dtype(<object>arguments.value)
        if dtype is None:
            value = np.asarray(<object>arguments.value)
            arguments.value, dtype = <PyObject *>value, (<cnp.ndarray>value).descr
    read_order(arguments.order, &request)
    return create(&request, dtype, contents, arguments.value)


cdef inline cnp.ndarray create_like_prototype(Contents contents, cnp.ndarray prototype,
                                              const Arguments *arguments):
    """None if only NumPy can lay the array out."""
    cdef cnp.dtype dtype = (
        read_dtype(arguments.dtype) if is_given(arguments.dtype) else prototype.descr
    )
    cdef Request request
    start_request(&request)
    if is_given(arguments.shape):
        read_numpy_shape(<object>arguments.shape, &request)
    else:
        set_dims(&request, prototype.ndim, prototype.shape)
    read_order_like(arguments.order, prototype, dtype, &request)
    if request.order == GIVEN_STRIDES and not is_plain(with_size(dtype)):
        return None
    return create(&request, dtype, contents, arguments.value)


cdef inline cnp.ndarray as_prototype(a, PyObject *subok):
    """None for a duck array, or a subclass that the result must have too."""
    cdef bint keeps_type = True
    if subok != NULL:
        if not (type(<object>subok) is bool or is_integer(subok) and <object>subok in (0, 1)):
            return None
        keeps_type = <object>subok
    if cnp.PyArray_CheckExact(a):
        return <cnp.ndarray>a
    if keeps_type and cnp.PyArray_Check(a):
        return None
    if not (is_python_scalar(a) or type(a) is list or type(a) is tuple) and overrides_numpy(a):
        return None
    array = cnp.PyArray_FROM_O(a)
    return array if cnp.PyArray_CheckExact(array) or not keeps_type else None


cdef inline object create_like_as_numpy(Contents contents, PyObject **values, Py_ssize_t count,
                                        PyObject *keywords):
    cdef Arguments arguments
    if bind(&LIKE_CREATORS[<int>contents], values, count, keywords, &arguments):
        prototype = as_prototype(<object>arguments.first, arguments.subok)
        if prototype is not None and is_cpu(arguments.device):
            array = create_like_prototype(contents, prototype, &arguments)
            if array is not None:
                return array
    return PyObject_Vectorcall(NUMPY_LIKE_CREATORS[contents], values, count, keywords)


cdef object call_numpy_empty(PyObject *_, PyObject **values, Py_ssize_t count, PyObject *keys):
    return create_as_numpy(EMPTY, values, count, keys)


numpy_empty = define(
    &CREATORS[<int>EMPTY], call_numpy_empty, "fastfill.numpy",
    "empty(shape, dtype=None, order='C', *, device=None, like=None)",
    """An array with unspecified contents, as `numpy.empty` gives.

    Returns
    -------
    out : ndarray

    Examples
    --------
    >>> ff.numpy.empty((2, 3), order="F").strides
    (8, 16)
    """,
)


cdef object call_numpy_empty_like(PyObject *_, PyObject **values, Py_ssize_t count, PyObject *keys):
    return create_like_as_numpy(EMPTY, values, count, keys)


numpy_empty_like = define(
    &LIKE_CREATORS[<int>EMPTY], call_numpy_empty_like, "fastfill.numpy",
    "empty_like(prototype, /, dtype=None, order='K', subok=True, shape=None, *, device=None)",
    """An array like another, with unspecified contents, as `numpy.empty_like` gives.

    Returns
    -------
    out : ndarray

    Examples
    --------
    >>> ff.numpy.empty_like([[1, 2, 3]]).shape
    (1, 3)
    """,
)


cdef object call_numpy_zeros(PyObject *_, PyObject **values, Py_ssize_t count, PyObject *keys):
    return create_as_numpy(ZEROS, values, count, keys)


numpy_zeros = define(
    &CREATORS[<int>ZEROS], call_numpy_zeros, "fastfill.numpy",
    "zeros(shape, dtype=None, order='C', *, device=None, like=None)",
    """An array of zeros, as `numpy.zeros` gives.

    Returns
    -------
    out : ndarray

    Examples
    --------
    >>> ff.numpy.zeros(3)
    array([0., 0., 0.])
    """,
)


cdef object call_numpy_zeros_like(PyObject *_, PyObject **values, Py_ssize_t count, PyObject *keys):
    return create_like_as_numpy(ZEROS, values, count, keys)


numpy_zeros_like = define(
    &LIKE_CREATORS[<int>ZEROS], call_numpy_zeros_like, "fastfill.numpy",
    "zeros_like(a, dtype=None, order='K', subok=True, shape=None, *, device=None)",
    """Zeros like another array, as `numpy.zeros_like` gives, but as lazy as `zeros`.

    Returns
    -------
    out : ndarray

    Examples
    --------
    >>> ff.numpy.zeros_like([1.5, 2.5])
    array([0., 0.])
    """,
)


cdef object call_numpy_ones(PyObject *_, PyObject **values, Py_ssize_t count, PyObject *keys):
    return create_as_numpy(ONES, values, count, keys)


numpy_ones = define(
    &CREATORS[<int>ONES], call_numpy_ones, "fastfill.numpy",
    "ones(shape, dtype=None, order='C', *, device=None, like=None)",
    """An array of ones, as `numpy.ones` gives.

    Returns
    -------
    out : ndarray

    Examples
    --------
    >>> ff.numpy.ones(3, dtype=int)
    array([1, 1, 1])
    """,
)


cdef object call_numpy_ones_like(PyObject *_, PyObject **values, Py_ssize_t count, PyObject *keys):
    return create_like_as_numpy(ONES, values, count, keys)


numpy_ones_like = define(
    &LIKE_CREATORS[<int>ONES], call_numpy_ones_like, "fastfill.numpy",
    "ones_like(a, dtype=None, order='K', subok=True, shape=None, *, device=None)",
    """Ones like another array, as `numpy.ones_like` gives.

    Returns
    -------
    out : ndarray

    Examples
    --------
    >>> ff.numpy.ones_like([4, 5], dtype=bool)
    array([ True,  True])
    """,
)


cdef object call_numpy_full(PyObject *_, PyObject **values, Py_ssize_t count, PyObject *keys):
    return create_as_numpy(VALUE, values, count, keys)


numpy_full = define(
    &CREATORS[<int>VALUE], call_numpy_full, "fastfill.numpy",
    "full(shape, fill_value, dtype=None, order='C', *, device=None, like=None)",
    """An array of one value, or of a broadcast one, as `numpy.full` gives.

    Returns
    -------
    out : ndarray

    Examples
    --------
    >>> ff.numpy.full((2, 3), (255, 128, 0), "uint8")
    array([[255, 128,   0],
           [255, 128,   0]], dtype=uint8)
    """,
)


cdef object call_numpy_full_like(PyObject *_, PyObject **values, Py_ssize_t count, PyObject *keys):
    return create_like_as_numpy(VALUE, values, count, keys)


numpy_full_like = define(
    &LIKE_CREATORS[<int>VALUE], call_numpy_full_like, "fastfill.numpy",
    "full_like(a, fill_value, dtype=None, order='K', subok=True, shape=None, *, device=None)",
    """One value in an array like another, as `numpy.full_like` gives.

    Returns
    -------
    out : ndarray

    Examples
    --------
    >>> ff.numpy.full_like([1, 2], 7.9)
    array([7, 7])
    """,
)
