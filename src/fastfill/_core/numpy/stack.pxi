# `stack`, of arrays with one shape and dtype.
# Uses: arrays/dtypes, arrays/filling, arrays/handlers, arrays/masks, arrays/overlap
# Uses: arrays/ownership, arrays/request, numpy/arguments, numpy/stand_in

cimport family
cimport libfastfill as lib
cimport numpy as cnp
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from numpy cimport npy_intp

from collections import deque


cdef inline bint suits_as_out(out, const Request *request, cnp.dtype dtype) noexcept:
    if not is_writable(out):
        return False
    cdef cnp.ndarray array = <cnp.ndarray>out
    return (
        cnp.PyArray_IS_C_CONTIGUOUS(array)
        and is_alike(array.descr, dtype)
        and array.ndim == request.ndim
        and cnp.PyArray_CompareLists(array.shape, <npy_intp *>request.dims, array.ndim)
    )


cdef object stack_sources(tuple arrays, const char **sources, npy_intp axis, out):
    cdef Request request
    start_request(&request, HALF_LINE)
    cdef cnp.ndarray first = <cnp.ndarray>arrays[0], array, result
    cdef cnp.dtype dtype = first.descr
    cdef npy_intp index, count = len(arrays), size = cnp.PyArray_SIZE(first)
    if size == 0 or first.ndim == lib.FASTFILL_MAX_DIMS or not wrap_axis(&axis, first.ndim + 1):
        return NotImplemented
    request.ndim = first.ndim + 1
    for index in range(first.ndim):
        request.dims[index + (index >= axis)] = first.shape[index]
    request.dims[axis] = count
    if out is not None and not suits_as_out(out, &request, dtype):
        return NotImplemented
    for index in range(count):
        if not is_source(arrays[index]) or not cnp.PyArray_CheckExact(arrays[index]):
            return NotImplemented
        array = <cnp.ndarray>arrays[index]
        if not (is_alike(array.descr, dtype) and lie_alike(array, first)) or (
            out is not None and may_overlap(array, <cnp.ndarray>out)
        ):
            return NotImplemented
        sources[index] = array.data
    result = create_to_write(&request, dtype) if out is None else <cnp.ndarray>out
    cdef char *to = result.data
    cdef size_t rows = cnp.PyArray_MultiplyList(request.dims, <int>axis)
    cdef size_t item_bytes = size // rows * dtype.itemsize
    thread = release_gil_for(rows * count * item_bytes)
    family.ff_interleave(to, sources, count, rows, item_bytes)
    regain_gil(thread)
    return result


@stands_in
def fast_stack(arrays, axis=0, out=None, *, dtype=None, casting=ABSENT):
    cdef npy_intp along = 0
    if not (
        (type(arrays) is list or type(arrays) is tuple or type(arrays) is deque)
        and len(arrays)
        and cnp.PyArray_CheckExact(arrays[0])
        and dtype is None
        and casting is ABSENT
        and read_index(axis, &along)
    ):
        return NotImplemented
    cdef tuple held = tuple(arrays)  # another thread may change a list
    if not (held and cnp.PyArray_CheckExact(held[0])):
        return NotImplemented
    sources = <const char **>PyMem_Malloc(len(held) * sizeof(char *))
    try:
        return NotImplemented if sources == NULL else stack_sources(held, sources, along, out)
    finally:
        PyMem_Free(sources)
