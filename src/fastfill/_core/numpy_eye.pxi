# fastfill.numpy's `eye` and `identity`.

cdef object NUMPY_EYE = np.eye, NUMPY_IDENTITY = np.identity


cdef object eye_as_numpy(rows, columns, k, dtype, order):
    cdef Request request
    cdef cnp.ndarray array
    start_request(&request)
    request.ndim = 2
    if columns is None:
        columns = rows
    cdef int overflow = not is_integer(<PyObject *>k)
    cdef long long offset = 0 if overflow else read_long_long(<PyObject *>k, &overflow)
    if overflow or <npy_intp>offset != offset or not (
        read_plain_size(<PyObject *>rows, &request.dims[0])
        and read_plain_size(<PyObject *>columns, &request.dims[1])
    ):
        previous = PyDataMem_SetHandler(HANDLER)
        try:
            array = NUMPY_EYE(rows, columns, k, dtype, order)
        finally:
            PyDataMem_SetHandler(previous)
        clear_padding(array)
        return array
    resolved = read_dtype(<PyObject *>dtype)
    read_order(<PyObject *>order, &request)
    array = create(&request, resolved, ZEROS, NULL)
    if is_number(resolved):
        set_diagonals(array, offset)
    elif offset < request.dims[1]:
        # For other dtypes NumPy's eye follows the rules of flat assignment, not of casting.
        width, k = <object>request.dims[1], <object>offset
        array[:width - k].flat[max(k, -k * width)::width + 1] = 1
        clear_padding(array)
    return array


# Only a bound function can show NumPy's signature, with `float` as a default.
def eye(N, M=None, k=0, dtype=float, order="C", *, device=None, like=None):
    """A matrix with ones on a diagonal, as `numpy.eye` gives.

    Returns
    -------
    out : ndarray

    Examples
    --------
    >>> ff.numpy.eye(2, 3, k=1)
    array([[0., 1., 0.],
           [0., 0., 1.]])
    """
    if not wants_plain_array(<PyObject *>device, <PyObject *>like):
        return NUMPY_EYE(N, M, k, dtype, order, device=device, like=like)
    return eye_as_numpy(N, M, k, dtype, order)


@cython.binding(False)
def identity(n, dtype=None, *, like=None):
    """identity(n, dtype=None, *, like=None)\n--\n
    The identity matrix, as `numpy.identity` gives.

    Returns
    -------
    out : ndarray

    Examples
    --------
    >>> ff.numpy.identity(2)
    array([[1., 0.],
           [0., 1.]])
    """
    if not wants_plain_array(NULL, <PyObject *>like):
        return NUMPY_IDENTITY(n, dtype, like=like)
    return eye_as_numpy(n, None, 0, dtype, "C")
