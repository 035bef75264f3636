# `tile`, `repeat` and `meshgrid`.
# Uses: arrays/filling, arrays/handlers, arrays/ownership, arrays/request, arrays/tiling
# Uses: numpy/arguments, numpy/stand_in

cimport family
cimport libfastfill as lib
cimport numpy as cnp
from cpython.object cimport PyObject
from cpython.pyport cimport PY_SSIZE_T_MAX
from numpy cimport npy_intp

cdef str TOO_MANY_REPEATS = "total number of repeats is too large"


cdef inline bint multiply_size(npy_intp *size, npy_intp times) noexcept:
    """False if the product is 0 or too large."""
    if size[0] < 1 or times < 1 or ((size[0] | times) >> 31 and size[0] > PY_SSIZE_T_MAX // times):
        return False
    size[0] *= times
    return True


@stands_in
def fast_tile(A, reps):
    cdef Request request, given
    cdef Tiling tiling
    cdef int axis, back
    cdef bint repeats = False
    if not (is_source(A) and read_plain_shape(reps, &given)):
        return NotImplemented
    for count in reps if type(reps) is tuple or type(reps) is list else (reps,):
        if not is_wide_integer(count):
            return NotImplemented
    start_request(&request, HALF_LINE)
    source = as_contiguous(A)
    request.ndim = tiling.ndim = max(source.ndim, given.ndim)
    for axis in range(request.ndim):
        back = request.ndim - axis
        tiling.shape[axis] = source.shape[source.ndim - back] if back <= source.ndim else 1
        tiling.times[axis] = given.dims[given.ndim - back] if back <= given.ndim else 1
        request.dims[axis] = tiling.shape[axis]
        repeats |= tiling.times[axis] > 1
        if not multiply_size(&request.dims[axis], tiling.times[axis]):
            return NotImplemented
    # With nothing to repeat, NumPy keeps the source's order.
    return create_tiled(&request, source.descr, source.data, &tiling) if repeats else NotImplemented


cdef npy_intp add_counts(const npy_intp *counts, npy_intp count) noexcept:
    """0 if one of them is negative, or so large that the sum might overflow."""
    cdef size_t total = 0, bits = 0
    cdef npy_intp index
    for index in range(count):
        total += counts[index]
        bits |= counts[index]
    return total if bits < <size_t>PY_SSIZE_T_MAX // count else 0


cdef object repeat_each(cnp.ndarray source, cnp.dtype dtype, Request *request, int axis,
                        cnp.ndarray counts, size_t rows, size_t item_bytes):
    cdef npy_intp count = request.dims[axis]
    if counts.ndim != 1 or counts.shape[0] != count:
        return NotImplemented
    cdef const npy_intp *times = <npy_intp *>counts.data
    cdef npy_intp total = add_counts(times, count)
    if total == 0:
        overflows = counts.min() >= 0 and sum(counts.tolist()) > PY_SSIZE_T_MAX
        return ValueError(TOO_MANY_REPEATS) if overflows else NotImplemented
    request.dims[axis] = total
    cdef cnp.ndarray array = create_to_write(request, dtype)
    cdef char *to = array.data
    cdef const char *data = source.data
    thread = release_gil_for(rows * total * item_bytes)
    family.ff_repeat_each(to, data, rows, count, <const ptrdiff_t *>times, total, item_bytes)
    regain_gil(thread)
    return array


@stands_in
def fast_repeat(a, repeats, axis=None):
    cdef Request request
    cdef Tiling tiling
    cdef npy_intp times = 0, along = 0
    cdef cnp.ndarray counts = None
    if not is_source(a):
        return NotImplemented
    if not read_plain_size(<PyObject *>repeats, &times):
        if not (cnp.PyArray_CheckExact(repeats) or type(repeats) is list or type(repeats) is tuple):
            return NotImplemented
        counts = cnp.PyArray_FROM_O(repeats)
        if not cnp.PyArray_ISINTEGER(counts):
            return NotImplemented
        counts = cnp.PyArray_FROM_OTF(counts, cnp.NPY_INTP, cnp.NPY_ARRAY_CARRAY_RO)
    elif type(repeats) is not int and not cnp.PyArray_CanCastSafely(
        cnp.PyArray_DescrFromScalar(repeats).type_num, cnp.NPY_INTP
    ):
        return NotImplemented
    if axis is not None and not read_index(axis, &along):
        return NotImplemented
    start_request(&request, HALF_LINE)
    source = as_contiguous(a)
    cdef cnp.dtype dtype = source.descr
    cdef npy_intp size = cnp.PyArray_SIZE(source)
    set_dims(&request, 1 if axis is None else source.ndim, &size if axis is None else source.shape)
    if size == 0 or not wrap_axis(&along, request.ndim):
        return NotImplemented
    cdef npy_intp rows = cnp.PyArray_MultiplyList(request.dims, <int>along)
    cdef npy_intp count = request.dims[along], inner = size // rows // count
    # Some releases of NumPy crash on a size that overflows, so those calls are not declined.
    if counts is not None:
        inner *= dtype.itemsize
        return repeat_each(source, dtype, &request, <int>along, counts, rows, inner)
    if not multiply_size(&request.dims[along], times):
        return ValueError(TOO_MANY_REPEATS) if times else NotImplemented
    tile_items(&tiling, 1, rows * count, times, inner)
    return create_tiled(&request, dtype, source.data, &tiling)


@stands_in
def fast_meshgrid(first, /, *rest, copy=True, sparse=False, indexing="xy"):
    # With `*xi` alone, Cython would take the keywords as a dict, which is slow to build.
    if not (copy is True and sparse is False and type(indexing) is str):
        return NotImplemented
    cdef tuple xi = (first,) + rest
    cdef Request request
    cdef Tiling tiling
    cdef int index, axis, ndim = <int>min(len(xi), lib.FASTFILL_MAX_DIMS)
    if ndim > 32:  # NumPy broadcasts no more axes here
        return NotImplemented
    cdef bint swaps = <str>indexing == "xy" and ndim > 1
    if <str>indexing != "xy" and <str>indexing != "ij":
        return NotImplemented
    cdef list grids = []
    for vector in xi:
        if not is_source(vector):
            return NotImplemented
        grids.append(as_contiguous(vector))
    start_request(&request, HALF_LINE)
    request.ndim = ndim
    for index in range(ndim):
        axis = 1 - index if swaps and index < 2 else index
        request.dims[axis] = cnp.PyArray_SIZE(<cnp.ndarray>grids[index])
    for index in range(ndim):
        axis = 1 - index if swaps and index < 2 else index
        source = <cnp.ndarray>grids[index]
        if cnp.PyArray_SIZE(source) != request.dims[axis] or not count_elements(
            &request, source.descr
        ):
            return NotImplemented
        tile_items(
            &tiling, cnp.PyArray_MultiplyList(request.dims, axis), request.dims[axis],
            cnp.PyArray_MultiplyList(request.dims + axis + 1, ndim - axis - 1), 1,
        )
        grids[index] = create_tiled(&request, source.descr, source.data, &tiling)
    return tuple(grids)
