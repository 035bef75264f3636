/* Blocks that cost memory only where they are written, whatever value they hold. */
#ifndef FF_LAZY_H
#define FF_LAZY_H

#include "../fill/pattern.h"
#include "block.h"

/* A NULL `pattern` leaves the contents unspecified. Returns NULL if the system refuses the size,
 * or cannot do this for the pattern. */
FF_INTERNAL ff_block *ff_lazy_create(size_t size, size_t align, const ff_pattern *pattern);

/* Resizes without copying, or returns NULL and leaves `block` unchanged. */
FF_INTERNAL ff_block *ff_lazy_resize(ff_block *block, size_t size);

FF_INTERNAL void ff_lazy_destroy(ff_block *block);

#endif
