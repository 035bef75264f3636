#include "pool.h"

#include "../fill/contiguous.h"
#include "large_cache.h"
#include "lazy.h"
#include "ledger.h"

/* Smaller zeros have too few whole pages to gain from calloc, which is slower than malloc. */
#define CALLOC_FROM (16 * FF_KIB)

void ff_pool_init(void) {
    ff_thread_caches_init();
    ff_large_cache_init();
}

static bool is_small(size_t size, size_t align) {
    return size <= FF_SMALL_MAX && align <= FASTFILL_MIN_ALIGN;
}

static inline char *hand_out(ff_thread_cache *cache, ff_block *block, size_t size, bool recycled) {
    block->size = size;
    if (recycled) FF_ALLOW(ff_data(block), size);
    ff_count(cache, (int64_t)size, recycled, !recycled);
    return ff_data(block);
}

/* The heap also serves a process that has run out of mappings. */
static ff_block *from_system(size_t size, size_t align, bool zeroed) {
    ff_block *block = size >= FF_MAPPED_FROM ? ff_block_map(size, align, false) : NULL;
    if (!block) block = ff_block_from_heap(size, align, zeroed);
    if (block && is_small(size, align)) block->size_class = (uint8_t)ff_classify(size).index;
    return block;
}

/* Mapping the whole size as zeros first lets the system refuse it alike for every value. */
static void *allocate_lazy(ff_thread_cache *cache, size_t size, size_t align,
                           const ff_pattern *pattern) {
    ff_block *block = ff_block_map(size, align, true);
    if (!block && ff_pool_empty()) block = ff_block_map(size, align, true);
    return block && ff_lazy_fill(block, size, pattern) ? hand_out(cache, block, size, false) : NULL;
}

static void *allocate_unlisted(ff_thread_cache *cache, size_t size, size_t align,
                               const ff_pattern *pattern, fastfill_paging paging) {
    bool large = size > FF_SMALL_MAX;
    if (large && paging == FASTFILL_PAGING_LAZY) {
        void *data = allocate_lazy(cache, size, align, pattern);
        if (data) return data;
    }
    bool lazy_zeros =
        pattern && pattern->is_zero && paging != FASTFILL_PAGING_EAGER && size >= CALLOC_FROM;
    bool watched = false;

    ff_block *block = large ? ff_large_cache_take(size, align, lazy_zeros ? &watched : NULL) : NULL;
    bool recycled = block != NULL;
    if (!block) block = from_system(size, align, lazy_zeros);
    if (!block && ff_pool_empty()) block = from_system(size, align, lazy_zeros);
    if (!block) return NULL;
    if (watched) block->history |= FF_WATCHED;

    char *data = hand_out(cache, block, size, recycled);
    if (pattern && (recycled || !lazy_zeros)) {
        bool fresh = large && !recycled && !ff_os_is_resident(data + size / 2);
        ff_fill(data, size, pattern, fresh);
    }
    return data;
}

void *ff_pool_allocate(size_t size, size_t align, const ff_pattern *pattern,
                       fastfill_paging paging) {
    ff_thread_cache *cache = ff_thread_cache_get();
    ff_block *block =
        is_small(size, align) ? ff_thread_cache_take(cache, ff_classify(size).index) : NULL;
    if (!block) return allocate_unlisted(cache, size, align, pattern, paging);
    char *data = hand_out(cache, block, size, true);
    if (pattern) ff_fill(data, size, pattern, false);
    return data;
}

void ff_pool_free_uncommon(ff_block *block) {
    ff_thread_cache *cache = ff_thread_cache_get();
    ff_count(cache, -(int64_t)block->size, false, false);
    if (block->size_class != FF_UNCLASSED)
        ff_thread_cache_make_room(cache, block);
    else if (block->source == FF_LAZY)
        ff_lazy_destroy(block);
    else
        ff_large_cache_put(block);
}

/* The same block with room for `size`, perhaps at a new address; or NULL. */
static ff_block *resize_without_copy(ff_block *block, size_t size) {
    size_t spare = block->capacity - size;
    if (size <= block->capacity && spare <= ff_max(ff_slack(size), FF_LINE)) {
        FF_ALLOW(ff_data(block), size);
        FF_FORBID(ff_data(block) + size, spare);
        return block;
    }
    if (block->source == FF_HEAP || size <= FF_SMALL_MAX) return NULL;
    return block->source == FF_LAZY ? ff_lazy_resize(block, size) : ff_block_remap(block, size);
}

void *ff_pool_reallocate(void *data, size_t size, const ff_pattern *pattern) {
    ff_block *block = ff_block_of(data);
    size_t old_size = block->size;
    ff_block *resized = resize_without_copy(block, size);
    char *result =
        resized ? NULL : ff_pool_allocate(size, ff_align_of(block), NULL, FASTFILL_PAGING_AUTO);
    if (result) {
        memcpy(result, data, ff_min(size, old_size));
        ff_pool_free(data);
    } else {
        /* A failed allocation has emptied the cache, which may have made room to grow. */
        if (!resized && !(resized = resize_without_copy(block, size))) return NULL;
        resized->size = size;
        ff_count(ff_thread_cache_get(), (int64_t)size - (int64_t)old_size, false, false);
        result = ff_data(resized);
    }
    if (pattern && size > old_size) ff_fill(result + old_size, size - old_size, pattern, false);
    return result;
}

fastfill_stats ff_pool_stats(void) {
    ff_ledger_lock();
    fastfill_stats stats = ff_thread_caches_stats();
    stats.cached_bytes += ff_large_cache_bytes();
    ff_ledger_unlock();
    return stats;
}

size_t ff_pool_empty(void) {
    ff_block *list = NULL;
    ff_ledger_lock();
    size_t bytes = ff_thread_caches_recall(&list);
    bytes += ff_large_cache_recall(&list);
    ff_ledger_unlock();
    ff_block_destroy_all(list, true);
    return bytes;
}
