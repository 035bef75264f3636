# cython: language_level=3
"""Loops that call the C API and NumPy's, and the plain store loops that bound any fill."""

cimport fastfill
cimport numpy as cnp
from cpython.object cimport PyObject

import numpy as np


cdef extern from "fastfill_api.h":
    PyObject *FastFill_Type(int type_number)
    object FastFill_Zeros(int ndim, const Py_ssize_t *dims, PyObject *dtype)
    object FastFill_Ones(int ndim, const Py_ssize_t *dims, PyObject *dtype)


cdef extern from "store_loops.h":
    double best_store_bandwidth(size_t size, int threads)


cnp.import_array()
fastfill.import_fastfill()

cdef object float32 = np.float32


def ours_c_zeros(Py_ssize_t size=12, int calls=1000):
    for _ in range(calls):
        FastFill_Zeros(1, &size, FastFill_Type(cnp.NPY_FLOAT32))


def numpy_c_zeros(cnp.npy_intp size=12, int calls=1000):
    for _ in range(calls):
        cnp.PyArray_ZEROS(1, &size, cnp.NPY_FLOAT32, 0)


def ours_c_ones(Py_ssize_t size=12, int calls=1000):
    for _ in range(calls):
        FastFill_Ones(1, &size, FastFill_Type(cnp.NPY_FLOAT32))


def numpy_c_ones(cnp.npy_intp size=12, int calls=1000):
    for _ in range(calls):
        cnp.PyArray_FillWithScalar(cnp.PyArray_SimpleNew(1, &size, cnp.NPY_FLOAT32), 1.0)


def ours_cython_zeros(Py_ssize_t rows=3, Py_ssize_t columns=4):
    for _ in range(1000):
        fastfill.zeros_2d(rows, columns, float32)


def numpy_cython_zeros(Py_ssize_t rows=3, Py_ssize_t columns=4):
    for _ in range(1000):
        np.zeros((rows, columns), dtype=float32)


def ours_cython_ones(Py_ssize_t rows=3, Py_ssize_t columns=4):
    for _ in range(1000):
        fastfill.ones(2, [rows, columns], float32)


def numpy_cython_ones(Py_ssize_t rows=3, Py_ssize_t columns=4):
    for _ in range(1000):
        np.ones((rows, columns), dtype=float32)


def store_limit(size_t size, int threads):
    """Bytes per second."""
    return best_store_bandwidth(size, threads)
