# Reading dtypes as NumPy does, and telling which can be filled as plain bytes.

from cpython.object cimport PyObject_TypeCheck
from cpython.ref cimport Py_DECREF

cdef cnp.dtype BOOL = np.dtype(np.bool_), OBJECT = np.dtype(object)
cdef cnp.dtype INT32 = np.dtype(np.int32), INT64 = np.dtype(np.int64), INTP = np.dtype(np.intp)
cdef cnp.dtype FLOAT32 = np.dtype(np.float32), FLOAT64 = np.dtype(np.float64)
cdef cnp.dtype COMPLEX128 = np.dtype(np.complex128)

cdef enum:
    SPELLING_BITS = 8


cdef struct Spellings:
    # Dtypes by the identity of a type or an interned name. Resolving one takes NumPy 10 to 45 ns,
    # and a dict 12. Filled at import and constant afterwards.
    PyObject *keys[1 << SPELLING_BITS]
    PyObject *dtypes[1 << SPELLING_BITS]


cdef inline size_t slot_of(const Spellings *table, const PyObject *spelling) noexcept:
    cdef size_t slot = (<uint64_t><uintptr_t>spelling * 0x9E3779B97F4A7C15ULL) >> 64 - SPELLING_BITS
    while table.keys[slot] != spelling and table.keys[slot] != NULL:
        slot = (slot + 1) % (1 << SPELLING_BITS)
    return slot


cdef inline PyObject *look_up(const Spellings *table, const PyObject *spelling) noexcept:
    return table.dtypes[slot_of(table, spelling)]


cdef int learn_spellings(Spellings *table, list spellings, resolve) except -1:
    for spelling in spellings:
        entry = (intern(spelling) if type(spelling) is str else spelling, resolve(spelling))
        Py_INCREF(entry)  # kept for ever
        slot = slot_of(table, PyTuple_GET_ITEM(entry, 0))
        table.keys[slot] = PyTuple_GET_ITEM(entry, 0)
        table.dtypes[slot] = PyTuple_GET_ITEM(entry, 1)
    return 0


cdef list COMMON_SPELLINGS = [bool, float, complex, "float"] + [
    spelling
    for dtype in map(np.dtype, "?bBhHiIlLqQefdFD")
    for spelling in (dtype.type, dtype.name, dtype.char, dtype.str[1:])
]
cdef Spellings NUMPY_SPELLINGS
learn_spellings(&NUMPY_SPELLINGS, [*COMMON_SPELLINGS, int, "int", object], np.dtype)


cdef inline bint is_dtype(PyObject *spelling) noexcept:
    return (<PyObject *>spelling.ob_type).ob_type == &PyArrayDTypeMeta_Type


cdef inline cnp.dtype read_dtype(PyObject *spelling):
    """The dtype that `numpy.empty` would use."""
    if not is_given(spelling):
        return FLOAT64
    cdef PyObject *dtype = spelling if is_dtype(spelling) else look_up(&NUMPY_SPELLINGS, spelling)
    return read_uncommon_dtype(<object>spelling) if dtype == NULL else <cnp.dtype>dtype


cdef cnp.dtype read_uncommon_dtype(spelling):
    if PyObject_TypeCheck(spelling, &PyArrayDTypeMeta_Type):
        return NUMPY_EMPTY_FUNCTION(0, spelling).dtype
    cdef cnp.PyArray_Descr *converted
    PyArray_DescrConverter(spelling, &converted)
    cdef cnp.dtype dtype = <cnp.dtype>converted
    Py_DECREF(dtype)
    return dtype


cdef inline bint is_number(cnp.dtype dtype) noexcept:
    """Whether this is one of NumPy's own numeric or Boolean dtypes."""
    return 0 <= dtype.type_num <= cnp.NPY_CLONGDOUBLE or dtype.type_num == NPY_HALF


cdef inline bint holds_references(cnp.dtype dtype) noexcept:
    return PyDataType_REFCHK(dtype)


cdef inline bint is_plain(cnp.dtype dtype) noexcept:
    """Whether copying an element's bytes copies its value. New-style dtypes may differ."""
    return is_number(dtype) or (
        0 <= dtype.type_num < NPY_VSTRING and dtype.itemsize > 0 and not holds_references(dtype)
    )
