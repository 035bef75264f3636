/* Blocks that are not small, or that need more alignment than a small one has: a header, then the
 * data. This file lays them out in memory from the system, and knows nothing of caches. */
#ifndef FF_BLOCK_H
#define FF_BLOCK_H

#include "small.h"

/* NumPy asks for huge pages for arrays of at least this size. */
#define FF_HUGE_FROM (4 * FF_MIB)

typedef enum ff_source {
    FF_HEAP,   /* from malloc */
    FF_MAPPED, /* whole pages that the library owns */
    FF_LAZY    /* a mapping of its own with small pages, which may be views of a tile */
} ff_source;

/* Some bytes of address space. A NULL `start` means none. */
typedef struct ff_range {
    char *start;
    size_t length;
} ff_range;

typedef struct ff_block {
    uint64_t note;   /* for whoever made the block; it starts as 0, and moves with the block */
    size_t size;     /* what the owner asked for */
    size_t length;   /* of the range that holds the header and the data */
    uint32_t offset; /* from the start of that range to the data */
    uint8_t source, align_shift;
    _Alignas(8) ff_tag tag;
} ff_block;

static inline char *ff_data(ff_block *block) { return (char *)(block + 1); }
static inline ff_block *ff_block_of(const void *data) { return (ff_block *)data - 1; }
static inline size_t ff_align_of(const ff_block *block) { return (size_t)1 << block->align_shift; }

static inline ff_range ff_range_of(ff_block *block) {
    return (ff_range){ff_data(block) - block->offset, block->length};
}

static inline size_t ff_capacity(const ff_block *block) {
    return block->length - block->offset - FF_RED_ZONE;
}

/* The spare bytes that a block may have, so that nearby sizes can use it. */
static inline size_t ff_slack(size_t size) { return size / 4; }

/* Whether mappings ask for huge pages at all, which is set before the first allocation; and
 * whether lazy zeros do. */
FF_INTERNAL extern bool ff_use_huge_pages;
FF_INTERNAL extern _Atomic bool ff_huge_zeros;

/* Below, `align` is a power of two from FF_HALF_LINE up, and failure gives NULL. */

/* How many bytes of whole pages a block needs. */
FF_INTERNAL size_t ff_block_length(size_t size, size_t align);

/* Lays a block out in at least that many. */
FF_INTERNAL ff_block *ff_block_in_pages(ff_range pages, size_t size, size_t align,
                                        ff_source source);

FF_INTERNAL ff_block *ff_block_from_heap(size_t size, size_t align, bool zeroed);

/* A new mapping of zeros, whose pages cost what those of NumPy's array would. */
FF_INTERNAL ff_block *ff_block_map(size_t size, size_t align, bool advises_huge_pages);

/* Resizes a block that is not from the heap, without copying. On failure it is unchanged. */
FF_INTERNAL ff_block *ff_block_remap(ff_block *block, size_t size);

FF_INTERNAL void ff_block_destroy(ff_block *block);

/* Gives pages back that held blocks. */
FF_INTERNAL void ff_range_unmap(ff_range pages);

#endif
