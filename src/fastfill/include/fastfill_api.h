/* fastfill for C and C++ extensions of Python, with nothing to link.
 *
 * Call FastFill_Import() once, in your module's init function. After that every file of the
 * extension that includes this header may call the functions below. All extensions in the
 * process share one pool and one set of threads with fastfill itself.
 *
 * Use the FastFill_ names only. The fastfill_ functions of fastfill.h belong to a core that is
 * compiled in, which has a pool of its own. */
#ifndef FASTFILL_API_H
#define FASTFILL_API_H

#include <Python.h>

#include "fastfill.h"

/* Within a major version the table only grows at its end, and each addition raises the minor
 * version. An extension runs on the same major version with the same or a higher minor one. */
#define FASTFILL_API_MAJOR 1
#define FASTFILL_API_MINOR 1
#define FASTFILL_API_CAPSULE "fastfill._C_API"
#define FASTFILL_API_TYPES 24 /* NumPy's built-in type numbers are below this */

#ifdef __cplusplus
extern "C" {
#endif

typedef struct FastFill_Table {
    uint32_t major, minor;

    /* Version 1.0 */
    PyObject *types[FASTFILL_API_TYPES]; /* by type number, or NULL */
    PyObject *(*refuse_type)(int);
    PyObject *(*empty)(int, const Py_ssize_t *, PyObject *);
    PyObject *(*zeros)(int, const Py_ssize_t *, PyObject *);
    PyObject *(*ones)(int, const Py_ssize_t *, PyObject *);
    PyObject *(*full)(int, const Py_ssize_t *, PyObject *, PyObject *);
    PyObject *(*zeros_like)(PyObject *);
    int (*fill_into)(PyObject *, PyObject *);
    PyObject *(*wrap)(void *, int, const Py_ssize_t *, PyObject *);
    void *(*allocate)(size_t, size_t);
    void *(*allocate_zeroed)(size_t, size_t);
    void *(*reallocate)(void *, size_t);
    void (*free)(void *);
    fastfill_status (*fill)(void *, size_t, const void *, size_t);
    fastfill_status (*fill_strided)(void *, int, const ptrdiff_t *, const ptrdiff_t *, const void *,
                                    size_t);

    /* Version 1.1 */
    fastfill_status (*fill_masked)(void *, size_t, const void *, const void *, size_t);
} FastFill_Table;

/* The linker merges the definitions in an extension's files, and exports none of them. */
#ifdef _WIN32
__declspec(selectany) const FastFill_Table *FastFill_table = NULL;
#else
__attribute__((weak)) FASTFILL_HIDDEN const FastFill_Table *FastFill_table = NULL;
#endif

/* Needs the GIL. Returns 0, or -1 with an exception set: ImportError if fastfill is missing or
 * its table does not suit this header. */
static inline int FastFill_Import(void) {
    const FastFill_Table *table = (const FastFill_Table *)PyCapsule_Import(FASTFILL_API_CAPSULE, 0);
    if (!table) return -1;
    if (table->major != FASTFILL_API_MAJOR || (int)table->minor < FASTFILL_API_MINOR) {
        PyErr_Format(PyExc_ImportError,
                     "this extension was built for fastfill's C API %d.%d, but the installed "
                     "fastfill has %d.%d",
                     FASTFILL_API_MAJOR, FASTFILL_API_MINOR, (int)table->major, (int)table->minor);
        return -1;
    }
    FastFill_table = table;
    return 0;
}

/* With the GIL (in a free-threaded build, an attached thread state)
 *
 * Long fills release the GIL while they run. Object arguments are borrowed. An array is returned
 * as a new reference: an exact, writable ndarray that owns its data, which is 64-byte aligned
 * unless the elements hold references or have no bytes. On failure the result is NULL, with the
 * exception that fastfill.numpy would raise. A NULL argument passes its exception on, so calls can
 * be nested. `dtype` is anything that numpy.dtype accepts. */

/* A borrowed reference, valid for ever, to the dtype with a numeric, Boolean or object type
 * number such as NPY_FLOAT32. */
static inline PyObject *FastFill_Type(int type_number) {
    PyObject *dtype =
        (unsigned)type_number < FASTFILL_API_TYPES ? FastFill_table->types[type_number] : NULL;
    return dtype ? dtype : FastFill_table->refuse_type(type_number);
}

/* C-ordered arrays. */
static inline PyObject *FastFill_Empty(int ndim, const Py_ssize_t *dims, PyObject *dtype) {
    return FastFill_table->empty(ndim, dims, dtype);
}

static inline PyObject *FastFill_Zeros(int ndim, const Py_ssize_t *dims, PyObject *dtype) {
    return FastFill_table->zeros(ndim, dims, dtype);
}

static inline PyObject *FastFill_Ones(int ndim, const Py_ssize_t *dims, PyObject *dtype) {
    return FastFill_table->ones(ndim, dims, dtype);
}

/* `value` is cast and broadcast as in numpy.full. */
static inline PyObject *FastFill_Full(int ndim, const Py_ssize_t *dims, PyObject *dtype,
                                      PyObject *value) {
    return FastFill_table->full(ndim, dims, dtype, value);
}

/* As numpy.zeros_like with subok=False: the order of the prototype's axes is kept. */
static inline PyObject *FastFill_ZerosLike(PyObject *prototype) {
    return FastFill_table->zeros_like(prototype);
}

/* As fastfill.fill_into. Returns 0, or -1 with an exception set and `out` unchanged. */
static inline int FastFill_FillInto(PyObject *out, PyObject *value) {
    return FastFill_table->fill_into(out, value);
}

/* A C-ordered array that owns `block`, which came from one of the functions below. The block is
 * always taken: on failure it is freed. It must be large enough (ValueError), and the dtype must
 * hold no references (TypeError). A NULL block gives a MemoryError. */
static inline PyObject *FastFill_Wrap(void *block, int ndim, const Py_ssize_t *dims,
                                      PyObject *dtype) {
    return FastFill_table->wrap(block, ndim, dims, dtype);
}

/* With or without the GIL, on any thread
 *
 * These never touch Python's state and set no exception. Each behaves as its namesake in
 * fastfill.h: a block belongs to the caller until it is freed or wrapped, on any thread; NULL
 * means that memory is short or `align` is invalid, and leaves a block being resized intact. An
 * `align` of 0 means 64. */

static inline void *FastFill_Allocate(size_t size, size_t align) {
    return FastFill_table->allocate(size, align);
}

static inline void *FastFill_AllocateZeroed(size_t size, size_t align) {
    return FastFill_table->allocate_zeroed(size, align);
}

static inline void *FastFill_Reallocate(void *block, size_t size) {
    return FastFill_table->reallocate(block, size);
}

static inline void FastFill_Free(void *block) { (FastFill_table->free)(block); }

/* The destination is any writable memory. They return FASTFILL_OK, which is 0, or write nothing. */
static inline fastfill_status FastFill_Fill(void *destination, size_t count, const void *element,
                                            size_t element_size) {
    return FastFill_table->fill(destination, count, element, element_size);
}

static inline fastfill_status FastFill_FillStrided(void *destination, int ndim,
                                                   const ptrdiff_t *shape, const ptrdiff_t *strides,
                                                   const void *element, size_t element_size) {
    return FastFill_table->fill_strided(destination, ndim, shape, strides, element, element_size);
}

static inline fastfill_status FastFill_FillMasked(void *destination, size_t count, const void *mask,
                                                  const void *element, size_t element_size) {
    return FastFill_table->fill_masked(destination, count, mask, element, element_size);
}

#ifdef __cplusplus
}
#endif

#endif
