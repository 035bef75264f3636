/* An element's bytes as a repeating pattern, and how one thread writes it. */
#ifndef FF_PATTERN_H
#define FF_PATTERN_H

#include <string.h>

#include "kernel.h"

typedef struct ff_pattern {
    /* A pattern whose period divides FF_VECTOR, repeated so that a line can start at any phase. */
    unsigned char repeated[FF_LINE + FF_VECTOR];
    const unsigned char *element; /* any other pattern; NULL if `repeated` holds it */
    size_t period;                /* 8 or FF_VECTOR for `repeated`, else the element's size */
    bool is_zero;                 /* every byte is 0 */
} ff_pattern;

FF_INTERNAL void ff_pattern_init_long(ff_pattern *pattern, const unsigned char *element,
                                      size_t size);

static inline void ff_pattern_from_words(ff_pattern *pattern, uint64_t low, uint64_t high) {
    uint64_t vector[2] = {low, high};
    for (size_t i = 0; i < sizeof pattern->repeated; i += FF_VECTOR)
        memcpy(pattern->repeated + i, vector, FF_VECTOR);
    pattern->element = NULL;
    pattern->period = low == high ? sizeof low : FF_VECTOR;
    pattern->is_zero = !(low | high);
}

/* Repeats an element of 1, 2, 4 or 8 bytes through a word. False for other sizes. */
static inline bool ff_repeat_in_word(const void *element, size_t size, uint64_t *word) {
    if (size == 8) {
        memcpy(word, element, 8);
    } else if (size == 4) {
        uint32_t part;
        memcpy(&part, element, 4);
        *word = part * UINT64_C(0x0000000100000001);
    } else if (size == 2) {
        uint16_t part;
        memcpy(&part, element, 2);
        *word = part * UINT64_C(0x0001000100010001);
    } else if (size == 1) {
        *word = *(const unsigned char *)element * UINT64_C(0x0101010101010101);
    } else {
        return false;
    }
    return true;
}

/* `size` is not 0, and `element` outlives the pattern. */
static inline void ff_pattern_init(ff_pattern *pattern, const void *element, size_t size) {
    uint64_t word;
    if (ff_repeat_in_word(element, size, &word))
        ff_pattern_from_words(pattern, word, word);
    else
        ff_pattern_init_long(pattern, element, size);
}

/* Zeros above this size use string stores, if the kernel has them. One run of vector stores is up
 * to a quarter slower there, unless the block is still in the core's own cache. */
#define FF_STRING_ZEROS_ABOVE (256 * FF_KIB)

/* The fastest loop for a fill of `size` bytes, of which one thread does `part`. `fresh` pages were
 * just cleared by the system, which left them in the cache: streaming to them halves the speed. */
static inline ff_lines *ff_pattern_lines(const ff_pattern *pattern, size_t size, size_t part,
                                         bool fresh) {
    const ff_kernel *kernel = &ff_active_kernel;
    if (!fresh && pattern->is_zero && kernel->zero.run && size >= kernel->zero.from)
        return kernel->zero.run;
    if (!fresh && kernel->stream.run && size >= kernel->stream.from) return kernel->stream.run;
    bool long_enough =
        part >= kernel->string.from || (pattern->is_zero && size > FF_STRING_ZEROS_ABOVE);
    if (pattern->period == 8 && kernel->string.run && long_enough) return kernel->string.run;
    return kernel->store;
}

/* Writes `size` bytes of the pattern, from `offset` bytes into it, and nothing else. */
FF_INTERNAL void ff_pattern_write(char *destination, size_t size, const ff_pattern *pattern,
                                  size_t offset, ff_lines *lines);

/* The same on this thread alone, for the parts of a larger job. */
static inline void ff_pattern_write_part(char *destination, size_t size,
                                         const ff_pattern *pattern) {
    ff_pattern_write(destination, size, pattern, 0, ff_active_kernel.store);
}

/* Copies at most FF_LINE bytes with a few overlapping moves, where memcpy would cost a call. */
static inline void ff_copy_short(char *to, const unsigned char *from, size_t size) {
    if (size >= 32) {
        memcpy(to, from, 32);
        memcpy(to + size - 32, from + size - 32, 32);
    } else if (size >= 16) {
        memcpy(to, from, 16);
        memcpy(to + size - 16, from + size - 16, 16);
    } else if (size >= 8) {
        memcpy(to, from, 8);
        memcpy(to + size - 8, from + size - 8, 8);
    } else if (size >= 4) {
        memcpy(to, from, 4);
        memcpy(to + size - 4, from + size - 4, 4);
    } else if (size >= 2) {
        memcpy(to, from, 2);
        memcpy(to + size - 2, from + size - 2, 2);
    } else if (size) {
        memcpy(to, from, 1);
    }
}

#endif
