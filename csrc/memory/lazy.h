/* Blocks that cost memory only where they are written, whatever value they hold. */
#ifndef FF_LAZY_H
#define FF_LAZY_H

#include "../fill/pattern.h"
#include "block.h"

/* Gives a new lazy mapping its contents; a NULL `pattern` leaves them unspecified. Where the
 * system cannot do that for the pattern, destroys the block and returns false. */
FF_INTERNAL bool ff_lazy_fill(ff_block *block, size_t size, const ff_pattern *pattern);

/* Resizes without copying, or returns NULL and leaves `block` unchanged. */
FF_INTERNAL ff_block *ff_lazy_resize(ff_block *block, size_t size);

FF_INTERNAL void ff_lazy_destroy(ff_block *block);

#endif
