# Casting a fill value once, by NumPy's rules, into the bytes that the core repeats.

# A row that repeats less often is as quick for NumPy to broadcast.
cdef enum:
    MIN_ROW_REPEATS = 4
    NO_ROW = -1


cdef inline bint is_python_scalar(value) noexcept:
    return (
        type(value) is float or type(value) is int or type(value) is bool
        or type(value) is complex or type(value) is str or type(value) is bytes or value is None
    )


cdef object as_source(value):
    """The value as an exact array, unless `copyto` treats it specially: it checks the range of
    Python's scalars, and defers to duck arrays."""
    if cnp.PyArray_CheckExact(value) or is_python_scalar(value):
        return value
    if type(value) is list or type(value) is tuple or is_numpy_scalar(value):
        return cnp.PyArray_FROM_O(value)
    return value if overrides_numpy(value) else np.asarray(value)


cdef int copy_source(cnp.ndarray destination, source) except -1:
    if cnp.PyArray_CheckExact(source):
        return PyArray_CopyInto(destination, source)
    numpy_copyto(destination, source, "unsafe")
    return 0


cdef int source_axes(source, int ndim, const npy_intp *dims) noexcept:
    """How many last axes the source spans when broadcast; NO_ROW if it cannot be or is a duck."""
    if not cnp.PyArray_CheckExact(source):
        return 0 if is_python_scalar(source) else NO_ROW
    cdef cnp.ndarray array = <cnp.ndarray>source
    cdef int spanned = 0, back
    for back in range(1, array.ndim + 1):
        if array.shape[array.ndim - back] != 1:
            if back > ndim or array.shape[array.ndim - back] != dims[ndim - back]:
                return NO_ROW
            spanned = back
    return spanned


cdef inline bint row_repeats(int axes, int ndim, npy_intp *dims) noexcept:
    return axes == 0 or (
        axes != NO_ROW and cnp.PyArray_MultiplyList(dims, ndim - axes) >= MIN_ROW_REPEATS
    )


cdef cnp.ndarray cast_source(source, int ndim, const npy_intp *dims, cnp.dtype dtype):
    """A C-ordered copy of the source in the given shape and dtype."""
    cdef Request request
    start_request(&request)
    set_dims(&request, ndim, dims)
    cdef cnp.ndarray cast = call_numpy(&request, dtype, NUMPY_EMPTY)
    copy_source(cast, source)
    clear_padding(cast)
    return cast


# The bytes of 1 in the dtypes that encode_scalar leaves to NumPy.
cdef dict known_ones = {}
cdef enum:
    MAX_KNOWN_ONES = 64
    MAX_KNOWN_ONE_BYTES = 256


cdef cnp.ndarray cast_one(cnp.dtype dtype):
    # Hashing a record dtype takes as long as casting to it.
    if dtype.type_num == cnp.NPY_VOID or dtype.itemsize > MAX_KNOWN_ONE_BYTES:
        return cast_source(1, 0, NULL, dtype)
    one = known_ones.get(dtype)
    if one is None:
        if len(known_ones) >= MAX_KNOWN_ONES:
            known_ones.clear()
        one = known_ones[dtype] = cast_source(1, 0, NULL, dtype)
    return one
