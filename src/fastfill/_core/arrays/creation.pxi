# The one creation routine behind both call styles and the C API.
# Uses: arrays/dtypes, arrays/filling, arrays/ownership, arrays/records, arrays/request
# Uses: arrays/scalars, arrays/tiling, arrays/values

cimport libfastfill as lib
cimport numpy as cnp
from libc.string cimport memcpy
from numpy cimport npy_intp
from numpy_api cimport NPY_NEEDS_INIT, PyDataType_FLAGCHK, PyDataType_REFCHK
from python_api cimport unlikely


cdef cnp.ndarray create_by_numpy(Request *request, cnp.dtype dtype, size_t nbytes,
                                 Contents contents, value):
    """For dtypes whose elements only NumPy can write."""
    cdef Contents first = ZEROS if contents == ZEROS else EMPTY
    cdef cnp.ndarray array
    if (PyDataType_REFCHK(dtype) or not dtype.itemsize) and request.align <= lib.FASTFILL_MIN_ALIGN:
        array = call_numpy(request, dtype, first)
    else:
        block = allocate_filled(max(nbytes, <size_t>1), b"", 1, request.align, request.paging)
        array = adopt_by_handler(block, request, dtype, first)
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


cdef cnp.ndarray create_copy(Request *request, cnp.dtype dtype, size_t nbytes, source):
    array = create_to_write(request, dtype)
    if nbytes < RELEASE_GIL_FROM and has_same_layout(array, source):
        memcpy(array.data, (<cnp.ndarray>source).data, nbytes)  # NumPy's copy is slow to start
    else:
        copy_source(array, source)
    clear_padding(array)
    return array


cdef bint plan_broadcast(cnp.ndarray source, const Request *request, Tiling *tiling) noexcept:
    """For a source that broadcasts. False if nothing repeats."""
    cdef int axis, back
    cdef size_t repeats = 1
    tiling.ndim = request.ndim
    for axis in range(request.ndim):
        back = request.ndim - axis
        tiling.shape[axis] = source.shape[source.ndim - back] if back <= source.ndim else 1
        tiling.times[axis] = request.dims[axis] // tiling.shape[axis]
        repeats *= tiling.times[axis]
    return repeats > 1


cdef cnp.ndarray create_from_source(Request *request, cnp.dtype dtype, size_t nbytes, source):
    cdef int axes = source_axes(source, request.ndim, request.dims)
    cdef cnp.ndarray row
    cdef Tiling tiling
    cdef bint may_tile = nbytes and axes > 0 and request.order == C_ORDER
    if may_tile and plan_broadcast(source, request, &tiling):
        row = cast_source(source, request.ndim, <npy_intp *>tiling.shape, dtype)
        if cnp.PyArray_SIZE(row) != cnp.PyArray_MultiplyList(
            request.dims + request.ndim - axes, axes
        ):  # a column, and not whole rows
            return create_tiled(request, dtype, row.data, &tiling)
    elif nbytes and axes == 0:
        row = cast_source(source, 0, NULL, dtype)
    else:
        return create_copy(request, dtype, nbytes, source)
    row_bytes = <size_t>cnp.PyArray_NBYTES(row)
    return create_repeating(request, dtype, nbytes // row_bytes, row.data, row_bytes)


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


cdef inline cnp.ndarray create(Request *request, cnp.dtype dtype, Contents contents, value):
    """`value` is read only for VALUE. Given strides need a plain dtype."""
    cdef Element element
    element.doubles[0] = element.doubles[1] = 0
    if unlikely(not is_native_number(dtype)) or (
        contents == VALUE and unlikely(not encode_scalar(value, dtype, &element))
    ):
        return create_uncommon(request, dtype, contents, value)
    return create_repeating(
        request, dtype, count_elements(request, dtype),
        NULL if contents == EMPTY else one_of(dtype) if contents == ONES else element.bytes,
        dtype.itemsize,
    )
