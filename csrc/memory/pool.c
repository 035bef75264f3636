#include "pool.h"

#include "../binding.h"
#include "../fill/contiguous.h"
#include "decay.h"
#include "large.h"
#include "large_cache.h"
#include "lazy.h"
#include "ledger.h"

/* Smaller zeros have too few whole pages to gain from calloc, which is slower than malloc. */
#define CALLOC_FROM (16 * FF_KIB)

void ff_pool_init(void) {
    ff_thread_caches_init();
    ff_decay_init();
}

static void set_size(char *data, size_t size) {
    if (ff_is_small(data))
        ff_tag_of(data)->size = (uint32_t)size;
    else
        ff_block_of(data)->size = size;
}

static inline char *obtain(ff_thread_cache *cache, size_t size, size_t align, ff_purpose purpose,
                           bool *is_recycled) {
    if (size <= FF_SMALL_MAX && align <= FF_LINE) {
        ff_size_class size_class = ff_classify(size, align);
        char *data = ff_thread_cache_take(cache, size_class.index);
        *is_recycled = data != NULL;
        return data ? data : ff_small_create(size_class, purpose == FF_LAZY_ZEROS);
    }
    /* The heap serves where our cache cannot hold the pages for reuse, and in a process that has
     * run out of mappings. */
    bool is_mapped =
        size > FF_SMALL_MAX && (size >= FF_HUGE_FROM || FF_LOAD(ff_ledger.limit) >= FF_HUGE_FROM);
    ff_block *block = is_mapped ? ff_large_create(size, align, purpose, is_recycled) : NULL;
    if (!block) block = ff_block_from_heap(size, align, purpose == FF_LAZY_ZEROS);
    return block ? ff_data(block) : NULL;
}

/* Mapping the whole size as zeros first lets the system refuse it alike for every value. */
static char *allocate_lazy(size_t size, size_t align, const ff_pattern *pattern) {
    ff_block *block = ff_lazy_map(size, align);
    if (!block && ff_pool_empty()) block = ff_lazy_map(size, align);
    if (!block || !ff_lazy_fill(block, pattern)) return NULL;
    ff_count(ff_thread_cache_get(), (int64_t)size, false, true);
    return ff_data(block);
}

static ff_purpose purpose_of(size_t size, const ff_pattern *pattern, fastfill_paging paging) {
    if (paging == FF_PAGING_WRITTEN || paging == FASTFILL_PAGING_EAGER) return FF_TO_BE_WRITTEN;
    if (!pattern) return FF_UNSPECIFIED;
    return pattern->is_zero && size >= CALLOC_FROM ? FF_LAZY_ZEROS : FF_TO_BE_WRITTEN;
}

void *ff_pool_allocate(size_t size, size_t align, const ff_pattern *pattern,
                       fastfill_paging paging) {
    bool is_large = size > FF_SMALL_MAX, is_recycled = false;
    bool is_lazy = is_large && paging == FASTFILL_PAGING_LAZY && align != FF_HALF_LINE;
    char *data = is_lazy ? allocate_lazy(size, align, pattern) : NULL;
    if (data) return data;

    ff_decay_note_activity();
    ff_thread_cache *cache = ff_thread_cache_get();
    ff_purpose purpose = purpose_of(size, pattern, paging);
    data = obtain(cache, size, align, purpose, &is_recycled);
    if (!data && ff_pool_empty()) data = obtain(cache, size, align, purpose, &is_recycled);
    if (!data) return NULL;
    set_size(data, size);
    FF_ALLOW(data, size);
    ff_count(cache, (int64_t)size, is_recycled, !is_recycled);
    if (pattern && (is_recycled || purpose != FF_LAZY_ZEROS))
        ff_fill(data, size, pattern,
                is_large && !is_recycled && !ff_os_is_resident(data + size / 2));
    return data;
}

void ff_pool_free_uncommon(char *data) {
    ff_thread_cache *cache = ff_thread_cache_get();
    ff_count(cache, -(int64_t)ff_pool_size(data), false, false);
    if (ff_is_small(data))
        ff_thread_cache_make_room(cache, data);
    else if (ff_block_of(data)->source == FF_MAPPED)
        ff_large_release(ff_block_of(data));
    else if (ff_block_of(data)->source == FF_LAZY)
        ff_lazy_destroy(ff_block_of(data));
    else
        ff_block_destroy(ff_block_of(data));
}

/* The same block with room for `size`, perhaps at a new address; or NULL. */
static char *resize_without_copy(char *data, size_t size) {
    ff_block *block = ff_is_small(data) ? NULL : ff_block_of(data);
    size_t capacity = block ? ff_capacity(block) : ff_small_capacity(data);
    if (size <= capacity && capacity - size <= ff_max(ff_slack(size), FF_LINE)) {
        FF_ALLOW(data, size);
        FF_FORBID(data + size, capacity - size);
        return data;
    }
    if (!block || block->source == FF_HEAP || size <= FF_SMALL_MAX) return NULL;
    block = block->source == FF_LAZY ? ff_lazy_resize(block, size) : ff_block_remap(block, size);
    return block ? ff_data(block) : NULL;
}

void *ff_pool_reallocate(char *data, size_t size, const ff_pattern *pattern) {
    size_t old_size = ff_pool_size(data);
    char *resized = resize_without_copy(data, size), *result = NULL;
    if (!resized) {
        size_t align = ff_is_small(data) ? ff_class_align(ff_tag_of(data)->size_class)
                                         : ff_align_of(ff_block_of(data));
        result = ff_pool_allocate(size, align, NULL, FASTFILL_PAGING_AUTO);
    }
    if (result) {
        memcpy(result, data, ff_min(size, old_size));
        ff_pool_free(data);
    } else {
        /* A failed allocation has emptied the cache, which may have made room to grow. */
        if (!(result = resized ? resized : resize_without_copy(data, size))) return NULL;
        set_size(result, size);
        ff_count(ff_thread_cache_get(), (int64_t)size - (int64_t)old_size, false, false);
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
    char *list = NULL;
    ff_ledger_lock();
    size_t bytes = ff_thread_caches_recall(&list);
    ff_ledger_unlock();
    ff_small_destroy_all(list);
    ff_os_trim_heap();
    return bytes + ff_large_cache_empty();
}
