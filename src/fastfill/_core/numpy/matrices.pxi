# `eye`, `identity`, `diag` and the triangles.
# Uses: arrays/creation, arrays/cut_rows, arrays/diagonals, arrays/dtypes, arrays/filling
# Uses: arrays/handlers, arrays/records, arrays/request, arrays/scalars, numpy/arguments
# Uses: numpy/stand_in

cimport family
cimport numpy as cnp
from cpython.object cimport PyObject
from numpy cimport npy_intp

cdef enum:
    MAX_OFFSET = 1 << 30  # of a triangle's diagonal, so that adding a row to it cannot overflow

cdef Element ZERO_NUMBER


cdef inline bint read_side(side, npy_intp *size) except -1:
    if cnp.PyArray_CheckExact(side) and cnp.PyArray_NDIM(side) == 0:
        side = side[()]
    return read_plain_size(<PyObject *>side, size)


cdef inline bint read_matrix(rows, columns, k, Request *request, npy_intp *offset) except -1:
    start_request(request, HALF_LINE)
    request.ndim = 2
    return (
        read_side(rows, &request.dims[0])
        and read_side(rows if columns is None else columns, &request.dims[1])
        and read_index(k, offset)
    )


cdef object eye_as_numpy(rows, columns, k, spelling, order, device, like):
    cdef Request request
    cdef npy_intp offset = 0
    if not (
        wants_plain_array(device, like)
        and read_matrix(rows, columns, k, &request, &offset)
        and read_order(order, &request)
    ):
        return NotImplemented
    if is_installed and (common_dtype(spelling) == NULL or not is_number(read_dtype(spelling))):
        return NotImplemented
    dtype = read_dtype(spelling)
    cdef cnp.ndarray array = create(&request, dtype, ZEROS, None)
    if is_number(dtype):
        set_diagonals(array, offset)
    elif offset < request.dims[1]:
        # For other dtypes NumPy's eye follows the rules of flat assignment, not of casting.
        width, k = <object>request.dims[1], <object>offset
        array[:width - k].flat[max(k, -k * width)::width + 1] = 1
        clear_padding(array)
    return array


@stands_in
def fast_eye(N, M=None, k=0, dtype=None, order="C", *, device=None, like=None):
    return eye_as_numpy(N, M, k, dtype, order, device, like)


@stands_in
def fast_identity(n, dtype=None, *, like=None):
    return eye_as_numpy(n, None, 0, dtype, C_NAME, None, like)


cdef inline bint read_diagonal(k, npy_intp *offset) except -1:
    return is_wide_integer(k) and read_index(k, offset) and -MAX_OFFSET < offset[0] < MAX_OFFSET


@stands_in
def fast_diag(v, k=0):
    cdef Request request
    cdef npy_intp offset = 0
    start_request(&request, HALF_LINE)
    if not (cnp.PyArray_CheckExact(v) and read_diagonal(k, &offset) and is_source(v)):
        return NotImplemented
    cdef cnp.ndarray vector = <cnp.ndarray>v
    if vector.ndim != 1:
        return NotImplemented
    cdef const char *data = vector.data
    cdef npy_intp count = vector.shape[0], step = vector.strides[0], size = vector.descr.itemsize
    cdef npy_intp side = count + (offset if offset > 0 else -offset)
    request.ndim, request.dims[0], request.dims[1] = 2, side, side
    array = create(&request, vector.descr, ZEROS, None)
    cdef char *start = array.data + (offset if offset > 0 else -offset * side) * size
    thread = release_gil_for(side * side * size)
    if count:
        family.ff_copy_spaced(start, (side + 1) * size, data, step, count, size)
    regain_gil(thread)
    return array


@stands_in
def fast_tri(N, M=None, k=0, dtype=None, *, like=None):
    cdef Request request
    cdef family.ff_cut_rows job
    cdef npy_intp offset = 0
    cdef PyObject *found = common_dtype(dtype)
    if not (
        found != NULL
        and is_native_number(<cnp.dtype>found)
        and is_wide_integer(N)
        and (M is None or is_wide_integer(M))
        and wants_plain_array(None, like)
        and read_matrix(N, M, k, &request, &offset)
        and read_diagonal(k, &offset)
        and request.dims[0] > 0 < request.dims[1]
    ):
        return NotImplemented
    job.cuts, job.first_cut, job.matrix_rows = NULL, offset + 1, request.dims[0]
    job.left = family.ff_side(NULL, one_of(<cnp.dtype>found))
    job.right = family.ff_side(NULL, <char *>&ZERO_NUMBER)
    return create_cut_rows(&request, <cnp.dtype>found, &job)


cdef inline object keep_triangle(m, k, bint is_lower):
    cdef Request request
    cdef family.ff_cut_rows job
    cdef npy_intp offset = 0
    start_request(&request, HALF_LINE)
    if not (cnp.PyArray_CheckExact(m) and read_diagonal(k, &offset) and is_source(m)):
        return NotImplemented
    cdef cnp.ndarray source = <cnp.ndarray>m
    if source.ndim < 2 or cnp.PyArray_SIZE(source) == 0:
        return NotImplemented
    if not cnp.PyArray_IS_C_CONTIGUOUS(source):
        # NumPy's result is then in C order only where its mask, which is, decides every axis.
        if source.ndim > 2 or source.shape[0] == 1 or source.shape[1] == 1:
            return NotImplemented
        source = as_contiguous(source)
    cdef cnp.dtype dtype = source.descr
    cdef family.ff_side kept = family.ff_side(source.data, NULL), cleared
    cleared = family.ff_side(NULL, <char *>&ZERO_NUMBER)
    if dtype.itemsize > <npy_intp>sizeof(Element):
        long_zero = bytes(dtype.itemsize)
        cleared.element = long_zero
    set_dims(&request, source.ndim, source.shape)
    job.cuts, job.first_cut = NULL, offset + is_lower
    job.matrix_rows = source.shape[source.ndim - 2]
    job.left = kept if is_lower else cleared
    job.right = cleared if is_lower else kept
    return create_cut_rows(&request, dtype, &job)


@stands_in
def fast_tril(m, k=0):
    return keep_triangle(m, k, True)


@stands_in
def fast_triu(m, k=0):
    return keep_triangle(m, k, False)
