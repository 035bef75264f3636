/* The pool: which kind of block serves a request, and how the block gets its contents. */
#ifndef FF_POOL_H
#define FF_POOL_H

#include "../fill/pattern.h"
#include "block.h"
#include "thread_cache.h"

FF_INTERNAL void ff_pool_init(void);

static inline bool ff_is_small(const void *data) {
    return ff_tag_of(data)->size_class != FF_NOT_SMALL;
}

static inline size_t ff_pool_size(const void *data) {
    return ff_is_small(data) ? ff_tag_of(data)->size : ff_block_of(data)->size;
}

/* A small block from the calling thread's lists, if that takes no call; else NULL. Safe before
 * start-up. */
static inline char *ff_pool_reuse(ff_thread_cache *cache, size_t size, size_t align) {
    if (FF_UNLIKELY(!cache || !ff_is_below_highest(cache, size))) return NULL;
    char *data = ff_thread_cache_take(cache, ff_classify(size, align).index);
    if (FF_UNLIKELY(!data)) return NULL;
    ff_tag_of(data)->size = (uint32_t)size;
    FF_ALLOW(data, size);
    ff_count_locally(cache, (int64_t)size, true, false);
    return data;
}

/* `size` is at most FF_MAX_SIZE, and `align` a power of two from FF_HALF_LINE up. A NULL `pattern`
 * leaves the contents unspecified. */
FF_INTERNAL void *ff_pool_allocate(size_t size, size_t align, const ff_pattern *pattern,
                                   fastfill_paging paging);

FF_INTERNAL void ff_pool_free_uncommon(char *data);

static inline void ff_pool_free(char *data) {
    ff_thread_cache *cache = ff_thread_cache_if_any();
    int64_t change = -(int64_t)ff_tag_of(data)->size;
    if (ff_is_small(data)) FF_FORBID(data, ff_small_capacity(data));
    if (FF_LIKELY(cache && ff_is_small(data) && ff_thread_cache_try_put(cache, data)))
        ff_count(cache, change, false, false);
    else
        ff_pool_free_uncommon(data);
}

/* Bytes that are added get `pattern`, unless that is NULL. */
FF_INTERNAL void *ff_pool_reallocate(char *data, size_t size, const ff_pattern *pattern);

FF_INTERNAL fastfill_stats ff_pool_stats(void);

/* Gives all cached blocks back to the system, and returns their bytes. */
FF_INTERNAL size_t ff_pool_empty(void);

#endif
