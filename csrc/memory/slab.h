/* The tiniest blocks. Aligning each in an allocation of its own would double what a tiny array
 * costs, so they are packed into slabs: allocations that are cut into slots of one class. */
#ifndef FF_SLAB_H
#define FF_SLAB_H

#include "../os/os.h"
#include "small.h"

/* Above this, one more line for alignment adds under a fifth to what NumPy's array costs. */
#define FF_MAX_SLAB_LINES 8

/* The functions take this lock themselves. It is visible for the sake of fork. */
FF_INTERNAL extern ff_mutex ff_slabs_mutex;

FF_INTERNAL char *ff_slab_take(ff_size_class size_class);
FF_INTERNAL void ff_slab_give_back(char *block);

#endif
