# The pool as memory handlers, which are how NumPy allocates and frees an array's data (NEP 49).
# There is one for each alignment.
# Uses: arrays/filling

cimport libfastfill as lib
cimport numpy_api as npy
from cpython.object cimport PyObject
from cpython.pycapsule cimport PyCapsule_GetName, PyCapsule_GetPointer, PyCapsule_New
from cpython.pyport cimport PY_SSIZE_T_MAX
from cpython.ref cimport Py_INCREF
from libc.string cimport strcpy

cdef enum:
    # As an alignment, this means a multiple of 32 that is not one of 64. TensorFlow and JAX copy
    # such an array, as they do NumPy's large ones, where they would share a better aligned one.
    HALF_LINE = 32
    ALIGNMENTS = 17  # the powers of two from there to FASTFILL_MAX_ALIGN


cdef extern from * nogil:
    """
    static _Thread_local struct { int is_set; void *block; } handover;
    """
    # A block that is ready, for a handover handler to return from this thread's next allocation.
    bint handover_is_set "handover.is_set"
    void *handover_block "handover.block"


cdef inline void *take_handover() noexcept nogil:
    global handover_is_set
    handover_is_set = False
    return handover_block


cdef void *pool_malloc(void *align, size_t size) noexcept nogil:
    return lib.ff_allocate(size, NULL, 1, <size_t>align, lib.FASTFILL_PAGING_AUTO)


cdef void *pool_calloc(void *align, size_t count, size_t size) noexcept:
    if size > 1 and count > PY_SSIZE_T_MAX // size:
        return NULL
    return allocate_filled(count * size, b"", 1, <size_t>align, lib.FASTFILL_PAGING_AUTO)


cdef void *handover_malloc(void *align, size_t size) noexcept nogil:
    return take_handover() if handover_is_set else pool_malloc(align, size)


cdef void *handover_calloc(void *align, size_t count, size_t size) noexcept:
    return take_handover() if handover_is_set else pool_calloc(align, count, size)


cdef void *pool_realloc(void *_align, void *block, size_t size) noexcept nogil:
    return lib.fastfill_reallocate(block, size)


cdef void pool_free(void *_align, void *block, size_t _unreliable_size) noexcept nogil:
    lib.fastfill_free(block)


cdef struct Handlers:
    npy.PyDataMem_Handler tables[ALIGNMENTS]
    PyObject *capsules[ALIGNMENTS]


cdef int define_handlers(Handlers *handlers, npy.Malloc malloc, npy.Calloc calloc) except -1:
    cdef int index
    for index in range(ALIGNMENTS):
        table = &handlers.tables[index]
        strcpy(table.name, b"fastfill")
        table.version = 1
        table.allocator = npy.PyDataMemAllocator(
            <void *>(<size_t>HALF_LINE << index), malloc, calloc, pool_realloc, pool_free
        )
        capsule = PyCapsule_New(table, b"mem_handler", NULL)
        Py_INCREF(capsule)  # arrays may outlive this module
        handlers.capsules[index] = <PyObject *>capsule
    return 0


cdef Handlers POOL_HANDLERS, HANDOVER_HANDLERS
define_handlers(&POOL_HANDLERS, pool_malloc, pool_calloc)
define_handlers(&HANDOVER_HANDLERS, handover_malloc, handover_calloc)


cdef inline PyObject *handler_for(Handlers *handlers, size_t align) noexcept:
    cdef size_t index = 0
    while <size_t>HALF_LINE << index < align:
        index += 1
    return handlers.capsules[index]


# Until a program first enters `allocator()`, creating an array need not look at the context.
cdef bint allocator_was_entered = False


cdef size_t current_align() except? 0:
    """The alignment of this context's handler, or 0 if that is not the pool's."""
    capsule = npy.PyDataMem_GetHandler()
    table = <npy.PyDataMem_Handler *>PyCapsule_GetPointer(capsule, PyCapsule_GetName(capsule))
    return <size_t>table.allocator.ctx if table.allocator.malloc == pool_malloc else 0
