/* Guessing whether the program will use a large block densely, that is, write nearly all of it.
 *
 * Two things are faster for a dense block, and waste memory on a sparse one: clearing cached pages
 * to serve as zeros, and giving huge pages to all of a block whose contents are unspecified. The
 * guesses come from earlier blocks of about the same size. No value depends on them. This file
 * keeps its facts about a block in the block's `note`. */
#ifndef FF_DENSITY_H
#define FF_DENSITY_H

#include "block.h"

/* Whether a block that is being freed is worth caching. Zeros that were barely used are not, so
 * that the next ones are lazy. Call this before ff_density_settle, and without the lock. */
FF_INTERNAL bool ff_density_inspect(ff_block *block);

/* The following need the ledger's lock. */

FF_INTERNAL bool ff_density_may_clear(size_t size);

/* Called for each block of zeros that could have been lazy. Returns its note. */
FF_INTERNAL uint64_t ff_density_note_zeros(size_t size, bool is_cleared);

/* Whether new pages with unspecified contents may all be huge. If not, pass the block that is made
 * to ff_density_watch, so that its use can inform later answers. */
FF_INTERNAL bool ff_density_expects_writes(size_t size);
FF_INTERNAL void ff_density_watch(ff_block *block);

/* True only for a watched block that is being freed. */
FF_INTERNAL bool ff_density_was_left_unwritten(ff_block *block);

/* Learns from a block that is being freed. */
FF_INTERNAL void ff_density_settle(ff_block *block);

#endif
