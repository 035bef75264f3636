# Reading dtypes as NumPy does, and telling which can be filled as plain bytes.

from cpython.object cimport PyObject_TypeCheck
from cpython.ref cimport Py_DECREF

cdef cnp.dtype BOOL = np.dtype(np.bool_), OBJECT = np.dtype(object)
cdef cnp.dtype INT32 = np.dtype(np.int32), INT64 = np.dtype(np.int64), INTP = np.dtype(np.intp)
cdef cnp.dtype FLOAT32 = np.dtype(np.float32), FLOAT64 = np.dtype(np.float64)
cdef cnp.dtype COMPLEX128 = np.dtype(np.complex128)

# A lookup takes a third of the time that NumPy needs to resolve these.
cdef dict COMMON_DTYPES = {
    spelling: dtype
    for dtype in map(np.dtype, "?bBhHiIlLqQefdFD")
    for spelling in (dtype.type, dtype.char)
}
COMMON_DTYPES.update({
    spelling: np.dtype(spelling)
    for dtype in list(COMMON_DTYPES.values())
    for spelling in (dtype.name, dtype.str, dtype.str[1:], bool, int, float, complex, "int", "float")
})


cdef inline bint is_dtype(spelling) noexcept:
    return type(type(spelling)) is <type>&PyArrayDTypeMeta_Type


cdef inline bint is_name_or_type(spelling) noexcept:
    return type(spelling) is type or type(spelling) is str


cdef inline cnp.dtype read_dtype(spelling):
    """The dtype that `numpy.empty` would use."""
    if spelling is None:
        return FLOAT64
    if is_dtype(spelling):
        return <cnp.dtype>spelling
    if is_name_or_type(spelling):
        known = COMMON_DTYPES.get(spelling)
        if known is not None:
            return <cnp.dtype>known
    return read_uncommon_dtype(spelling)


cdef cnp.dtype read_uncommon_dtype(spelling):
    if PyObject_TypeCheck(spelling, &PyArrayDTypeMeta_Type):
        return numpy_empty(0, spelling).dtype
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
    """Whether copying an element's bytes copies its value. New-style dtypes promise no such thing."""
    return is_number(dtype) or (
        0 <= dtype.type_num < NPY_VSTRING and dtype.itemsize > 0 and not holds_references(dtype)
    )
