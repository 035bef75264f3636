/* Allocation policy: where a block comes from, how it gets its contents, and where it goes. */
#ifndef FF_POOL_H
#define FF_POOL_H

#include "../fill/pattern.h"
#include "sanitizer.h"
#include "thread_cache.h"

FF_INTERNAL void ff_pool_init(void);

static inline bool ff_is_small(size_t size, size_t align) {
    return size <= FF_SMALL_MAX && align <= FASTFILL_MIN_ALIGN;
}

static inline char *ff_hand_out(ff_thread_cache *cache, ff_block *block, size_t size,
                                bool recycled) {
    block->size = size;
    if (recycled) FF_ALLOW(ff_data(block), size);
    ff_count(cache, (int64_t)size, recycled, !recycled);
    return ff_data(block);
}

/* A small block from the calling thread's lists, or NULL. Safe before start-up. */
static inline char *ff_pool_reuse(size_t size, size_t align) {
    if (!ff_is_small(size, align)) return NULL;
    ff_thread_cache *cache = ff_thread_cache_if_any();
    ff_block *block = ff_thread_cache_take(cache, ff_classify(size).index);
    return block ? ff_hand_out(cache, block, size, true) : NULL;
}

/* `size` is at most FF_MAX_SIZE, and `align` a power of two from FASTFILL_MIN_ALIGN up. A NULL
 * `pattern` leaves the contents unspecified. */
FF_INTERNAL void *ff_pool_allocate(size_t size, size_t align, const ff_pattern *pattern,
                                   fastfill_paging paging);

FF_INTERNAL void ff_pool_free_uncommon(ff_block *block);

static inline void ff_pool_free(void *data) {
    ff_block *block = ff_block_of(data);
    ff_thread_cache *cache = ff_thread_cache_if_any();
    int64_t change = -(int64_t)block->size;
    if (block->size_class != FF_UNCLASSED) FF_FORBID(data, block->capacity);
    if (FF_LIKELY(cache && block->size_class != FF_UNCLASSED &&
                  ff_thread_cache_try_put(cache, block)))
        ff_count(cache, change, false, false);
    else
        ff_pool_free_uncommon(block);
}

/* Bytes that are added get `pattern`, unless that is NULL. */
FF_INTERNAL void *ff_pool_reallocate(void *data, size_t size, const ff_pattern *pattern);

FF_INTERNAL fastfill_stats ff_pool_stats(void);

/* Gives all cached blocks back to the system, and returns their bytes. */
FF_INTERNAL size_t ff_pool_empty(void);

#endif
