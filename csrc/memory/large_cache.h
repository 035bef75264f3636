/* Free large blocks, shared by all threads, and the thread that lets them go. */
#ifndef FF_LARGE_CACHE_H
#define FF_LARGE_CACHE_H

#include "block.h"

FF_INTERNAL void ff_large_cache_init(void);

/* A cached block that suits, or NULL after evicting others to make up for a new one.
 *
 * `watched` is NULL unless the caller needs zeros that could as well be lazy. Clearing a block
 * makes it resident, so then one suits only if dense use is likely or little is at stake; and
 * `watched` receives whether the block, cached or new, is to be marked FF_WATCHED. */
FF_INTERNAL ff_block *ff_large_cache_take(size_t size, size_t align, bool *watched);

/* Takes back a live block that is neither classed nor lazy, and caches or destroys it. */
FF_INTERNAL void ff_large_cache_put(ff_block *block);

/* Pausing ends the decay thread, and no block is cached until resuming. Empty the cache in
 * between, as nothing else will. One thread at a time. */
FF_INTERNAL void ff_large_cache_pause(void);
FF_INTERNAL void ff_large_cache_resume(void);

/* The following need the ledger's lock. */

FF_INTERNAL size_t ff_large_cache_bytes(void);

/* Moves every block to `list`, and returns their bytes. */
FF_INTERNAL size_t ff_large_cache_recall(ff_block **list);

#endif
