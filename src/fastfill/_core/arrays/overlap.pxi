# Whether two arrays may share memory.

cimport numpy as cnp


cdef inline char *bound_of(cnp.ndarray array, bint upper) noexcept:
    cdef char *bound = array.data + (array.descr.itemsize if upper else 0)
    for axis in range(array.ndim):
        if (array.strides[axis] > 0) == upper:
            bound += array.strides[axis] * (array.shape[axis] - 1)
    return bound


cdef inline bint may_overlap(cnp.ndarray one, cnp.ndarray other) noexcept:
    """As `numpy.may_share_memory`, which takes as long as a tiny copy. Neither is empty."""
    return bound_of(one, False) < bound_of(other, True) and (
        bound_of(other, False) < bound_of(one, True)
    )
