/* When a recycled large block may serve as zeros. Clearing it is faster than new pages if the
 * program then uses it densely, but makes it resident. No value depends on these answers. */
#ifndef FF_DENSITY_H
#define FF_DENSITY_H

#include "block.h"

typedef enum ff_clearing {
    FF_NOT_LAZY,   /* the block will be written anyway, or not at all */
    FF_ON_TRUST,   /* little is at stake */
    FF_ON_EVIDENCE /* only where dense use is likely; the block is then watched */
} ff_clearing;

typedef enum ff_use { FF_UNWATCHED, FF_DENSE, FF_SPARSE, FF_TURNED_SPARSE } ff_use;

/* Samples a block that is being freed, and notes the result in its history. */
FF_INTERNAL ff_use ff_density_inspect(ff_block *block);

/* The following need the ledger's lock. */

/* The terms for zeros that could as well be lazy. */
FF_INTERNAL ff_clearing ff_density_terms(size_t size);
FF_INTERNAL bool ff_density_vouches_for(const ff_block *block);

/* Called as a recycled block is handed out, and as any large block is freed. */
FF_INTERNAL void ff_density_charge(ff_block *block, size_t size, ff_clearing clearing);
FF_INTERNAL void ff_density_settle(const ff_block *block, ff_use use);

#endif
