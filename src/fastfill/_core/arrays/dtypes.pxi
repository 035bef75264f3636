# Reading dtypes as NumPy does, and telling which can be filled as plain bytes.

cimport numpy as cnp
cimport numpy_api as npy
from cpython.object cimport PyObject, PyObject_TypeCheck
from cpython.ref cimport Py_DECREF, Py_INCREF
from libc.stdint cimport uint64_t, uintptr_t

from sys import intern

import numpy as np

cdef cnp.dtype BOOL = np.dtype(np.bool_), OBJECT = np.dtype(object)
cdef cnp.dtype INT32 = np.dtype(np.int32), INT64 = np.dtype(np.int64), INTP = np.dtype(np.intp)
cdef cnp.dtype FLOAT32 = np.dtype(np.float32), FLOAT64 = np.dtype(np.float64)
cdef cnp.dtype COMPLEX128 = np.dtype(np.complex128)
cdef cnp.dtype ONE_BYTE = np.dtype("S1"), ONE_CHARACTER = np.dtype("U1")
cdef object numpy_empty = np.empty

cdef enum:
    SPELLING_BITS = 8
    # The numbers without padding, as a bit for each type number, so that one test finds them.
    UNPADDED_NUMBERS = (
        (1 << cnp.NPY_LONGDOUBLE) - 1 | 1 << cnp.NPY_CFLOAT | 1 << cnp.NPY_CDOUBLE
        | 1 << npy.NPY_HALF
    )


cdef struct Spellings:
    # A hash table of dtypes, keyed by the address of a type or of an interned name. Resolving one
    # takes NumPy 10 to 45 ns, and a dict 12. It is filled at import and constant afterwards.
    PyObject *keys[1 << SPELLING_BITS]
    PyObject *dtypes[1 << SPELLING_BITS]


cdef inline size_t slot_of(const Spellings *table, const PyObject *spelling) noexcept:
    cdef size_t slot = (<uint64_t><uintptr_t>spelling * 0x9E3779B97F4A7C15ULL) >> 64 - SPELLING_BITS
    while table.keys[slot] != spelling and table.keys[slot] != NULL:
        slot = (slot + 1) % (1 << SPELLING_BITS)
    return slot


cdef inline PyObject *look_up(const Spellings *table, spelling) noexcept:
    return table.dtypes[slot_of(table, <PyObject *>spelling)]


cdef int learn_spellings(Spellings *table, list spellings, resolve) except -1:
    for spelling in spellings:
        key, dtype = intern(spelling) if type(spelling) is str else spelling, resolve(spelling)
        Py_INCREF((key, dtype))  # kept for ever
        slot = slot_of(table, <PyObject *>key)
        table.keys[slot], table.dtypes[slot] = <PyObject *>key, <PyObject *>dtype
    return 0


cdef list COMMON_SPELLINGS = [None, bool, float, complex, "float"] + [
    spelling
    for dtype in map(np.dtype, "?bBhHiIlLqQefdFD")
    for spelling in (dtype.type, dtype.name, dtype.char, dtype.str[1:])
]
cdef Spellings NUMPY_SPELLINGS
learn_spellings(&NUMPY_SPELLINGS, [*COMMON_SPELLINGS, int, "int", object], np.dtype)


cdef inline bint is_dtype(spelling) noexcept:
    return (<PyObject *>(<PyObject *>spelling).ob_type).ob_type == &npy.PyArrayDTypeMeta_Type


cdef inline PyObject *common_dtype(spelling) noexcept:
    """The dtype if it can be had without NumPy, which might warn about the spelling; else NULL."""
    if spelling is None:
        return <PyObject *>FLOAT64
    return <PyObject *>spelling if is_dtype(spelling) else look_up(&NUMPY_SPELLINGS, spelling)


cdef inline cnp.dtype read_dtype(spelling):
    """The dtype that `numpy.empty` would use."""
    cdef PyObject *dtype = common_dtype(spelling)
    return read_uncommon_dtype(spelling) if dtype == NULL else <cnp.dtype>dtype


cdef cnp.dtype read_uncommon_dtype(spelling):
    if PyObject_TypeCheck(spelling, &npy.PyArrayDTypeMeta_Type):
        return numpy_empty(0, spelling).dtype
    cdef cnp.PyArray_Descr *converted
    npy.PyArray_DescrConverter(spelling, &converted)
    cdef cnp.dtype dtype = <cnp.dtype>converted
    Py_DECREF(dtype)
    return dtype


cdef inline bint is_text(cnp.dtype dtype) noexcept:
    return dtype.type_num == cnp.NPY_STRING or dtype.type_num == cnp.NPY_UNICODE


cdef inline cnp.dtype with_size(cnp.dtype dtype):
    """A string dtype with no length holds one character."""
    if dtype.itemsize or not is_text(dtype):
        return dtype
    return ONE_BYTE if dtype.type_num == cnp.NPY_STRING else ONE_CHARACTER


cdef inline bint is_number(cnp.dtype dtype) noexcept:
    """Whether this is one of NumPy's own numeric or Boolean dtypes."""
    return 0 <= dtype.type_num <= cnp.NPY_CLONGDOUBLE or dtype.type_num == npy.NPY_HALF


cdef inline bint is_native_number(cnp.dtype dtype) noexcept:
    """Whether it also has this machine's byte order, and no padding."""
    cdef unsigned int number = dtype.type_num
    return number < 32 and UNPADDED_NUMBERS >> number & 1 and cnp.PyArray_ISNBO(dtype.byteorder)


cdef inline bint is_plain(cnp.dtype dtype) noexcept:
    """Whether copying an element's bytes copies its value. New-style dtypes may differ."""
    return is_number(dtype) or (
        0 <= dtype.type_num < npy.NPY_VSTRING
        and dtype.itemsize > 0
        and not npy.PyDataType_REFCHK(dtype)
    )


cdef inline bint is_alike(cnp.dtype one, cnp.dtype other) noexcept:
    """Whether they are the same dtype. Equal ones need not be one object, as after pickling."""
    return one is other or (
        one.type_num == other.type_num
        and cnp.PyArray_EquivTypes(one, other)
        and npy.have_one_unit(one, other)
    )
