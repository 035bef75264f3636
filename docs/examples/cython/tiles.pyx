# cython: language_level=3

cimport fastfill

fastfill.import_fastfill()


def framed(Py_ssize_t size, double inside, double border):
    """A square of one value, with a border of another."""
    if size < 2:
        raise ValueError("size must be at least 2")
    cdef Py_ssize_t[2] dims = [size, size]
    array = fastfill.empty(2, dims, float)
    cdef double[:, ::1] tile = array
    with nogil:
        fastfill.fill_2d(tile, border)
        fastfill.fill_2d(tile[1:size - 1, 1:size - 1], inside)
    return array
