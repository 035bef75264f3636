/* Allocation policy: where a block comes from, how it gets its contents, and where it goes. */
#ifndef FF_POOL_H
#define FF_POOL_H

#include "../fill/pattern.h"
#include "sanitizer.h"
#include "thread_cache.h"

FF_INTERNAL void ff_pool_init(void);

/* A block from the calling thread's lists, if that takes no call; else NULL. `size` is at most
 * FF_SMALL_MAX. Safe before start-up. */
static inline char *ff_pool_reuse(ff_thread_cache *cache, size_t size) {
    if (FF_UNLIKELY(!cache || !ff_is_below_highest(cache, size))) return NULL;
    ff_block *block = ff_thread_cache_take(cache, ff_classify(size).index);
    if (FF_UNLIKELY(!block)) return NULL;
    block->size = size;
    FF_ALLOW(ff_data(block), size);
    ff_count_locally(cache, (int64_t)size, true, false);
    return ff_data(block);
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
