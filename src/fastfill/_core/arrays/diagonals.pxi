# The ones of an identity matrix.
# Uses: arrays/dtypes, arrays/filling, arrays/scalars, arrays/values

cimport libfastfill as lib
cimport numpy as cnp
from numpy cimport npy_intp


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
    cdef size_t reach = <size_t>array.strides[rows] * dims[0] * dims[1]
    if reach < RELEASE_GIL_FROM:  # setting up the core's walk would add half to a tiny call
        for matrix in range(dims[0]):
            for step in range(dims[1]):
                store_element(start + matrix * strides[0] + step * strides[1], one, size)
    else:
        with nogil:
            lib.fastfill_fill_strided(start, 2, dims, strides, one, size)
    return 0
