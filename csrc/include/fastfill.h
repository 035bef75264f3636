/* fastfill's core: aligned, pooled memory and pattern fills. C11, callable from C++.
 *
 * Every function may be called from any thread at any time, and in a forked child, but not
 * from a signal handler. None aborts, and one that fails changes nothing.
 *
 * The symbols are hidden, so each shared library that compiles the core in has a copy of its
 * own. A block must go back to the copy that made it, and that library must stay loaded. */
#ifndef FASTFILL_H
#define FASTFILL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define FASTFILL_VERSION "0.2.0"

/* Every block has at least this alignment. */
#define FASTFILL_MIN_ALIGN 64
#define FASTFILL_MAX_ALIGN (2 * 1024 * 1024)
#define FASTFILL_MAX_DIMS 64

#if defined(__GNUC__) && !defined(_WIN32)
#define FASTFILL_HIDDEN __attribute__((visibility("hidden")))
#else
#define FASTFILL_HIDDEN
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef enum fastfill_status {
    FASTFILL_OK = 0,
    FASTFILL_INVALID = 1, /* a null pointer, a negative extent, or a size that overflows */
    FASTFILL_OVERLAP = 2  /* an element may lie partly on top of another, or of the mask */
} fastfill_status;

/* When the pages of a new block are paid for. The contents are the same in each case. */
typedef enum fastfill_paging {
    FASTFILL_PAGING_AUTO = 0,  /* large zeros are lazy, other values are written now */
    FASTFILL_PAGING_EAGER = 1, /* every page is resident on return */
    FASTFILL_PAGING_LAZY = 2   /* a small page costs memory only once it is written */
} fastfill_paging;

typedef struct fastfill_stats {
    uint64_t live_bytes;   /* requested and not yet freed */
    uint64_t cached_bytes; /* freed and kept for reuse */
    uint64_t peak_bytes;   /* the highest live_bytes, to within 1 MiB for each other thread */
    uint64_t hits;         /* allocations served from the cache */
    uint64_t misses;       /* allocations served by the system */
} fastfill_stats;

typedef struct fastfill_settings {
    size_t threads;     /* the most that one fill uses, its caller included */
    size_t cache_bytes; /* the most that is kept for reuse */
    bool poison;        /* uninitialised blocks hold 0xFF bytes */
    const char *kernel; /* the instruction set in use; a static string */
} fastfill_settings;

/* Reads the environment and the machine's limits, once. The other functions do this for
 * themselves; call it to learn of a malformed variable, which they ignore. Returns NULL, or a
 * static message that names the variable.
 *
 * It also registers the fork handlers. Call it before you register handlers of your own that
 * use fastfill, or that take a lock under which it is used. */
FASTFILL_HIDDEN const char *fastfill_start(void);

/* The allocating functions return a block that the caller owns, or NULL if memory is short,
 * the size overflows, or `align` is neither 0 nor a power of two up to FASTFILL_MAX_ALIGN.
 * A size of 0 gives a valid block. */
FASTFILL_HIDDEN void *fastfill_allocate(size_t size, size_t align);
FASTFILL_HIDDEN void *fastfill_allocate_zeroed(size_t size, size_t align);

/* A block of `count` copies of `element`. If that is NULL the contents are unspecified. */
FASTFILL_HIDDEN void *fastfill_allocate_filled(size_t count, const void *element,
                                               size_t element_size, size_t align,
                                               fastfill_paging paging);

/* Resizes a block, keeping its alignment and leading contents. Added bytes are unspecified.
 * On failure returns NULL and `block` stays valid. A NULL `block` allocates. */
FASTFILL_HIDDEN void *fastfill_reallocate(void *block, size_t size);

/* Any thread may free any block. NULL is ignored. */
FASTFILL_HIDDEN void fastfill_free(void *block);

/* The size that a live block was asked to have. */
FASTFILL_HIDDEN size_t fastfill_size(const void *block);

/* Writes `count` copies of `element` to any writable memory, aligned or not. `element` must
 * not lie in that memory. The stores are complete and ordered on return. */
FASTFILL_HIDDEN fastfill_status fastfill_fill(void *destination, size_t count, const void *element,
                                              size_t element_size);

/* The same for an n-dimensional view whose element (0, ..., 0) is at `destination`. Strides
 * are in bytes, of any sign. No byte between the elements is written. */
FASTFILL_HIDDEN fastfill_status fastfill_fill_strided(void *destination, int ndim,
                                                      const ptrdiff_t *shape,
                                                      const ptrdiff_t *strides, const void *element,
                                                      size_t element_size);

/* Writes `element` to each of `count` adjacent places whose byte in `mask` is not 0. The other
 * places are not written, not even with their own value, so another thread may own them. Neither
 * `mask` nor `element` may lie in the destination; a mask that does gives FASTFILL_OVERLAP. */
FASTFILL_HIDDEN fastfill_status fastfill_fill_masked(void *destination, size_t count,
                                                     const void *mask, const void *element,
                                                     size_t element_size);

FASTFILL_HIDDEN fastfill_stats fastfill_get_stats(void);

/* Gives all cached memory back, and returns the byte count. Where the system cannot fence other
 * threads, as on macOS, each of those gives up its small blocks at its next free. */
FASTFILL_HIDDEN size_t fastfill_trim(void);

FASTFILL_HIDDEN fastfill_settings fastfill_get_settings(void);

/* Clamped to between 1 and what the CPUs allow. Waits for a shared fill that is under way. */
FASTFILL_HIDDEN void fastfill_set_threads(size_t threads);

/* 0 turns caching off. Lowering the limit empties the cache. */
FASTFILL_HIDDEN void fastfill_set_cache_bytes(size_t cache_bytes);

FASTFILL_HIDDEN void fastfill_set_poison(bool poison);

#ifdef __cplusplus
}
#endif

#endif
