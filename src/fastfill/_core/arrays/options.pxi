# Reading the integers and flags that calls take as options.

cimport libfastfill as lib
from cpython.number cimport PyNumber_Index
from cpython.pyport cimport PY_SSIZE_T_MAX

import numpy as np


cdef object read_integer(value, str name):
    if type(value) is bool or type(value) is np.bool_:
        raise TypeError(f"{name} must be an integer, not {value!r}")
    try:
        return PyNumber_Index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {value!r}") from None


cdef Py_ssize_t read_count(value, str name, Py_ssize_t least=0) except -1:
    number = value if type(value) is int else read_integer(value, name)
    if number < least:
        raise ValueError(f"{name} must be at least {least}, not {number}")
    if number > PY_SSIZE_T_MAX:
        raise ValueError(f"{name} is too big: {number}")
    return number


cdef bint read_flag(value, str name) except -1:
    if value is not True and value is not False and type(value) is not np.bool_:
        raise TypeError(f"{name} must be True, False or None, not {value!r}")
    return value


cpdef size_t read_align(align) except 0:
    number = align if type(align) is int else read_integer(align, "align")
    if not 1 <= number <= lib.FASTFILL_MAX_ALIGN or number & (number - 1):
        raise ValueError(
            f"align must be a power of two up to {lib.FASTFILL_MAX_ALIGN}, not {number}"
        )
    return max(number, lib.FASTFILL_MIN_ALIGN)
