# cython: language_level=3
"""Exposes each function of the table, and of the .pxd, to the tests."""

cimport fastfill
from cpython.object cimport PyObject
from libc.stdint cimport uintptr_t


cdef extern from "fastfill_api.h":
    PyObject *FastFill_Type(int type_number)
    object zeros_of "FastFill_Zeros"(int ndim, const Py_ssize_t *dims, PyObject *dtype)


cdef extern from *:
    """
    #if FASTFILL_API_MINOR >= 1
    #define fill_masked_or_skip(...) FastFill_FillMasked(__VA_ARGS__, sizeof(double))
    #else
    #define fill_masked_or_skip(to, count, mask, value) -1
    #endif
    """
    int fill_masked_or_skip(double *to, size_t count, const void *mask, double *value)


fastfill.import_fastfill()


def create(Py_ssize_t rows, Py_ssize_t columns, dtype, value):
    cdef Py_ssize_t[2] dims = [rows, columns]
    return (
        fastfill.empty(2, dims, dtype), fastfill.zeros(2, dims, dtype),
        fastfill.ones(2, dims, dtype), fastfill.full(2, dims, dtype, value),
    )


def zeros_by_number(int ndim, int type_number):
    cdef Py_ssize_t[2] dims = [2, 3]
    return zeros_of(ndim, dims, FastFill_Type(type_number))


def zeros_like(prototype):
    return fastfill.zeros_like(prototype)


def fill_into(out, value):
    fastfill.fill_into(out, value)


def wrap(size_t nbytes, Py_ssize_t size, dtype):
    cdef void *block
    cdef short value = 7
    with nogil:
        block = fastfill.reallocate(fastfill.allocate_zeroed(2, 4096), nbytes)
        fastfill.fill(block, nbytes // 2, &value, 2)
    return fastfill.wrap(block, 1, &size, dtype)


def fill_masked(double[::1] values, const unsigned char[::1] mask, double value):
    return fill_masked_or_skip(&values[0], len(values), &mask[0], &value)


def allocate_and_free(size_t size, size_t align):
    cdef void *block = fastfill.allocate(size, align)
    fastfill.free(block)
    return <uintptr_t>block


def fill_views():
    line, plane = fastfill.zeros_1d(4, "u1"), fastfill.zeros_2d(2, 2, "f4")
    box = fastfill.zeros_3d(2, 2, 2, complex)
    cdef unsigned char[:] line_view = line
    cdef float[:, :] plane_view = plane
    cdef double complex[:, :, :] box_view = box
    with nogil:
        fastfill.fill_1d(line_view[::-2], <unsigned char>3)
        fastfill.fill_2d(plane_view[:, 1:], <float>0.5)
        fastfill.fill_3d(box_view[1:], <double complex>2j)
    return line, plane, box


def fill_contiguous(short[::1] line, double[:, ::1] rows, long long[::1, :] columns,
                    float[:, :, ::1] box, int[::1, :, :] fortran_box):
    with nogil:
        fastfill.fill_1d(line, <short>1)
        fastfill.fill_2d(rows, 2.0)
        fastfill.fill_2d(columns, <long long>3)
        fastfill.fill_3d(box, <float>4)
        fastfill.fill_3d(fortran_box, <int>5)
