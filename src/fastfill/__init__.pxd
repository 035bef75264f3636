# fastfill for Cython: `cimport fastfill`, then call `fastfill.import_fastfill()` once at module
# level. fastfill_api.h states each function's contract.

from libc.stddef cimport ptrdiff_t


cdef extern from "fastfill_api.h":
    int import_fastfill "FastFill_Import"() except -1

    object empty "FastFill_Empty"(int ndim, const Py_ssize_t *dims, object dtype)
    object zeros "FastFill_Zeros"(int ndim, const Py_ssize_t *dims, object dtype)
    object ones "FastFill_Ones"(int ndim, const Py_ssize_t *dims, object dtype)
    object full "FastFill_Full"(int ndim, const Py_ssize_t *dims, object dtype, object value)
    object zeros_like "FastFill_ZerosLike"(object prototype)
    int fill_into "FastFill_FillInto"(object out, object value) except -1
    object wrap "FastFill_Wrap"(void *block, int ndim, const Py_ssize_t *dims, object dtype)


cdef extern from "fastfill_api.h" nogil:
    ctypedef enum status "fastfill_status":
        OK "FASTFILL_OK"
        INVALID "FASTFILL_INVALID"
        OVERLAP "FASTFILL_OVERLAP"

    void *allocate "FastFill_Allocate"(size_t size, size_t align)
    void *allocate_zeroed "FastFill_AllocateZeroed"(size_t size, size_t align)
    void *reallocate "FastFill_Reallocate"(void *block, size_t size)
    void free "FastFill_Free"(void *block)
    status fill "FastFill_Fill"(
        void *destination, size_t count, const void *element, size_t element_size)
    status fill_strided "FastFill_FillStrided"(
        void *destination, int ndim, const ptrdiff_t *shape, const ptrdiff_t *strides,
        const void *element, size_t element_size)
    status fill_masked "FastFill_FillMasked"(
        void *destination, size_t count, const void *mask, const void *element, size_t element_size)


# Conveniences for memoryview users. An array converts on assignment:
#     cdef double[:, ::1] grid = fastfill.zeros_2d(rows, columns, float)

cdef inline object zeros_1d(Py_ssize_t size, object dtype):
    return zeros(1, &size, dtype)


cdef inline object zeros_2d(Py_ssize_t rows, Py_ssize_t columns, object dtype):
    cdef Py_ssize_t[2] dims = [rows, columns]
    return zeros(2, dims, dtype)


cdef inline object zeros_3d(Py_ssize_t planes, Py_ssize_t rows, Py_ssize_t columns, object dtype):
    cdef Py_ssize_t[3] dims = [planes, rows, columns]
    return zeros(3, dims, dtype)


ctypedef fused number:
    signed char
    unsigned char
    short
    unsigned short
    int
    unsigned int
    long
    unsigned long
    long long
    unsigned long long
    float
    double
    float complex
    double complex


ctypedef fused line:
    number[:]
    number[::1]

ctypedef fused plane:
    number[:, :]
    number[:, ::1]
    number[::1, :]

ctypedef fused box:
    number[:, :, :]
    number[:, :, ::1]
    number[::1, :, :]


# These fill a strided, C-contiguous or Fortran-contiguous view, without the GIL.

cdef extern from * nogil:
    """
    #define FastFill_FillView(view, ndim, value) FastFill_FillStrided( \\
        (view).data, ndim, (const ptrdiff_t *)(view).shape, (const ptrdiff_t *)(view).strides, \\
        value, sizeof *(value))
    """
    status _fill_view "FastFill_FillView"(...)


cdef inline status fill_1d(line view, number value) noexcept nogil:
    return _fill_view(view, 1, &value)


cdef inline status fill_2d(plane view, number value) noexcept nogil:
    return _fill_view(view, 2, &value)


cdef inline status fill_3d(box view, number value) noexcept nogil:
    return _fill_view(view, 3, &value)
