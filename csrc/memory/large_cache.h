/* Free pages that are kept for large blocks, and shared by all threads.
 *
 * The cache is a list of ranges of pages. Ranges that touch form a stretch, and a request is cut
 * from the top of the shortest stretch that is long enough. So, as in a heap, the same memory
 * serves many sizes. Windows cannot unmap part of a mapping, so there ranges stay whole. */
#ifndef FF_LARGE_CACHE_H
#define FF_LARGE_CACHE_H

#include "block.h"

/* Searches are linear, so the list is short. A full one holds tens of MiB at least. */
#define FF_MAX_RANGES 256

/* Ranges that have left the cache. Unmapping can take milliseconds, so it waits until the ledger's
 * lock is released. Set `count` to 0 first. */
typedef struct ff_evicted {
    size_t count;
    ff_range ranges[FF_MAX_RANGES + 1];
} ff_evicted;

FF_INTERNAL void ff_unmap_evicted(const ff_evicted *evicted);

/* Gives every range back to the system, and returns their bytes. */
FF_INTERNAL size_t ff_large_cache_empty(void);

/* The following need the ledger's lock. */

FF_INTERNAL size_t ff_large_cache_bytes(void);

/* At least `length` bytes of pages, or none. */
FF_INTERNAL ff_range ff_large_cache_take(size_t length);

/* After a take has failed: the same, made of a stretch and of new huge pages directly below it.
 * `added` receives the length of the new part. */
FF_INTERNAL ff_range ff_large_cache_extend(size_t length, size_t *added);

/* Evicts pages to make up for `length` bytes that are about to be mapped. */
FF_INTERNAL void ff_large_cache_make_way(size_t length, ff_evicted *evicted);

/* Keeps the pages if the limit allows, after evicting older ones if it must. */
FF_INTERNAL bool ff_large_cache_put(ff_range pages, ff_evicted *evicted);

/* Makes every range one tick older, and evicts those that are now `lifetime` ticks old. */
FF_INTERNAL void ff_large_cache_tick(uint64_t lifetime, ff_evicted *evicted);

#endif
