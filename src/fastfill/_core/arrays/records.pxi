# Writing only some bytes of each element, in one pass over memory. `_spans.py` says which.
# Uses: arrays/dtypes, arrays/scalars, arrays/walking

cimport numpy as cnp
from libc.string cimport memset
from numpy cimport npy_intp

from fastfill._spans import padding_spans


cdef struct Span:  # as in _spans.py
    npy_intp start, size, count, stride


cdef struct Spans:
    const Span *first
    const Span *end


cdef inline Spans read_spans(cnp.ndarray table) noexcept:
    return Spans(<Span *>table.data, <Span *>table.data + table.shape[0])


cdef void copy_loop(char **data, const npy_intp *strides, npy_intp count,
                    const void *spans) noexcept nogil:
    cdef char *target = data[0]
    cdef const char *source = data[1]
    cdef npy_intp at, _element, _repeat
    for _element in range(count):
        span = (<Spans *>spans).first
        while span < (<Spans *>spans).end:
            at = span.start
            for _repeat in range(span.count):
                store_element(target + at, source + at, span.size)
                at += span.stride
            span += 1
        target += strides[0]
        source += strides[1]


cdef int copy_spans(cnp.ndarray target, cnp.ndarray source, cnp.ndarray table) except -1:
    """The arrays have one plain dtype, and do not overlap."""
    cdef Spans spans = read_spans(table)
    return walk((target, source), (target.descr, target.descr), copy_loop, &spans)


cdef int clear_padding(cnp.ndarray array) except -1:
    """Zeroes the padding of a new array, where NumPy's casts leave or copy stray bytes."""
    cdef cnp.dtype dtype = array.descr
    if dtype.type_num not in (cnp.NPY_VOID, cnp.NPY_LONGDOUBLE, cnp.NPY_CLONGDOUBLE):
        return 0
    table = padding_spans(dtype) if is_plain(dtype) else None
    if table is None:
        return 0
    cdef Spans spans = read_spans(table)
    cdef npy_intp element, repeat, offset
    for element in range(cnp.PyArray_SIZE(array)):
        span = spans.first
        while span < spans.end:
            for repeat in range(span.count):
                offset = element * dtype.itemsize + span.start + repeat * span.stride
                memset(array.data + offset, 0, span.size)
            span += 1
    return 0
