# The parts of the C interfaces of NumPy and CPython that their own declarations leave out.

from cpython.object cimport Py_TYPE, PyObject, PyTypeObject
from libc.stdint cimport uint8_t, uint64_t, uintptr_t

ctypedef void *(*Malloc)(void *, size_t) noexcept nogil
ctypedef void *(*Calloc)(void *, size_t, size_t) noexcept  # NumPy calls it with the GIL


cdef extern from "numpy/arrayobject.h":
    ctypedef struct PyDataMemAllocator:
        void *ctx
        Malloc malloc
        Calloc calloc
        void *(*realloc)(void *, void *, size_t) noexcept nogil
        void (*free)(void *, void *, size_t) noexcept nogil

    ctypedef struct PyDataMem_Handler:
        char name[127]
        uint8_t version
        PyDataMemAllocator allocator

    ctypedef struct PyArrayObject_fields:
        int flags
        PyObject *mem_handler

    PyObject *PyDataMem_DefaultHandler
    PyTypeObject PyArray_Type, PyArrayDTypeMeta_Type
    enum:
        NPY_HALF
        NPY_USERDEF
        NPY_VSTRING
        NPY_NEEDS_INIT

    object PyDataMem_GetHandler()
    object PyDataMem_SetHandler(object handler)
    bint PyDataType_REFCHK(cnp.dtype dtype)
    bint PyDataType_FLAGCHK(cnp.dtype dtype, int flags)

    # These four steal the reference to the dtype.
    PyObject *new_array_or_null "PyArray_NewFromDescr"(
        PyTypeObject *type, cnp.dtype dtype, int ndim, npy_intp *dims, npy_intp *strides,
        void *data, int flags, PyObject *parent)
    object PyArray_NewFromDescr(PyTypeObject *type, cnp.dtype dtype, int ndim, npy_intp *dims,
                                npy_intp *strides, void *data, int flags, PyObject *parent)
    object PyArray_Empty(int ndim, npy_intp *dims, cnp.dtype dtype, int fortran)
    object PyArray_Zeros(int ndim, npy_intp *dims, cnp.dtype dtype, int fortran)

    int PyArray_DescrConverter(object spelling, cnp.PyArray_Descr **dtype) except 0
    int PyArray_IntpConverter(object shape, cnp.PyArray_Dims *dims) except 0
    int PyArray_OrderConverter(object order, cnp.NPY_ORDER *result) except 0
    int PyArray_FailUnlessWriteable(cnp.ndarray array, const char *name) except -1
    int PyArray_CopyInto(cnp.ndarray destination, cnp.ndarray source) except -1
    void PyDimMem_FREE(void *dims)


cdef extern from *:
    """
    /* A timedelta is a NumPy integer, but no index. */
    #define is_integer(value) \\
        (PyLong_CheckExact(value) || (PyArray_IsScalar(value, Integer) && PyIndex_Check(value)))
    #define subarray_base(dtype) Py_NewRef((PyObject *)PyDataType_SUBARRAY(dtype)->base)
    #define field_names(record) Py_XNewRef(PyDataType_NAMES(record))
    #define is_numpy_scalar(value) PyArray_IsScalar(value, Generic)

    /* Reads a one-digit int in line: the call is a twentieth of a tiny creation. */
    static inline long long read_long_long(PyObject *value, int *overflow) {
        *overflow = 0;
    #if PY_VERSION_HEX >= 0x030C0000
        if (PyLong_CheckExact(value) && PyUnstable_Long_IsCompact((PyLongObject *)value))
            return PyUnstable_Long_CompactValue((PyLongObject *)value);
    #else
        if (PyLong_CheckExact(value) && Py_SIZE(value) == 1)
            return ((PyLongObject *)value)->ob_digit[0];
    #endif
        return PyLong_AsLongLongAndOverflow(value, overflow);
    }
    """
    bint is_integer(PyObject *value)
    cnp.dtype subarray_base(cnp.dtype dtype)
    tuple field_names(cnp.dtype record)
    bint is_numpy_scalar(object value)
    long long read_long_long(PyObject *value, int *overflow) except? -1

    # Takes over a new reference, or raises the pending exception for NULL.
    cnp.ndarray as_owned_array "(PyObject *)"(PyObject *array)

    # Cython's own macros. Left to itself, GCC lays a tiny call out as the rare path.
    bint likely(bint condition) noexcept nogil
    bint unlikely(bint condition) noexcept nogil

    int PyTraceMalloc_Track(unsigned int domain, uintptr_t address, size_t size)
    int PyTraceMalloc_Untrack(unsigned int domain, uintptr_t address)


cdef unsigned int TRACE_DOMAIN = np.lib.tracemalloc_domain

cdef object numpy_copyto = np.copyto, NUMPY_EMPTY_FUNCTION = np.empty
cdef object ndarray_function = np.ndarray.__array_function__


cdef inline bint overrides_numpy(value) except -1:
    """Whether NumPy would hand a call that involves `value` to its `__array_function__`."""
    return not cnp.PyArray_CheckExact(value) and (
        getattr(type(value), "__array_function__", ndarray_function) is not ndarray_function
    )
