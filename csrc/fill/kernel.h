/* The store loops of one instruction set, and the choice between the sets. */
#ifndef FF_KERNEL_H
#define FF_KERNEL_H

#include "../common.h"

#define FF_VECTOR ((size_t)16)

/* Fills `count` whole, aligned cache lines with the FF_VECTOR bytes at `vector`. */
typedef void ff_lines(char *line, size_t count, const unsigned char *vector);

/* Wider strides leave under two elements in a line, which scalar stores serve as well. */
#define FF_MAX_STENCIL_STRIDE ((size_t)32)

/* Evenly spaced elements as they lie in memory, from the start of one of them. */
typedef struct ff_stencil {
    size_t stride;
    unsigned char bytes[FF_MAX_STENCIL_STRIDE + FF_LINE];
    unsigned char written[FF_MAX_STENCIL_STRIDE + FF_LINE]; /* 0xFF in elements, 0 between */
} ff_stencil;

/* A thread's least part of a fill. Meeting a spinning helper takes 0.25 us within a core complex of
 * Zen 3 and 0.8 across two, where two parts of 100 KB are no quicker than one of 200. */
#define FF_MIN_PART (128 * FF_KIB)
#define FF_SHARE_FROM (2 * FF_MIN_PART)

/* A loop that beats the plain one in fills of at least `from` bytes. */
typedef struct ff_special_lines {
    ff_lines *run; /* NULL if the CPU has none */
    size_t from;
} ff_special_lines;

/* One side of a selection: an array, or if that is NULL the element that is repeated in `word`. */
typedef struct ff_choice {
    const char *array;
    uint64_t word;
} ff_choice;

struct ff_ramp;

#define FF_MAX_CHANNELS 4

/* The loops of the family of functions in family/family.h. `size` is that of an element, which is
 * 1, 2, 4 or 8 bytes, and `word` is an element repeated. No address need be aligned. */
typedef struct ff_loops {
    void (*masked)(char *to, size_t count, const unsigned char *mask, uint64_t word, size_t size);
    void (*select)(char *to, size_t count, const unsigned char *mask, ff_choice if_set,
                   ff_choice if_clear, size_t size);
    void (*ramp)(const struct ff_ramp *ramp, size_t first, size_t end);

    /* Writes element i `times[i * times_step]` times. It may write ahead, and so stops near `end`.
     * Advances `to`, and returns how many elements it did. */
    size_t (*runs)(char **to, const char *end, const char *from, size_t count,
                   const ptrdiff_t *times, size_t times_step, size_t size);

    /* Writes rows `first` to `end` of `to`. Row i has element i of each of `count` sources, of
     * which there are from 2 to FF_MAX_CHANNELS. */
    void (*channels)(char *to, const char *const *sources, size_t first, size_t end, size_t count,
                     size_t size);

    /* For each group, reads FF_VECTOR bytes and writes `to_step` of them in the order that `table`
     * gives, rounded up to twice FF_VECTOR. NULL if the CPU cannot shuffle bytes. */
    void (*shuffle)(char *to, size_t to_step, const char *from, size_t from_step, size_t groups,
                    const unsigned char *table);
} ff_loops;

typedef struct ff_kernel {
    const char *name;
    size_t cache_bytes; /* of the last level, as far as it can be relied on */
    size_t share_from;  /* the least size that is worth a second thread */
    ff_lines *store;
    ff_special_lines string; /* repeats the first 8 bytes; `from` is for one thread's part */
    ff_special_lines stream; /* bypasses the caches */
    ff_special_lines zero;   /* ignores the vector */
    void (*stencil)(char *first, size_t size, const ff_stencil *stencil); /* or NULL */
    ff_loops loops;
} ff_kernel;

/* Each describes its kernel, or returns false if this CPU cannot run it. `cache_bytes` is the
 * size of its last-level cache. */
FF_INTERNAL bool ff_kernel_portable(ff_kernel *kernel, size_t cache_bytes);
FF_INTERNAL bool ff_kernel_avx2(ff_kernel *kernel, size_t cache_bytes);
FF_INTERNAL bool ff_kernel_avx512(ff_kernel *kernel, size_t cache_bytes);
FF_INTERNAL bool ff_kernel_neon(ff_kernel *kernel, size_t cache_bytes);

/* Set before the first fill, and constant afterwards. */
FF_INTERNAL extern ff_kernel ff_active_kernel;

/* Activates the named kernel, or the best one if `name` is NULL. False if it cannot run here. */
FF_INTERNAL bool ff_kernel_choose(const char *name, size_t last_level_bytes);

#endif
