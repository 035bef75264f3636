#include "large.h"

#include "decay.h"
#include "density.h"
#include "large_cache.h"
#include "ledger.h"

/* From this size glibc always unmaps a freed block. So a program may count on it that protection
 * or advice which it put on such an array ends with the array. */
#define RESET_FROM (32 * FF_MIB)

/* Caches or unmaps pages. Needs the ledger's lock, and releases it. */
static void retire_and_unlock(ff_range pages, bool is_worth_caching) {
    ff_evicted evicted;
    evicted.count = 0;
    FF_FORBID(pages.start, pages.length);
    bool is_kept = is_worth_caching && FF_LOAD(ff_ledger.limit) && ff_decay_ensure() &&
                   ff_large_cache_put(pages, &evicted);
    ff_ledger_unlock();
    if (!is_kept) ff_range_unmap(pages);
    ff_unmap_evicted(&evicted);
}

/* The block takes the top of some whole huge pages. The rest is cached for other blocks, and lies
 * where the next new pages can join it. */
static ff_block *in_huge_pages(ff_range pages, size_t size, size_t align) {
    size_t length = ff_block_length(size, align);
    if (!pages.start) {
        pages.length = ff_round_up(length, FF_HUGE_PAGE);
        if (!(pages.start = ff_os_map_huge(NULL, pages.length))) return NULL;
    }
    size_t spare = pages.length - length;
    if (spare) {
        ff_ledger_lock();
        retire_and_unlock((ff_range){pages.start, spare}, true);
    }
    return ff_block_in_pages((ff_range){pages.start + spare, length}, size, align, FF_MAPPED);
}

static ff_block *map_as_numpy(size_t size, size_t align, ff_purpose purpose) {
    ff_block *block = ff_block_map(size, align, purpose != FF_LAZY_ZEROS || FF_LOAD(ff_huge_zeros));
    if (!block || purpose == FF_TO_BE_WRITTEN) return block;
    ff_ledger_lock();
    if (purpose == FF_LAZY_ZEROS)
        block->note = ff_density_note_zeros(size, false);
    else
        ff_density_watch(block);
    ff_ledger_unlock();
    return block;
}

/* Needs the ledger's lock, and releases it. */
static ff_block *map_and_unlock(size_t size, size_t align, ff_purpose purpose) {
    size_t length = ff_block_length(size, align), added = length;
    bool is_dense = ff_use_huge_pages && align <= ff_os_page_size() &&
                    (purpose == FF_TO_BE_WRITTEN ||
                     (purpose == FF_UNSPECIFIED && ff_density_expects_writes(size)));
    ff_range extended = is_dense ? ff_large_cache_extend(length, &added) : (ff_range){NULL, 0};
    ff_evicted evicted;
    evicted.count = 0;
    ff_large_cache_make_way(added, &evicted);
    ff_ledger_unlock();
    ff_unmap_evicted(&evicted);
    ff_block *block = is_dense ? in_huge_pages(extended, size, align) : NULL;
    return block ? block : map_as_numpy(size, align, purpose);
}

ff_block *ff_large_create(size_t size, size_t align, ff_purpose purpose, bool *is_recycled) {
    size_t length = ff_block_length(size, align);
    ff_ledger_lock();
    bool may_recycle = purpose != FF_LAZY_ZEROS || ff_density_may_clear(size);
    ff_range pages = may_recycle ? ff_large_cache_take(length) : (ff_range){NULL, 0};
    *is_recycled = pages.start != NULL;
    if (!pages.start) return map_and_unlock(size, align, purpose);
    uint64_t note = purpose == FF_LAZY_ZEROS ? ff_density_note_zeros(size, true) : 0;
    ff_ledger_unlock();
    ff_block *block = ff_block_in_pages(pages, size, align, FF_MAPPED);
    block->note = note;
    return block;
}

/* False if the block should not be cached. If its pages were never touched, each header that was
 * later put in them would fault in a huge page. */
static bool prepare_very_large(ff_block *block) {
    ff_ledger_lock();
    bool is_unwritten = ff_density_was_left_unwritten(block);
    ff_ledger_unlock();
    return !is_unwritten && ff_os_reset(ff_range_of(block).start, block->length);
}

void ff_large_release(ff_block *block) {
    bool is_worth_caching =
        (block->size < RESET_FROM || prepare_very_large(block)) && ff_density_inspect(block);
    ff_os_teach_heap(block->size);
    ff_ledger_lock();
    ff_density_settle(block);
    retire_and_unlock(ff_range_of(block), is_worth_caching);
}
