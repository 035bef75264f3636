# Writing only the elements that a boolean mask selects.
# Uses: arrays/dtypes, arrays/filling, arrays/overlap, arrays/ownership, arrays/request
# Uses: arrays/walking

cimport family
cimport libfastfill as lib
cimport numpy as cnp
from libc.string cimport memcpy
from numpy cimport npy_intp

cdef enum:
    # A pixel is a short last axis that the mask selects as a whole. Looking for pixels costs as
    # much as writing this many elements.
    PIXELS_FROM = 256
    LONGEST_PIXEL_BYTES = 64


cdef inline bint is_mask(mask) noexcept:
    return cnp.PyArray_CheckExact(mask) and cnp.PyArray_TYPE(<cnp.ndarray>mask) == cnp.NPY_BOOL


cdef inline bint lie_alike(cnp.ndarray one, cnp.ndarray other) noexcept:
    """Whether both have one shape, and are in C order with no gaps."""
    return (
        cnp.PyArray_IS_C_CONTIGUOUS(one)
        and cnp.PyArray_IS_C_CONTIGUOUS(other)
        and cnp.PyArray_SAMESHAPE(one, other)
    )


cdef cnp.ndarray as_scalar_array(const char *element, cnp.dtype dtype):
    cdef Request request
    start_request(&request, lib.FASTFILL_MIN_ALIGN)
    cdef cnp.ndarray array = call_numpy(&request, dtype, VALUE)
    memcpy(array.data, element, dtype.itemsize)
    return array


cdef void copy_where_loop(char **data, const npy_intp *strides, npy_intp count,
                          const void *size) noexcept nogil:
    family.ff_copy_where(data, <const ptrdiff_t *>strides, count, <size_t>size)


cdef bint has_pixels(cnp.ndarray target, cnp.ndarray mask) noexcept:
    cdef int last = target.ndim - 1
    return (
        0 < last == mask.ndim - 1
        and cnp.PyArray_CompareLists(target.shape, mask.shape, last)
        and mask.shape[last] in (1, target.shape[last])
        and (mask.shape[last] == 1 or mask.strides[last] == 0)
        and target.strides[last] == target.descr.itemsize
        and 0 < target.shape[last] * target.strides[last] <= LONGEST_PIXEL_BYTES
    )


cdef int copy_where(cnp.ndarray target, cnp.ndarray mask, cnp.ndarray source) except -1:
    """The source has the target's plain dtype. Neither it nor the mask overlaps the target."""
    cdef cnp.dtype dtype = source.descr
    cdef size_t size = dtype.itemsize
    if cnp.PyArray_SIZE(target) >= PIXELS_FROM and has_pixels(target, mask):
        # Each pixel is copied as one element. No other thread can reshape these views.
        target, mask = target.view(), mask.view()
        length = target.shape[target.ndim - 1]
        source = source.view() if source.ndim else source.repeat(length)
        last = source.ndim - 1
        is_adjacent = source.shape[last] == length and source.strides[last] == dtype.itemsize
        if is_adjacent and has_pixels(target, mask):
            target, mask, source = target[..., 0], mask[..., 0], source[..., 0]
            size *= length
    return walk((target, mask, source), (dtype, BOOL, dtype), copy_where_loop, <void *>size)


cdef bint fill_where(cnp.ndarray target, cnp.ndarray mask, const char *element,
                     cnp.dtype dtype) except -1:
    """False, with nothing written, if the mask overlaps the target or the dtype is not its own."""
    cdef size_t count = cnp.PyArray_SIZE(target), size = dtype.itemsize
    if target.descr is not dtype or may_overlap(target, mask):
        return False
    if not (count and lie_alike(target, mask)):
        copy_where(target, mask, as_scalar_array(element, dtype))
        return True
    cdef char *data[3]
    cdef ptrdiff_t[3] steps = [size, 1, 0]
    data[0], data[1], data[2] = target.data, mask.data, <char *>element
    thread = release_gil_for(count * size)
    family.ff_copy_where(data, steps, count, size)
    regain_gil(thread)
    return True
