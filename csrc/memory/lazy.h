/* Blocks that cost memory only where they are written, whatever value they hold. */
#ifndef FF_LAZY_H
#define FF_LAZY_H

#include "../fill/pattern.h"
#include "../os/os.h"
#include "block.h"

/* The functions take this lock themselves. It is visible for the sake of fork. */
FF_INTERNAL extern ff_mutex ff_tiles_mutex;

/* A block of zeros whose data starts on a page, or NULL. */
FF_INTERNAL ff_block *ff_lazy_map(size_t size, size_t align);

/* Gives such a block its contents; a NULL `pattern` leaves them unspecified. Where the system
 * cannot do that for the pattern, destroys the block and returns false. */
FF_INTERNAL bool ff_lazy_fill(ff_block *block, const ff_pattern *pattern);

/* Resizes without copying, or returns NULL and leaves `block` unchanged. */
FF_INTERNAL ff_block *ff_lazy_resize(ff_block *block, size_t size);

FF_INTERNAL void ff_lazy_destroy(ff_block *block);

#endif
