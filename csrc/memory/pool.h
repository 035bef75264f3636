/* Allocation policy: where a block comes from, how it gets its contents, and where it goes. */
#ifndef FF_POOL_H
#define FF_POOL_H

#include "../fill/contiguous.h"
#include "sanitizer.h"
#include "thread_cache.h"

/* No special loop wins up to here. */
#define FF_SHORT_FILL FF_KIB

FF_INTERNAL void ff_pool_init(void);

FF_INTERNAL void *ff_pool_allocate_uncommon(ff_thread_cache *cache, size_t size, size_t align,
                                            const ff_pattern *pattern, fastfill_paging paging);
FF_INTERNAL void ff_pool_free_unclassed(ff_block *block);

static inline bool ff_is_small(size_t size, size_t align) {
    return size <= FF_SMALL_MAX && align == FASTFILL_MIN_ALIGN;
}

static inline char *ff_hand_out(ff_thread_cache *cache, ff_block *block, size_t size,
                                bool recycled) {
    block->size = size;
    if (recycled) FF_ALLOW(ff_data(block), size);
    ff_count(cache, (int64_t)size, recycled, !recycled);
    return ff_data(block);
}

/* `size` is at most FF_MAX_SIZE, and `align` a power of two from FASTFILL_MIN_ALIGN up. A NULL
 * `pattern` leaves the contents unspecified. */
static inline void *ff_pool_allocate(size_t size, size_t align, const ff_pattern *pattern,
                                     fastfill_paging paging) {
    ff_thread_cache *cache = ff_thread_cache_get();
    ff_block *block =
        ff_is_small(size, align) ? ff_thread_cache_take(cache, ff_classify(size).index) : NULL;
    if (!block) return ff_pool_allocate_uncommon(cache, size, align, pattern, paging);
    char *data = ff_hand_out(cache, block, size, true);
    if (!pattern) return data;
    /* A block is whole lines, so short fills need no ragged end, unless a sanitizer watches it. */
    if (pattern->element || size > FF_SHORT_FILL || FF_RED_ZONE)
        ff_fill(data, size, pattern, false);
    else if (size <= FF_LINE)
        memcpy(data, pattern->repeated, FF_LINE);
    else
        ff_active_kernel.store(data, (size + FF_LINE - 1) / FF_LINE, pattern->repeated);
    return data;
}

static inline void ff_pool_free(void *data) {
    ff_block *block = ff_block_of(data);
    ff_thread_cache *cache = ff_thread_cache_get();
    ff_count(cache, -(int64_t)block->size, false, false);
    if (block->size_class == FF_UNCLASSED) {
        ff_pool_free_unclassed(block);
        return;
    }
    FF_FORBID(data, block->capacity);
    ff_thread_cache_put(cache, block);
}

/* Bytes that are added get `pattern`, unless that is NULL. */
FF_INTERNAL void *ff_pool_reallocate(void *data, size_t size, const ff_pattern *pattern);

FF_INTERNAL fastfill_stats ff_pool_stats(void);

/* Gives all cached blocks back to the system, and returns their bytes. */
FF_INTERNAL size_t ff_pool_empty(void);

#endif
