# The one creation routine behind both call styles and the C API.

cdef enum Contents:
    EMPTY
    ZEROS
    ONES
    VALUE


cdef inline cnp.ndarray create_repeating(Request *request, cnp.dtype dtype, size_t count,
                                         const char *element, size_t element_size):
    """An array of a plain dtype whose bytes are `count` copies of `element`, which may be NULL."""
    return adopt(
        allocate_filled(count, element, element_size, request.align, request.paging),
        count * element_size, request, dtype,
    )


cdef cnp.ndarray create_by_numpy(Request *request, cnp.dtype dtype, size_t nbytes,
                                 Contents contents, value):
    """For dtypes whose elements only NumPy can write."""
    cdef Start start = NUMPY_ZEROS if contents == ZEROS else NUMPY_EMPTY
    cdef cnp.ndarray array
    if (holds_references(dtype) or not dtype.itemsize) and request.align == lib.FASTFILL_MIN_ALIGN:
        array = call_numpy(request, dtype, start)
    else:
        block = allocate_filled(max(nbytes, <size_t>1), b"", 1, request.align, request.paging)
        array = adopt_by_handler(block, request, dtype, start)
    if contents == ONES or contents == VALUE:
        copy_source(array, 1 if contents == ONES else as_source(value))
    return array


cdef inline bint has_same_layout(cnp.ndarray array, source) noexcept:
    return (
        cnp.PyArray_CheckExact(source)
        and (<cnp.ndarray>source).descr is array.descr
        and cnp.PyArray_SAMESHAPE(array, <cnp.ndarray>source)
        and cnp.PyArray_IS_C_CONTIGUOUS(array)
        and cnp.PyArray_IS_C_CONTIGUOUS(<cnp.ndarray>source)
    )


cdef cnp.ndarray create_from_source(Request *request, cnp.dtype dtype, size_t nbytes, source):
    cdef int axes = source_axes(source, request.ndim, request.dims)
    cdef cnp.ndarray row, array
    if (
        nbytes
        and (axes == 0 or request.order == C_ORDER)
        and row_repeats(axes, request.ndim, request.dims)
    ):
        row = cast_source(source, axes, &request.dims[request.ndim - axes], dtype)
        row_bytes = <size_t>cnp.PyArray_NBYTES(row)
        return create_repeating(request, dtype, nbytes // row_bytes, row.data, row_bytes)
    array = create_repeating(request, dtype, nbytes, NULL, 1)
    if nbytes < RELEASE_GIL_FROM and has_same_layout(array, source):
        memcpy(array.data, (<cnp.ndarray>source).data, nbytes)  # NumPy's copy is slow to start
    else:
        copy_source(array, source)
    clear_padding(array)
    return array


cdef cnp.ndarray create_uncommon(Request *request, cnp.dtype dtype, Contents contents, value):
    dtype = element_dtype(request, dtype)
    cdef size_t count = count_elements(request, dtype), nbytes = count * dtype.itemsize
    if not is_plain(dtype):
        return create_by_numpy(request, dtype, nbytes, contents, value)
    if contents == EMPTY and not PyDataType_FLAGCHK(dtype, NPY_NEEDS_INIT):
        return create_repeating(request, dtype, nbytes, NULL, 1)
    if contents == EMPTY or contents == ZEROS:
        return create_repeating(request, dtype, nbytes, b"", 1)
    if contents == VALUE or not count:
        source = as_source(value) if contents == VALUE else 1
        return create_from_source(request, dtype, nbytes, source)
    one = cast_one(dtype)
    return create_repeating(request, dtype, count, one.data, dtype.itemsize)


cdef inline cnp.ndarray create(Request *request, cnp.dtype dtype, Contents contents,
                               PyObject *value):
    """`value` is read only for VALUE. Given strides need a plain dtype."""
    cdef Element element
    element.doubles[0] = element.doubles[1] = 0
    if unlikely(not is_native_number(dtype)) or (
        contents == VALUE and unlikely(not encode_scalar(<object>value, dtype, &element))
    ):
        return create_uncommon(request, dtype, contents, or_none(value))
    return create_repeating(
        request, dtype, count_elements(request, dtype),
        NULL if contents == EMPTY else one_of(dtype) if contents == ONES else element.bytes,
        dtype.itemsize,
    )


cdef int set_diagonals(cnp.ndarray array, npy_intp offset) except -1:
    """Writes ones on a diagonal of each matrix in a new array of a plain dtype. If there are
    several matrices, the array is C-ordered."""
    cdef int rows = array.ndim - 2, columns = array.ndim - 1
    if offset >= array.shape[columns] or offset <= -array.shape[rows]:
        return 0
    cdef npy_intp first_row = max(-offset, 0), first_column = max(offset, 0)
    cdef ptrdiff_t[2] dims, strides
    dims[0] = cnp.PyArray_MultiplyList(array.shape, rows) if rows else 1
    strides[0] = array.strides[rows - 1] if rows else 0
    dims[1] = min(array.shape[rows] - first_row, array.shape[columns] - first_column)
    strides[1] = array.strides[rows] + array.strides[columns]
    cdef char *start = (
        array.data + first_row * array.strides[rows] + first_column * array.strides[columns]
    )
    cdef ptrdiff_t matrix, step
    cdef const char *one
    cdef size_t size = array.descr.itemsize
    if is_native_number(array.descr):
        one = one_of(array.descr)
    else:
        cast = cast_one(array.descr)
        one = cast.data
    if <size_t>array.strides[rows] * dims[0] * dims[1] < RELEASE_GIL_FROM:
        # Setting up the core's walk takes half as long as the rest of a tiny call.
        for matrix in range(dims[0]):
            for step in range(dims[1]):
                store_element(start + matrix * strides[0] + step * strides[1], one, size)
    else:
        with nogil:
            lib.fastfill_fill_strided(start, 2, dims, strides, one, size)
    return 0
