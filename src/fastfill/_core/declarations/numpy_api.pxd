# The parts of NumPy's C interface that its own declarations leave out.

cimport numpy as cnp
from cpython.object cimport PyObject, PyTypeObject
from libc.stdint cimport uint8_t
from numpy cimport npy_intp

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
    cnp.dtype PyArray_PromoteTypes(cnp.dtype one, cnp.dtype other)
    bint PyArray_CanCastTypeTo(cnp.dtype one, cnp.dtype other, cnp.NPY_CASTING casting)
    PyObject *PyDataType_METADATA(cnp.dtype dtype)
    void PyDimMem_FREE(void *dims)

    ctypedef struct Iterator "NpyIter":
        pass
    enum:
        NPY_ITER_EXTERNAL_LOOP
        NPY_ITER_ZEROSIZE_OK
        NPY_ITER_MULTI_INDEX
        NPY_ITER_DONT_NEGATE_STRIDES
        NPY_ITER_READONLY
        NPY_ITER_NO_BROADCAST
        NPY_ITER_WRITEONLY

    Iterator *NpyIter_MultiNew(int count, void *operands, unsigned int flags, cnp.NPY_ORDER order,
                               cnp.NPY_CASTING casting, void *flags_each, void *dtypes) except NULL
    void *NpyIter_GetIterNext(Iterator *iterator, char **error) except NULL
    char **NpyIter_GetDataPtrArray(Iterator *iterator)
    npy_intp *NpyIter_GetInnerStrideArray(Iterator *iterator)
    npy_intp *NpyIter_GetInnerLoopSizePtr(Iterator *iterator)
    npy_intp NpyIter_GetIterSize(Iterator *iterator)
    int NpyIter_GetNDim(Iterator *iterator)
    int NpyIter_GetShape(Iterator *iterator, npy_intp *shape)
    int NpyIter_CreateCompatibleStrides(Iterator *iterator, npy_intp itemsize, npy_intp *strides)
    int NpyIter_Deallocate(Iterator *iterator) except 0


cdef extern from *:
    """
    /* A timedelta is a NumPy integer, but no index. */
    #define is_integer(value) \\
        (PyLong_CheckExact(value) || (PyArray_IsScalar(value, Integer) && PyIndex_Check(value)))
    #define is_numpy_scalar(value) PyArray_IsScalar(value, Generic)
    #define is_signed_scalar(value) PyArray_IsScalar(value, SignedInteger)
    #define plain_view(array) PyArray_View((PyArrayObject *)(array), NULL, &PyArray_Type)

    /* NumPy calls seconds and 1000 ms equivalent, but promotes them to the second. */
    static inline int have_one_unit(PyArray_Descr *one, PyArray_Descr *other) {
        if (!PyDataType_ISDATETIME(one)) return 1;
        return ((PyArray_DatetimeDTypeMetaData *)PyDataType_C_METADATA(one))->meta.base ==
               ((PyArray_DatetimeDTypeMetaData *)PyDataType_C_METADATA(other))->meta.base;
    }
    """
    bint have_one_unit(cnp.dtype one, cnp.dtype other)
    bint is_integer(object value)
    bint is_numpy_scalar(object value)
    bint is_signed_scalar(object value)
    cnp.ndarray plain_view(object array)

    # Takes over a new reference, or raises the pending exception for NULL.
    cnp.ndarray as_owned_array "(PyObject *)"(PyObject *array)
