# Reading shapes and options for the top-level functions.
# Uses: arrays/options, arrays/request

cimport libfastfill as lib
cimport numpy as cnp
from cpython.object cimport PyObject
from numpy cimport npy_intp
from python_api cimport likely, unlikely

from fastfill import _tensors

# The default of a required argument. Cython's own complaint would not name the argument.
cdef object MISSING = _tensors.MISSING
cdef object DEFAULT_ALIGN = 64


cdef inline int read_options(align, lazy, Request *request) except -1:
    start_request(request, 64 if likely(align is DEFAULT_ALIGN) else read_align(align))
    if unlikely(lazy is not None):
        is_lazy = read_flag(lazy, "lazy")
        request.paging = lib.FASTFILL_PAGING_LAZY if is_lazy else lib.FASTFILL_PAGING_EAGER
    return 0


cdef inline int read_shape(shape, Request *request, str name) except -1:
    return 0 if read_plain_shape(shape, request) else read_uncommon_shape(shape, request, name)


cdef int read_uncommon_shape(shape, Request *request, str name) except -1:
    sizes = None
    if type(shape) is range:
        sizes = list(shape) if len(shape) <= lib.FASTFILL_MAX_DIMS else None
    elif cnp.PyArray_CheckExact(shape) and cnp.PyArray_SIZE(shape) <= lib.FASTFILL_MAX_DIMS:
        if cnp.PyArray_ISINTEGER(shape) and cnp.PyArray_NDIM(shape) <= 1:
            sizes = cnp.PyArray_ToList(shape)
    if not read_plain_shape(sizes, request):
        read_plain_shape(_tensors.read_shape(shape, name), request)
    return 0


cdef inline npy_intp read_size(size, str name) except -1:
    cdef npy_intp plain
    if read_plain_size(<PyObject *>size, &plain):
        return plain
    return _tensors.read_size(size, name, size)
