# Running a C loop over arrays of any layout, which NumPy's iterator broadcasts and merges.
# Uses: arrays/filling

cimport numpy as cnp
cimport numpy_api as npy
from cpython.tuple cimport PyTuple_GET_ITEM
from numpy cimport npy_intp

# Handles `count` evenly spaced elements of each array.
ctypedef void (*InnerLoop)(char **data, const npy_intp *strides, npy_intp count,
                           const void *context) noexcept nogil
ctypedef int (*Advance)(npy.Iterator *) noexcept nogil

cdef enum:
    MAX_OPERANDS = 4


cdef int walk(tuple arrays, tuple dtypes, InnerLoop loop, const void *context) except -1:
    """The first array is written, and the others must broadcast to it. If one does not, or another
    thread has changed its dtype, nothing is written."""
    cdef void *operands[MAX_OPERANDS]
    cdef void *expected[MAX_OPERANDS]
    cdef cnp.npy_uint32[MAX_OPERANDS] flags
    for index in range(len(arrays)):
        operands[index] = PyTuple_GET_ITEM(arrays, index)
        expected[index] = PyTuple_GET_ITEM(dtypes, index)
        flags[index] = npy.NPY_ITER_READONLY
    flags[0] = npy.NPY_ITER_WRITEONLY | npy.NPY_ITER_NO_BROADCAST
    cdef npy.Iterator *iterator = npy.NpyIter_MultiNew(
        <int>len(arrays), <void *>operands,
        npy.NPY_ITER_EXTERNAL_LOOP | npy.NPY_ITER_ZEROSIZE_OK, cnp.NPY_KEEPORDER,
        cnp.NPY_NO_CASTING, flags, <void *>expected,
    )
    cdef size_t nbytes = npy.NpyIter_GetIterSize(iterator) * (<cnp.dtype>dtypes[0]).itemsize
    cdef char **data = npy.NpyIter_GetDataPtrArray(iterator)
    cdef npy_intp *strides = npy.NpyIter_GetInnerStrideArray(iterator)
    cdef npy_intp *count = npy.NpyIter_GetInnerLoopSizePtr(iterator)
    cdef Advance advance = <Advance>npy.NpyIter_GetIterNext(iterator, NULL)
    cdef void *thread = release_gil_for(nbytes)
    while nbytes:
        loop(data, strides, count[0], context)
        if not advance(iterator):
            break
    regain_gil(thread)
    return npy.NpyIter_Deallocate(iterator)
