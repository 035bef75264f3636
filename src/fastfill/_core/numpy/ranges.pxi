# `arange` and `linspace`. Their floats are worked out by the same operations as NumPy's.
# Uses: arrays/dtypes, arrays/filling, arrays/handlers, arrays/ownership, arrays/request
# Uses: arrays/scalars, numpy/arguments, numpy/stand_in

cimport family
cimport numpy as cnp
from cpython.float cimport PyFloat_AS_DOUBLE
from cpython.object cimport PyObject
from libc.math cimport ceil, fabs, floor
from libc.stdint cimport INT32_MAX, uint64_t
from libc.string cimport memcmp
from numpy cimport npy_intp
from numpy_api cimport NPY_HALF

import numpy as np

# Within these, no sum of integers is rounded, and no operation on floats overflows or underflows.
cdef double MAX_INTEGER_BOUND = 2.0 ** 51, MAX_REAL_BOUND = 1e150, MIN_REAL_STEP = 1e-150

# With a step of at least this, no element is too small for float32.
cdef double MIN_FLOAT32_STEP = 1e-20


cdef inline bint read_bound(value, double *number, bint *is_real) except -1:
    """Takes the numbers that NumPy computes with as Python does."""
    cdef npy_intp integer
    if type(value) is float or type(value) is FLOAT64_SCALAR:
        number[0], is_real[0] = PyFloat_AS_DOUBLE(value), True
        return fabs(number[0]) < MAX_REAL_BOUND
    if is_wide_integer(value) and read_index(value, &integer):
        number[0] = integer
        return fabs(number[0]) < MAX_INTEGER_BOUND
    return False


cdef inline cnp.dtype read_ramp_dtype(spelling):
    """None unless it is an integer, float32 or float64."""
    cdef PyObject *found = common_dtype(spelling)
    if found == NULL or not is_movable(<cnp.dtype>found):
        return None
    number = (<cnp.dtype>found).type_num
    is_real = cnp.PyTypeNum_ISFLOAT(number) and number != NPY_HALF and number != cnp.NPY_LONGDOUBLE
    return <cnp.dtype>found if is_real or cnp.PyTypeNum_ISINTEGER(number) else None


cdef inline cnp.ndarray create_ramp(family.ff_ramp *ramp, npy_intp count, cnp.dtype dtype):
    cdef Request request
    start_request(&request, HALF_LINE)
    set_dims(&request, 1, &count)
    cdef cnp.ndarray array = create_to_write(&request, dtype)
    ramp.to, ramp.size = array.data, dtype.itemsize
    thread = release_gil_for(count * ramp.size)
    family.ff_write_ramp(ramp, count)
    regain_gil(thread)
    return array


cdef inline uint64_t as_word(const Element *element, npy_intp size) noexcept:
    return (
        element.int64 if size == 8 else element.int32 if size == 4
        else element.int16 if size == 2 else element.int8
    )


cdef object ramp_through(double start, double second, npy_intp count, cnp.dtype dtype,
                         family.ff_ramp_kind kind):
    """As in NumPy, the first two elements are cast, and their difference is the step."""
    cdef Element[2] known
    cdef family.ff_ramp ramp
    cdef npy_intp size = dtype.itemsize, index
    if not (encode_real(start, dtype, &known[0]) and encode_real(second, dtype, &known[1])):
        return NotImplemented
    ramp.kind = kind
    if kind == family.FF_RAMP_OF_INTEGERS:
        ramp.integer_start = as_word(&known[0], size)
        ramp.integer_step = as_word(&known[1], size) - ramp.integer_start
    elif size == 8:
        ramp.start, ramp.step = start, second - start
    else:
        ramp.start, ramp.step = known[0].floats[0], <float>(known[1].floats[0] - known[0].floats[0])
    array = create_ramp(&ramp, count, dtype)
    for index in range(min(count, 2)):
        store_element(array.data + index * size, known[index].bytes, size)
    return array


