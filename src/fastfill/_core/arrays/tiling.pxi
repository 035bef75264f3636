# New arrays that repeat another along its axes.
# Uses: arrays/filling, arrays/ownership, arrays/request

cimport family
cimport libfastfill as lib
cimport numpy as cnp


cdef struct Tiling:
    # The source, taken as having this shape, occurs `times[axis]` times along each axis.
    int ndim
    ptrdiff_t shape[lib.FASTFILL_MAX_DIMS]
    ptrdiff_t times[lib.FASTFILL_MAX_DIMS]


cdef inline void tile_items(Tiling *tiling, ptrdiff_t outer_times, ptrdiff_t count,
                            ptrdiff_t inner_times, ptrdiff_t inner_count) noexcept:
    """Each of `count` items of `inner_count` elements is repeated, and then the whole is."""
    tiling.ndim = 2
    tiling.shape[0], tiling.times[0] = count, outer_times
    tiling.shape[1], tiling.times[1] = inner_count, inner_times


cdef inline cnp.ndarray create_tiled(Request *request, cnp.dtype dtype, const char *source,
                                     const Tiling *tiling):
    """`source` is in C order with no gaps. The request is C-ordered and not empty."""
    cdef cnp.ndarray array = create_to_write(request, dtype)
    cdef char *to = array.data
    cdef size_t size = dtype.itemsize
    thread = release_gil_for(cnp.PyArray_NBYTES(array))
    family.ff_write_tiled(to, source, tiling.ndim, tiling.shape, tiling.times, size)
    regain_gil(thread)
    return array
