/* Small blocks. Their sizes are rounded up to one of a few classes, so that any free block of a
 * class can serve any request for it. A block is known by the address of its data. */
#ifndef FF_SMALL_H
#define FF_SMALL_H

#include <string.h>

#include "../common.h"
#include "sanitizer.h"

#define FF_SMALL_MAX (256 * FF_KIB)

/* Lies directly before the data of every block, small or not. With its data it forms a slot, which
 * is a whole number of cache lines long. */
typedef struct ff_tag {
    uint32_t size;      /* what the owner asked for */
    uint16_t lines;     /* in the slot */
    uint8_t size_class; /* FF_NOT_SMALL leaves the other fields unused: see block.h */
    uint8_t place;      /* the slot's number in its slab, or else the data's offset from malloc's */
} ff_tag;

enum { FF_SMALL_CLASSES = 162, FF_NOT_SMALL = 0xFF };

static inline ff_tag *ff_tag_of(const void *data) { return (ff_tag *)data - 1; }
static inline size_t ff_slot_bytes(const char *block) { return ff_tag_of(block)->lines * FF_LINE; }

static inline size_t ff_small_capacity(const char *block) {
    return ff_slot_bytes(block) - sizeof(ff_tag) - FF_RED_ZONE;
}

typedef struct ff_size_class {
    size_t index, lines;
} ff_size_class;

/* Slots grow in steps of a cache line or an eighth, whichever is more. Each size has two classes,
 * for the two values of `align`: FF_LINE and FF_HALF_LINE. */
static inline ff_size_class ff_classify(size_t size, size_t align) {
    size_t steps = (size + sizeof(ff_tag) + FF_RED_ZONE - 1) / FF_LINE, shift = 0;
    for (; FF_UNLIKELY(steps >= 16); steps >>= 1) shift++;
    return (ff_size_class){(shift * 8 + steps) * 2 + (align == FF_HALF_LINE), (steps + 1) << shift};
}

static inline size_t ff_class_align(size_t index) { return index % 2 ? FF_HALF_LINE : FF_LINE; }

/* A free list is linked through the first bytes of its blocks' data. */
FF_UNCHECKED static inline char *ff_next_free(char *block) { return *(char **)block; }

FF_UNCHECKED static inline void ff_push_free(char **list, char *block) {
    *(char **)block = *list;
    *list = block;
}

/* A new block, or NULL. The tiniest are never zeroed, so ask that only of blocks over a page. */
FF_INTERNAL char *ff_small_create(ff_size_class size_class, bool zeroed);

FF_INTERNAL void ff_small_destroy(char *block);
FF_INTERNAL void ff_small_destroy_all(char *list);

#endif