cdef int find_numpys_rounding(cnp.dtype dtype) except -2:
    """Some builds of NumPy fuse the multiplication and the addition. -1 if no kernel matches."""
    cdef double[64] trial
    cdef family.ff_ramp ramp
    cdef cnp.ndarray expected = np.arange(0.1, 0.1 + 63.5 * 0.37, 0.37, dtype)
    ramp.to, ramp.size = <char *>trial, dtype.itemsize
    ramp.start, ramp.step = expected[0], expected[1] - expected[0]
    for kind in (family.FF_RAMP_OF_FLOATS, family.FF_RAMP_FUSED):
        ramp.kind = kind
        family.ff_write_ramp(&ramp, 64)
        if memcmp(ramp.to + 2 * ramp.size, expected.data + 2 * ramp.size, 62 * ramp.size) == 0:
            return ramp.kind
    return -1


cdef int FLOAT32_ROUNDING = find_numpys_rounding(FLOAT32)
cdef int FLOAT64_ROUNDING = find_numpys_rounding(FLOAT64)


@stands_in
def fast_arange(start_or_stop=ABSENT, /, stop=ABSENT, step=None, dtype=None, *, start=ABSENT,
                device=None, like=None):
    cdef double first = 0, end, delta = 1
    cdef bint is_real = False
    resolved = read_ramp_dtype(dtype)
    if resolved is None:
        return NotImplemented
    if start_or_stop is not ABSENT:
        if start is not ABSENT:
            return NotImplemented
        start, stop = (ABSENT, start_or_stop) if stop is ABSENT else (start_or_stop, stop)
    if not (
        read_bound(stop, &end, &is_real)
        and (start is ABSENT or read_bound(start, &first, &is_real))
        and (step is None or read_bound(step, &delta, &is_real))
        and fabs(delta) > MIN_REAL_STEP
        and (end == first or fabs(end - first) > MIN_REAL_STEP)
        and wants_plain_array(device, like)
    ):
        return NotImplemented
    if dtype is None and not is_real:
        resolved = INTP
    cdef double count = ceil((end - first) / delta)
    if fabs(count) > INT32_MAX:
        return NotImplemented
    cdef int kind = family.FF_RAMP_OF_INTEGERS
    if cnp.PyTypeNum_ISFLOAT(resolved.type_num):
        kind = FLOAT64_ROUNDING if resolved.itemsize == 8 else FLOAT32_ROUNDING
    if kind < 0:
        return NotImplemented
    return ramp_through(
        first, first + delta, <npy_intp>max(count, 0), resolved, <family.ff_ramp_kind>kind
    )


@stands_in
def fast_linspace(start, stop, num=50, endpoint=True, retstep=False, dtype=None, axis=0, *,
                  device=None):
    cdef family.ff_ramp ramp
    cdef double end = 0
    cdef npy_intp count = 0
    cdef bint is_real
    cdef Element last
    if not (
        read_bound(start, &ramp.start, &is_real)
        and read_bound(stop, &end, &is_real)
        and read_plain_size(<PyObject *>num, &count)
        and 1 < count <= INT32_MAX
        and type(endpoint) is bool
        and type(retstep) is bool
        and type(axis) is int
        and axis == 0
        and wants_plain_array(device, None)
    ):
        return NotImplemented
    resolved = read_ramp_dtype(dtype)
    if resolved is None:
        return NotImplemented
    cdef bint floors = cnp.PyTypeNum_ISINTEGER(resolved.type_num)
    ramp.kind = family.FF_RAMP_FLOORED if floors else family.FF_RAMP_OF_DOUBLES
    ramp.step = (end - ramp.start) / (count - 1 if endpoint is True else count)
    if not (
        (end == ramp.start or fabs(ramp.step) > (
            MIN_REAL_STEP if resolved.itemsize == 8 else MIN_FLOAT32_STEP
        ))
        and encode_real(floor(ramp.start) if floors else ramp.start, resolved, &last)
        and encode_real(floor(end) if floors else end, resolved, &last)
    ):
        return NotImplemented
    array = create_ramp(&ramp, count, resolved)
    if endpoint is True:
        store_element(array.data + (count - 1) * ramp.size, last.bytes, ramp.size)
    return (array, FLOAT64_SCALAR(ramp.step)) if retstep is True else array
