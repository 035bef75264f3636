# Making NumPy arrays that own the core's blocks, through a NEP 49 memory handler.

from cpython.pycapsule cimport PyCapsule_GetName, PyCapsule_New
from libc.string cimport strcpy


cdef extern from * nogil:
    """
    static _Thread_local struct { int is_set; void *block; } handover;
    """
    # A block that is ready, for the handler to return from this thread's next allocation.
    bint handover_is_set "handover.is_set"
    void *handover_block "handover.block"


cdef inline void *take_handover() noexcept nogil:
    global handover_is_set
    handover_is_set = False
    return handover_block


cdef void *handler_malloc(void *_context, size_t size) noexcept nogil:
    return lib.fastfill_allocate(size, 0)


cdef void *handler_calloc(void *_context, size_t count, size_t size) noexcept:
    if size > 1 and count > PY_SSIZE_T_MAX // size:
        return NULL
    return allocate_filled(count * size, b"", 1, 0, lib.FASTFILL_PAGING_AUTO)


cdef void *handover_malloc(void *context, size_t size) noexcept nogil:
    return take_handover() if handover_is_set else handler_malloc(context, size)


cdef void *handover_calloc(void *context, size_t count, size_t size) noexcept:
    return take_handover() if handover_is_set else handler_calloc(context, count, size)


cdef void *handler_realloc(void *_context, void *block, size_t size) noexcept nogil:
    return lib.fastfill_reallocate(block, size)


cdef void handler_free(void *_context, void *block, size_t _unreliable_size) noexcept nogil:
    lib.fastfill_free(block)


cdef object define_handler(PyDataMem_Handler *handler, Malloc malloc, Calloc calloc):
    strcpy(handler.name, b"fastfill")
    handler.version = 1
    handler.allocator = PyDataMemAllocator(NULL, malloc, calloc, handler_realloc, handler_free)
    capsule = PyCapsule_New(handler, PyCapsule_GetName(<object>PyDataMem_DefaultHandler), NULL)
    Py_INCREF(capsule)  # arrays may outlive this module
    return capsule


cdef PyDataMem_Handler[2] handlers
cdef object HANDLER = define_handler(&handlers[0], handler_malloc, handler_calloc)
cdef object HANDOVER_HANDLER = define_handler(&handlers[1], handover_malloc, handover_calloc)


cdef enum Start:
    AS_IT_IS
    NUMPY_EMPTY  # objects become None
    NUMPY_ZEROS  # objects become 0


cdef cnp.ndarray call_numpy(Request *request, cnp.dtype dtype, Start start):
    """Has NumPy create the array, with its current handler. Only AS_IT_IS takes strides."""
    cdef bint fortran = request.order == F_ORDER
    Py_INCREF(dtype)
    if start == NUMPY_EMPTY:
        return PyArray_Empty(request.ndim, request.dims, dtype, fortran)
    if start == NUMPY_ZEROS:
        return PyArray_Zeros(request.ndim, request.dims, dtype, fortran)
    return PyArray_NewFromDescr(
        &PyArray_Type, dtype, request.ndim, request.dims,
        request.strides if request.order == GIVEN_STRIDES else NULL, NULL, fortran, NULL,
    )


cdef cnp.ndarray adopt_by_handler(void *block, Request *request, cnp.dtype dtype, Start start):
    """The documented route. For a NULL block NumPy raises its MemoryError, with the size."""
    global handover_is_set, handover_block
    try:
        previous = PyDataMem_SetHandler(HANDOVER_HANDLER)
    except BaseException:
        lib.fastfill_free(block)
        raise
    handover_block = block
    handover_is_set = True
    try:
        return call_numpy(request, dtype, start)
    finally:
        if handover_is_set:
            lib.fastfill_free(take_handover())
        PyDataMem_SetHandler(previous)


cdef bint adopts_directly = False
cdef npy_intp[lib.FASTFILL_MAX_DIMS] NO_STRIDES


cdef inline cnp.ndarray adopt(void *block, size_t nbytes, Request *request, cnp.dtype dtype):
    """An array of a plain dtype that owns `block`, which is freed on failure.

    Setting the array's fields takes a quarter of the time of the documented route.
    """
    if unlikely(nbytes == 0):
        request.order = C_ORDER  # NumPy gives every empty array zero strides
    if unlikely(block == NULL) or unlikely(not adopts_directly):
        return adopt_by_handler(block, request, dtype, AS_IT_IS)
    cdef npy_intp *strides = request.strides if request.order == GIVEN_STRIDES else NULL
    cdef int flags = cnp.NPY_ARRAY_F_CONTIGUOUS if request.order == F_ORDER else 0
    Py_INCREF(dtype)
    cdef PyObject *array = new_array_or_null(
        &PyArray_Type, dtype, request.ndim, request.dims, strides if nbytes else NO_STRIDES,
        block, flags | cnp.NPY_ARRAY_WRITEABLE, NULL,
    )
    if unlikely(array == NULL):
        lib.fastfill_free(block)
    else:
        Py_INCREF(HANDLER)
        (<PyArrayObject_fields *>array).mem_handler = <PyObject *>HANDLER
        (<PyArrayObject_fields *>array).flags |= cnp.NPY_ARRAY_OWNDATA
        PyTraceMalloc_Track(TRACE_DOMAIN, <uintptr_t>block, nbytes or 1)
    return as_owned_array(array)


cdef bint handler_field_is_in_place() except -1:
    probe, current = NUMPY_EMPTY_FUNCTION(1), PyDataMem_GetHandler()
    return (
        Py_TYPE(probe).tp_basicsize >= <Py_ssize_t>sizeof(PyArrayObject_fields)
        and (<PyArrayObject_fields *>probe).mem_handler == <PyObject *>current
    )


def allow_direct_adoption(bint allowed):
    """Chooses the route, and returns whether the direct one is in use. Tests run both."""
    global adopts_directly
    adopts_directly = allowed and handler_field_is_in_place()
    return adopts_directly


allow_direct_adoption(True)


def set_handler(capsule=HANDLER):
    """Makes a handler, by default the pool's, current in this context. Returns the one before."""
    return PyDataMem_SetHandler(capsule)
