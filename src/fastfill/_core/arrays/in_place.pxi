# Filling memory that already exists, so that an error leaves it unchanged.
# Uses: arrays/dtypes, arrays/filling, arrays/masks, arrays/overlap, arrays/records, arrays/scalars
# Uses: arrays/values

cimport numpy as cnp
cimport numpy_api as npy
from numpy cimport npy_intp

from fastfill._spans import copy_fields, field_spans
from fastfill._targets import as_mask, as_records, cast_selected, view_buffer


cdef bint ends_contiguous(cnp.ndarray array, int axes) noexcept:
    cdef npy_intp expected = array.descr.itemsize
    for axis in reversed(range(array.ndim - axes, array.ndim)):
        if array.shape[axis] != 1 and array.strides[axis] != expected:
            return False
        expected *= array.shape[axis]
    return True


cdef object cast_first(source, cnp.ndarray target):
    """The source, or a copy in the target's dtype if casting it straight there could go wrong."""
    cdef cnp.dtype dtype = target.descr
    if not cnp.PyArray_CheckExact(source):
        return cast_source(source, 0, NULL, dtype) if cast_can_fail(source, dtype) else source
    cdef cnp.ndarray array = <cnp.ndarray>source
    # NumPy's own care for an overlap assumes elements of one size.
    if cast_can_fail(array, dtype) or may_overlap(target, array):
        return cast_source(array, array.ndim, array.shape, dtype)
    return array


cdef int fill_from_source(cnp.ndarray target, source) except -1:
    """`target` is a view that no other thread has, and `source` is no duck array."""
    cdef cnp.dtype dtype = target.descr
    cdef int axes = source_axes(source, target.ndim, target.shape)
    cdef cnp.ndarray row
    if cnp.PyArray_SIZE(target) == 0 or axes == NO_ROW:
        return copy_source(target, source)  # which has nothing to write, or refuses to broadcast
    spans = field_spans(dtype) if cnp.PyDataType_HASFIELDS(dtype) else None
    if (
        spans is None
        and is_plain(dtype)
        and row_repeats(axes, target.ndim, target.shape)
        and ends_contiguous(target, axes)
    ):
        source = row = cast_source(source, axes, target.shape + target.ndim - axes, dtype)
        if fill_elements(target, target.ndim - axes, row.data, cnp.PyArray_NBYTES(row)):
            return 0
    source = cast_first(source, target)
    if spans is None:
        return copy_source(target, source)
    # From version 2.5 NumPy writes the gaps of a record, where other data may lie.
    source = source.reshape(source.shape[max(source.ndim - target.ndim, 0):])
    if is_plain(dtype):
        return copy_spans(target, source, spans)
    copy_fields(target, source, True)
    return 0


cdef int fill_selected(cnp.ndarray target, source, cnp.ndarray mask) except -1:
    """As `fill_from_source`, where the mask is true."""
    cdef cnp.dtype dtype = target.descr
    mask = as_mask(mask, target)
    cdef int axes = source_axes(source, target.ndim, target.shape)
    if axes == 0 and cnp.PyArray_SIZE(target):
        source = cast_source(source, 0, NULL, dtype)
    elif 0 < axes < target.ndim and is_number(dtype) and not cast_can_fail(source, dtype):
        source = cast_source(source, axes, target.shape + target.ndim - axes, dtype)
    else:
        source = cast_selected(source, target, mask)
    if is_plain(dtype) and not (cnp.PyDataType_HASFIELDS(dtype) and field_spans(dtype) is not None):
        return copy_where(target, mask, source)
    copy_fields(target, source, mask)
    return 0


cdef inline bint fill_with_scalar(cnp.ndarray target, value, mask) except -1:
    """False, with nothing written, if the value is one for NumPy to cast."""
    cdef Element element
    cdef cnp.dtype dtype = target.descr
    if not encode_scalar(value, dtype, &element):
        return False
    if mask is not None:
        return fill_where(target, <cnp.ndarray>mask, element.bytes, dtype)
    # Encoding may have let another thread run.
    return target.descr is dtype and fill_elements(
        target, target.ndim, element.bytes, dtype.itemsize
    )


cdef int fill_existing(out, value, mask) except -1:
    # Only an ndarray will do: on a duck array such as Dask's, `copyto` may fill a temporary.
    if not cnp.PyArray_Check(out):
        out = view_buffer(out, value)
    npy.PyArray_FailUnlessWriteable(<cnp.ndarray>out, b"assignment destination")
    if mask is not None and not (is_mask(mask) and cnp.PyArray_SAMESHAPE(out, mask)):
        mask = as_mask(mask, out)
    if overrides_numpy(out) or overrides_numpy(value):
        options = {} if mask is None else {"where": as_mask(mask, out)}
        trial = out.copy()  # of the same class, on which the meaning of the call may depend
        numpy_copyto(trial, value, casting="unsafe", **options)
        if overrides_numpy(out):
            numpy_copyto(out, value, casting="unsafe", **options)
            return 0
        value = trial
    elif fill_with_scalar(<cnp.ndarray>out, value, mask):
        return 0
    target = npy.plain_view(out)
    if cnp.PyDataType_HASFIELDS(target.descr) and isinstance(value, (list, tuple)):
        value = as_records(value, target.descr)
    if mask is not None:
        return fill_selected(target, as_source(value), mask)
    return fill_from_source(target, as_source(value))
