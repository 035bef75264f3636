/* Where a large block's pages come from, and where they go when it is freed. */
#ifndef FF_LARGE_H
#define FF_LARGE_H

#include "block.h"

typedef enum ff_purpose {
    FF_TO_BE_WRITTEN, /* in full, at once */
    FF_LAZY_ZEROS,    /* should cost memory only where the program writes */
    FF_UNSPECIFIED    /* the program may write any part of it */
} ff_purpose;

/* A block of more than FF_SMALL_MAX bytes, or NULL. `is_recycled` tells whether it was served by
 * the cache alone. Lazy zeros that were not hold zeros already. */
FF_INTERNAL ff_block *ff_large_create(size_t size, size_t align, ff_purpose purpose,
                                      bool *is_recycled);

/* Takes back a block whose source is FF_MAPPED. */
FF_INTERNAL void ff_large_release(ff_block *block);

#endif
