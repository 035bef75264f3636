# cython: language_level=3
"""Loops that call the C API and NumPy's, and the plain store loops that bound any fill."""

cimport fastfill
cimport numpy as cnp
from cpython.object cimport PyObject

from time import perf_counter, process_time

import numpy as np


cdef extern from "fastfill_api.h":
    PyObject *FastFill_Type(int type_number)
    object FastFill_Zeros(int ndim, const Py_ssize_t *dims, PyObject *dtype)
    object FastFill_Ones(int ndim, const Py_ssize_t *dims, PyObject *dtype)


cdef extern from "store_loops.h":
    ctypedef void (*store_loop)(char *at, size_t size) noexcept nogil
    enum: LOOP_COUNT
    const store_loop loops[]
    double bandwidth(store_loop loop, char *memory, size_t size, int threads, bint meet)


cnp.import_array()
fastfill.import_fastfill()

cdef object float32 = np.float32


cdef class Shape:
    cdef int ndim
    cdef Py_ssize_t[2] dims

    def __init__(self, *dims):
        self.ndim = len(dims)
        for axis, size in enumerate(dims):
            self.dims[axis] = size


def ours_c_zeros(Shape shape, int calls):
    for _ in range(calls):
        FastFill_Zeros(shape.ndim, shape.dims, FastFill_Type(cnp.NPY_FLOAT32))


def numpy_c_zeros(Shape shape, int calls):
    for _ in range(calls):
        cnp.PyArray_ZEROS(shape.ndim, <cnp.npy_intp *>shape.dims, cnp.NPY_FLOAT32, 0)


def ours_c_ones(Shape shape, int calls):
    for _ in range(calls):
        FastFill_Ones(shape.ndim, shape.dims, FastFill_Type(cnp.NPY_FLOAT32))


def numpy_c_ones(Shape shape, int calls):
    for _ in range(calls):
        array = cnp.PyArray_SimpleNew(shape.ndim, <cnp.npy_intp *>shape.dims, cnp.NPY_FLOAT32)
        cnp.PyArray_FillWithScalar(array, 1.0)
        del array


def ours_cython_zeros(Shape shape, int calls):
    for _ in range(calls):
        fastfill.zeros_2d(shape.dims[0], shape.dims[1], float32)


def numpy_cython_zeros(Shape shape, int calls):
    for _ in range(calls):
        np.zeros((shape.dims[0], shape.dims[1]), dtype=float32)


def ours_cython_ones(Shape shape, int calls):
    for _ in range(calls):
        fastfill.ones(shape.ndim, shape.dims, float32)


def numpy_cython_ones(Shape shape, int calls):
    for _ in range(calls):
        np.ones((shape.dims[0], shape.dims[1]), dtype=float32)


cdef void fill_with_ones(char *at, size_t size) noexcept nogil:
    cdef float one = 1
    fastfill.fill(at, size // sizeof(one), &one, sizeof(one))


def bandwidths(size_t size):
    """Bytes per second of the core's fill, of each plain loop, and of each with threads that meet
    at every fill. All use the same memory, and as many threads as the core kept busy."""
    cdef char *memory = <char *>fastfill.allocate(size, 0)
    if memory == NULL:
        raise MemoryError
    bandwidth(fill_with_ones, memory, size, 1, False)  # the loops too find the caches warm
    wall, cpu = perf_counter(), process_time()
    ours = bandwidth(fill_with_ones, memory, size, 1, False)
    # A thread counts if it worked a fifth of the time.
    threads = max(1, int((process_time() - cpu) / (perf_counter() - wall) + 0.8))
    free, meeting = [
        [bandwidth(loops[kind], memory, size, threads, meet) for kind in range(LOOP_COUNT)]
        for meet in (False, True)
    ]
    fastfill.free(memory)
    return ours, free, meeting
