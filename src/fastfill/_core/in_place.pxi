# Filling memory that already exists.


cdef cnp.ndarray as_target(out, value):
    if cnp.PyArray_Check(out):
        return <cnp.ndarray>out
    try:
        view = memoryview(out)
    except TypeError:
        raise TypeError(
            f"out must be an ndarray or export the buffer protocol, not {type(out).__name__}"
        ) from None
    target = np.asarray(view)
    if view.format.endswith("c") and is_integer(<PyObject *>value):
        return target.view(np.uint8)  # to NumPy a char is text, and 0 would be written as "0"
    return target


cdef bint ends_contiguous(cnp.ndarray array, int axes) noexcept:
    cdef npy_intp expected = array.descr.itemsize
    for axis in reversed(range(array.ndim - axes, array.ndim)):
        if array.shape[axis] != 1 and array.strides[axis] != expected:
            return False
        expected *= array.shape[axis]
    return True


cdef bint repeat_row(cnp.ndarray target, cnp.ndarray row) except -1:
    """Copies `row` along the leading axes, but not the gaps in records. False if it cannot."""
    cdef int leading = target.ndim - row.ndim
    cdef Py_ssize_t start, stop
    spans = spans_around_gaps(target.descr)
    if spans is None:
        return fill_elements(target, leading, 0, row.data, cnp.PyArray_NBYTES(row))
    if row.ndim:
        return False
    for start, stop in spans:
        if not fill_elements(target, leading, start, row.data + start, stop - start):
            return False
    return True


cdef int copy_fields(cnp.ndarray target, cnp.ndarray source) except -1:
    """Copies records of one dtype without their gaps, which NumPy writes from version 2.5."""
    if spans_around_gaps(target.descr) is None:
        return PyArray_CopyInto(target, source)
    for name in field_names(target.descr):
        copy_fields(target[name], source[name])
    return 0


cdef int fill_from_source(cnp.ndarray target, source) except -1:
    cdef cnp.dtype dtype = target.descr
    cdef int axes = source_axes(source, target.ndim, target.shape)
    cdef Risk risk
    if cnp.PyArray_SIZE(target) == 0 or (axes == NO_ROW and cnp.PyArray_CheckExact(source)):
        return copy_source(target, source)  # which has nothing to write, or refuses to broadcast
    if axes == NO_ROW:  # a duck array, which may fail part of the way through
        source = cast_source(source, target.ndim, target.shape, dtype)
    elif (
        is_plain(dtype)
        and row_repeats(axes, target.ndim, target.shape)
        and ends_contiguous(target, axes)
    ):
        source = cast_source(source, axes, target.shape + target.ndim - axes, dtype)
        if repeat_row(target, source):
            return 0
    elif (risk := risk_of_cast(source, target)) == MAY_WARN:
        return cast_without_raising(target, source)
    elif risk == NEEDS_TEMPORARY:
        if cnp.PyArray_CheckExact(source):
            source = cast_source(
                source, (<cnp.ndarray>source).ndim, (<cnp.ndarray>source).shape, dtype
            )
        else:
            source = cast_source(source, 0, NULL, dtype)
    if spans_around_gaps(dtype) is None:
        return copy_source(target, source)
    if may_overlap(target, source):  # one field could overwrite the source of the next
        source = source.copy()
    return copy_fields(np.asarray(target), source)


cdef int fill_existing(out, value) except -1:
    # Only an ndarray: on a duck array such as Dask's, `copyto` may fill a temporary.
    if cnp.PyArray_Check(out) and overrides_numpy(out):
        numpy_copyto(out.copy(), value, casting="unsafe")  # so that an error changes nothing
        numpy_copyto(out, value, casting="unsafe")
        return 0
    cdef cnp.ndarray target = as_target(out, value)
    cdef Element element
    PyArray_FailUnlessWriteable(target, b"assignment destination")
    if encode_scalar(value, target.descr, &element) and fill_elements(
        target, target.ndim, 0, element.bytes, target.descr.itemsize
    ):
        return 0
    return fill_from_source(target, as_source(value))


@cython.binding(False)
def fill_into(out, value):
    """fill_into(out, value)\n--\n
    Fill existing memory, as ``numpy.copyto(out, value, casting="unsafe")`` does. Returns `out`.

    `out` is any writable ndarray view or buffer. No byte outside its elements is written, and
    in a record only the fields are. The value is cast first, so an error leaves `out` unchanged.

    >>> image = np.zeros((2, 4), np.uint8)
    >>> _ = ff.fill_into(image[:, ::2], 9)
    >>> image
    array([[9, 0, 9, 0],
           [9, 0, 9, 0]], dtype=uint8)
    >>> ff.fill_into(bytearray(3), 65)
    bytearray(b'AAA')
    """
    fill_existing(out, value)
    return out
