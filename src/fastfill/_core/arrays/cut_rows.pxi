# New arrays in which each row has a left and a right side, such as triangles.
# Uses: arrays/filling, arrays/ownership, arrays/request

cimport family
cimport numpy as cnp

cdef enum:
    # From this size, zeros that fill much of a new array are left unwritten, so that they stay
    # lazy. Smaller arrays mostly reuse memory, which would then be written twice.
    LAZY_MARGINS_FROM = 32 * 1024 * 1024


cdef inline bint is_zero(const char *element, size_t size) noexcept:
    cdef size_t index
    for index in range(size):
        if element[index]:
            return False
    return True


cdef cnp.ndarray create_cut_rows(Request *request, cnp.dtype dtype, family.ff_cut_rows *job):
    """The request is C-ordered and not empty. The job needs only its cuts and its sides."""
    cdef size_t size = dtype.itemsize, count = count_elements(request, dtype)
    cdef family.ff_side *zeros = &job.right if job.left.array != NULL else &job.left
    if job.right.element != NULL and is_zero(job.right.element, size):
        zeros = &job.right
    cdef cnp.ndarray array
    if count * size >= LAZY_MARGINS_FROM and is_zero(zeros.element, size):
        array = create_repeating(request, dtype, count * size, b"", 1)
        zeros.element = NULL
    else:
        array = create_to_write(request, dtype)
    job.to, job.size, job.columns = array.data, size, request.dims[request.ndim - 1]
    job.rows = count // job.columns
    thread = release_gil_for(count * size)
    family.ff_write_cut_rows(job)
    regain_gil(thread)
    return array
