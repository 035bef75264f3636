# Which bytes of an element hold its value: records have gaps, and long doubles padding.

# An x87 long double has 63 stored fraction bits, and takes 10 of its 12 or 16 bytes.
cdef Py_ssize_t LONG_DOUBLE_BYTES = (
    10 if np.finfo(np.longdouble).nmant == 63 else sizeof(long double)
)


cdef inline bint may_have_padding(cnp.dtype dtype) noexcept:
    return dtype.type_num in (cnp.NPY_VOID, cnp.NPY_LONGDOUBLE, cnp.NPY_CLONGDOUBLE)


cdef int add_span(list spans, Py_ssize_t start, Py_ssize_t size) except -1:
    cdef Py_ssize_t stop = start + size
    if spans and <Py_ssize_t>(<tuple>spans[-1])[1] == start:
        spans[-1] = ((<tuple>spans[-1])[0], stop)
    elif size:
        spans.append((start, stop))
    return 0


cdef int add_spans(list spans, cnp.dtype dtype, Py_ssize_t start, bint whole_numbers) except -1:
    cdef Py_ssize_t size = dtype.itemsize, part
    cdef cnp.dtype inner
    if dtype.type_num in (cnp.NPY_LONGDOUBLE, cnp.NPY_CLONGDOUBLE) and not whole_numbers:
        if not cnp.PyArray_ISNBO(dtype.byteorder):
            start += sizeof(long double) - LONG_DOUBLE_BYTES
        for part in range(size // <Py_ssize_t>sizeof(long double)):
            add_span(spans, start + part * sizeof(long double), LONG_DOUBLE_BYTES)
    elif dtype.type_num == cnp.NPY_VOID and cnp.PyDataType_HASFIELDS(dtype):
        fields = dtype.fields
        for name in field_names(dtype):
            field = <tuple>fields[name]
            add_spans(spans, field[0], start + <Py_ssize_t>field[1], whole_numbers)
    elif cnp.PyDataType_HASSUBARRAY(dtype) and size and may_have_padding(dtype.base):
        inner = dtype.base
        for part in range(size // inner.itemsize):
            add_spans(spans, inner, start + part * inner.itemsize, whole_numbers)
    else:
        add_span(spans, start, size)
    return 0


cdef list value_spans(cnp.dtype dtype, bint whole_numbers):
    """The (start, stop) of each stretch of an element that holds data, by rising start.

    With `whole_numbers`, a long double's padding counts as data and only gaps are left out.
    """
    cdef list spans = []
    add_spans(spans, dtype, 0, whole_numbers)
    spans.sort()
    return spans


cdef list spans_around_gaps(cnp.dtype dtype):
    """The stretches that a record's fields take, or None if the element has no gaps."""
    if not cnp.PyDataType_HASFIELDS(dtype):
        return None
    spans = value_spans(dtype, True)
    return None if spans == [(0, dtype.itemsize)] else spans


cdef int clear_padding(cnp.ndarray array) except -1:
    """Zeroes the padding of a new array, where NumPy's casts leave or copy stray bytes."""
    cdef Py_ssize_t start, stop, covered = 0, size = array.descr.itemsize
    if not may_have_padding(array.descr) or not is_plain(array.descr):
        return 0
    spans = value_spans(array.descr, False)
    spans.append((size, size))
    for start, stop in spans:
        if start > covered:
            fill_elements(array, array.ndim, covered, bytes(start - covered), start - covered)
        covered = max(covered, stop)
    return 0
