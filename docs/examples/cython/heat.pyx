# cython: language_level=3, boundscheck=False, wraparound=False

cimport fastfill

fastfill.import_fastfill()


def plate(Py_ssize_t size, Py_ssize_t steps, double edge):
    """The temperature of a square plate whose left edge is held at `edge`, and the rest at 0."""
    if size < 3:
        raise ValueError("size must be at least 3")
    arrays = [fastfill.zeros_2d(size, size, float) for _ in range(2)]
    cdef double[:, :] now = arrays[0], later = arrays[1]
    cdef Py_ssize_t _step, i, j
    with nogil:
        fastfill.fill_1d(now[:, 0], edge)
        fastfill.fill_1d(later[:, 0], edge)
        for _step in range(steps):
            for i in range(1, size - 1):
                for j in range(1, size - 1):
                    later[i, j] = now[i - 1, j] + now[i + 1, j] + now[i, j - 1] + now[i, j + 1]
                    later[i, j] /= 4
            now, later = later, now
    return now.base
