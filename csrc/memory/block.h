/* One allocation: a header, then the data. This file gets blocks from the system and gives them
 * back; it knows nothing of caches. */
#ifndef FF_BLOCK_H
#define FF_BLOCK_H

#include "../common.h"

/* Blocks up to here are cached by thread, and larger ones for all threads. */
#define FF_SMALL_MAX (256 * FF_KIB)

/* From here up a block is a mapping of its own, with huge pages, as in NumPy. Below, the
 * system's heap reuses memory across sizes better than whole mappings can. */
#define FF_MAPPED_FROM (4 * FF_MIB)

typedef enum ff_source {
    FF_HEAP,
    FF_MAPPED,
    FF_LAZY /* mapped with small pages, perhaps over tiles; never recycled */
} ff_source;

enum { FF_UNCLASSED = 0xFF };

/* The bits of `history`. */
enum {
    FF_WATCHED = 1,         /* given as zeros, and to be checked for dense use when freed */
    FF_ZEROS_WERE_DENSE = 2 /* at the last check */
};

typedef struct ff_block {
    union {
        struct ff_block *next; /* while it is free */
        struct {               /* while it is live, what it owes to budgets */
            uint32_t excess;   /* bytes of generous fit, to the large cache */
            uint32_t cleared;  /* bytes cleared on trust, to density.c */
        };
        uint32_t mappings; /* likewise, for a lazy block */
    };
    size_t size;     /* what the owner asked for */
    size_t capacity; /* usable bytes */
    uint32_t offset; /* from the start of the system's allocation to the data */
    uint8_t source, size_class, align_shift, history;
} ff_block;

static inline char *ff_data(ff_block *block) { return (char *)(block + 1); }
static inline ff_block *ff_block_of(const void *data) { return (ff_block *)data - 1; }
static inline size_t ff_align_of(const ff_block *block) { return (size_t)1 << block->align_shift; }

/* What a block counts against the cache's limit. */
static inline size_t ff_footprint(const ff_block *block) { return block->offset + block->capacity; }

/* The spare bytes that a block may always have, so that nearby sizes reuse it. */
static inline size_t ff_slack(size_t size) { return size / 4; }

/* Sizes are rounded up in steps of a cache line or an eighth, whichever is more. */
typedef struct ff_size_class {
    size_t index, capacity;
} ff_size_class;

static inline ff_size_class ff_classify(size_t size) {
    size_t steps = (size - (size != 0)) / FF_LINE, shift = 0;
    for (; FF_UNLIKELY(steps >= 16); steps >>= 1) shift++;
    return (ff_size_class){shift * 8 + steps, (steps + 1) * FF_LINE << shift};
}

/* Whether mappings ask for huge pages. Set before the first allocation. */
FF_INTERNAL extern bool ff_use_huge_pages;

/* These return NULL on failure. `align` is a power of two, at least FASTFILL_MIN_ALIGN.
 * Mappings hold zeros, and a lazy one's data starts on a page. */
FF_INTERNAL ff_block *ff_block_from_heap(size_t size, size_t align, bool zeroed);
FF_INTERNAL ff_block *ff_block_map(size_t size, size_t align, bool lazy);

/* Resizes a mapping without copying. On failure `block` is unchanged. */
FF_INTERNAL ff_block *ff_block_remap(ff_block *block, size_t size);

/* The pages that were cut from the end of a mapping. They are not touched until destroyed. */
typedef struct ff_remnant {
    char *start;
    size_t length;
} ff_remnant;

/* Shortens a block to the pages that `size` needs. The length is 0 if it cannot be cut. */
FF_INTERNAL ff_remnant ff_block_cut(ff_block *block, size_t size);

/* Lengthens a block by a remnant, if that directly follows it. */
FF_INTERNAL bool ff_block_join(ff_block *block, ff_remnant remnant);

/* A block that is fit only to destroy. */
FF_INTERNAL ff_block *ff_block_from_remnant(ff_remnant remnant);

FF_INTERNAL void ff_block_destroy(ff_block *block);

/* Destroys a list of blocks. The heap may sit on freed pages; `to_system` denies it that. */
FF_INTERNAL void ff_block_destroy_all(ff_block *list, bool to_system);

#endif
