/* Small steps that several of the family's files take, all on the calling thread. */
#ifndef FF_PARTS_H
#define FF_PARTS_H

#include "../fill/contiguous.h"
#include "family.h"

/* Work that passes over the destination several times takes this much of it at once, which stays in
 * the nearest cache. */
#define FF_BATCH_BYTES (16 * FF_KIB)

/* Starting on a row costs as much as copying FF_TINY_SIDE elements one by one. So FF_MANY_ROWS that
 * are no longer are written column by column. */
#define FF_TINY_SIDE 8
#define FF_MANY_ROWS 128

static inline bool ff_fits_word(size_t size) { return size <= 8 && !(size & (size - 1)); }

static inline void ff_copy(char *to, const char *from, size_t size) {
    if (size == sizeof(uint64_t))
        memcpy(to, from, sizeof(uint64_t));
    else if (size <= FF_LINE)
        ff_copy_short(to, (const unsigned char *)from, size);
    else
        memcpy(to, from, size);
}

/* Writes `times` copies of an item. Setting up a pattern pays only for more than a few. */
static inline void ff_copy_often(char *to, const char *item, size_t size, size_t times) {
    if (times <= 4) {
        for (; times; times--, to += size) ff_copy(to, item, size);
        return;
    }
    ff_pattern pattern;
    ff_pattern_init(&pattern, item, size);
    ff_pattern_write_part(to, size * times, &pattern);
}

/* How many of `count` elements at `to` come before the next cache line. A vector loop that starts
 * there splits none of its stores between two lines, which would halve its speed. */
static inline size_t ff_head_count(const char *to, size_t count, size_t size) {
    return count * size < 8 * FF_LINE ? 0 : ff_gap_to(to, FF_LINE) / size;
}

#endif
