# `eye` and `identity`.
# Uses: arrays/creation, arrays/diagonals, arrays/dtypes, arrays/handlers, arrays/records
# Uses: arrays/request, numpy/arguments, numpy/stand_in

cimport numpy as cnp
from cpython.object cimport PyObject
from numpy cimport npy_intp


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
    cdef npy_intp offset
    if not (
        wants_plain_array(device, like)
        and read_matrix(rows, columns, k, &request, &offset)
        and read_order(order, &request)
    ):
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
