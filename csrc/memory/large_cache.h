/* Free large blocks, shared by all threads, and the thread that lets them go. */
#ifndef FF_LARGE_CACHE_H
#define FF_LARGE_CACHE_H

#include "block.h"

FF_INTERNAL void ff_large_cache_init(void);

/* A cached block that suits, or NULL after evicting others to make up for a new one. With
 * `dense_zeros_only`, only a block marked FF_ZEROS_WERE_DENSE suits. */
FF_INTERNAL ff_block *ff_large_cache_take(size_t size, size_t align, bool dense_zeros_only);

/* Takes back a live block that is neither classed nor lazy. It is destroyed unless `wanted`
 * and there is room. */
FF_INTERNAL void ff_large_cache_put(ff_block *block, bool wanted);

/* Clears FF_ZEROS_WERE_DENSE on every cached block. */
FF_INTERNAL void ff_large_cache_forget_density(void);

/* Pausing ends the decay thread, and no block is cached until resuming. Empty the cache in
 * between, as nothing else will. One thread at a time. */
FF_INTERNAL void ff_large_cache_pause(void);
FF_INTERNAL void ff_large_cache_resume(void);

/* The following need the ledger's lock. */

FF_INTERNAL size_t ff_large_cache_bytes(void);

/* Moves every block to `list`, and returns their bytes. */
FF_INTERNAL size_t ff_large_cache_recall(ff_block **list);

#endif
