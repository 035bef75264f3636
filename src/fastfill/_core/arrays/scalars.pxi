# Encoding common scalars as elements without NumPy, whose cast takes longer than a tiny call.
# Only cases that NumPy converts exactly so, with no error or warning, are taken.
# Uses: arrays/dtypes

cimport numpy as cnp
from cpython.complex cimport PyComplex_ImagAsDouble, PyComplex_RealAsDouble
from cpython.float cimport PyFloat_AS_DOUBLE
from cpython.object cimport Py_TYPE, PyObject
from libc.float cimport FLT_MAX, FLT_MIN
from libc.math cimport fabs, isinf, isnan
from libc.stdint cimport int8_t, int16_t, int32_t, int64_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy
from numpy cimport npy_intp
from numpy_api cimport NPY_HALF, is_integer
from python_api cimport read_long_long

import numpy as np

# Every integer up to here is a double.
cdef double EXACT_INTEGERS = 2.0 ** 53


cdef union Element:
    char bytes[16]
    int8_t int8
    int16_t int16
    int32_t int32
    int64_t int64
    uint16_t half
    float floats[2]
    double doubles[2]


cdef inline void store_element(char *at, const char *element, npy_intp size) noexcept nogil:
    # A constant size makes the common copies single moves.
    if size == 4:
        memcpy(at, element, 4)
    elif size == 8:
        memcpy(at, element, 8)
    elif size == 1:
        at[0] = element[0]
    else:
        memcpy(at, element, size)


cdef inline bint fits_float(double number) noexcept:
    cdef uint64_t bits
    if FLT_MIN <= fabs(number) <= FLT_MAX or number == 0 or isinf(number):
        return True
    memcpy(&bits, &number, sizeof(bits))
    return isnan(number) and (bits >> 51) & 1  # a signalling NaN makes NumPy warn


cdef inline bint encode_half(double number, Element *element) noexcept:
    """Takes zero, and normal numbers that need no rounding."""
    cdef uint64_t bits
    memcpy(&bits, &number, sizeof(bits))
    cdef int exponent = <int>((bits >> 52) & 0x7FF) - 1023 + 15
    element.half = <uint16_t>((bits >> 48) & 0x8000)
    if number == 0:
        return True
    element.half |= <uint16_t>((<uint32_t>exponent << 10) | ((bits >> 42) & 0x3FF))
    return 1 <= exponent <= 30 and bits << 22 == 0


cdef inline bint encode_integer(int64_t number, cnp.dtype dtype, Element *element) noexcept:
    cdef npy_intp size = dtype.itemsize
    cdef int64_t half_range
    if cnp.PyTypeNum_ISUNSIGNED(dtype.type_num) and number < 0:
        return False
    if size == 8:
        element.int64 = number
        return True
    if size == 4:
        element.int32 = <int32_t>number
    elif size == 2:
        element.int16 = <int16_t>number
    else:
        element.int8 = <int8_t>number
    half_range = <int64_t>1 << (8 * size - 1)
    if cnp.PyTypeNum_ISUNSIGNED(dtype.type_num):
        return number < 2 * half_range
    return -half_range <= number < half_range


cdef inline bint encode_real(double number, cnp.dtype dtype, Element *element) noexcept:
    cdef int kind = dtype.type_num
    if kind == cnp.NPY_DOUBLE or kind == cnp.NPY_CDOUBLE:
        element.doubles[0] = number
        element.doubles[1] = 0
    elif (kind == cnp.NPY_FLOAT or kind == cnp.NPY_CFLOAT) and fits_float(number):
        element.floats[0] = <float>number
        element.floats[1] = 0
    elif cnp.PyTypeNum_ISINTEGER(kind) and fabs(number) <= EXACT_INTEGERS:
        return encode_integer(<int64_t>number, dtype, element)
    elif kind == cnp.NPY_BOOL and not isnan(number):
        element.int8 = number != 0
    else:
        return kind == NPY_HALF and encode_half(number, element)
    return True


cdef inline bint encode_complex(value, cnp.dtype dtype, Element *element) noexcept:
    cdef double imaginary = PyComplex_ImagAsDouble(value)
    if dtype.type_num not in (cnp.NPY_CFLOAT, cnp.NPY_CDOUBLE):
        return False
    if not encode_real(PyComplex_RealAsDouble(value), dtype, element):
        return False
    if dtype.type_num == cnp.NPY_CDOUBLE:
        element.doubles[1] = imaginary
    elif fits_float(imaginary):
        element.floats[1] = <float>imaginary
    else:
        return False
    return True


cdef Element ONES_BY_TYPE[NPY_HALF + 1]
for number_type in map(np.dtype, np.typecodes["All"]):
    if is_native_number(number_type):
        encode_real(1, number_type, &ONES_BY_TYPE[number_type.num])


cdef inline char *one_of(cnp.dtype native_number) noexcept:
    return ONES_BY_TYPE[native_number.type_num].bytes


cdef object FLOAT64_SCALAR = np.float64, FLOAT32_SCALAR = np.float32


cdef inline bint encode_scalar(value, cnp.dtype dtype, Element *element) except -1:
    """False if the value is one for NumPy to cast."""
    cdef int overflow
    cdef int64_t number
    cdef float single
    if not is_native_number(dtype):
        return False
    if type(value) is float or type(value) is FLOAT64_SCALAR:
        return encode_real(PyFloat_AS_DOUBLE(value), dtype, element)
    if type(value) is bool or is_integer(value):
        number = read_long_long(<PyObject *>value, &overflow)
        if overflow:
            return False
        if cnp.PyTypeNum_ISINTEGER(dtype.type_num):
            return encode_integer(number, dtype, element)
        return fabs(<double>number) < EXACT_INTEGERS and encode_real(number, dtype, element)
    if type(value) is complex:
        return encode_complex(value, dtype, element)
    if Py_TYPE(value) == dtype.typeobj:
        cnp.PyArray_ScalarAsCtype(value, element)
        return True
    if type(value) is FLOAT32_SCALAR:
        cnp.PyArray_ScalarAsCtype(value, &single)
        return not isnan(single) and encode_real(single, dtype, element)
    return False
