/* Allocation policy: where a block comes from, how it gets its contents, and where it goes. */
#ifndef FF_POOL_H
#define FF_POOL_H

#include "../fill/pattern.h"

FF_INTERNAL void ff_pool_init(void);

/* `size` is at most FF_MAX_SIZE, and `align` a power of two from FASTFILL_MIN_ALIGN up. A NULL
 * `pattern` leaves the contents unspecified. */
FF_INTERNAL void *ff_pool_allocate(size_t size, size_t align, const ff_pattern *pattern,
                                   fastfill_paging paging);

/* Bytes that are added get `pattern`, unless that is NULL. */
FF_INTERNAL void *ff_pool_reallocate(void *data, size_t size, const ff_pattern *pattern);

FF_INTERNAL void ff_pool_free(void *data);
FF_INTERNAL fastfill_stats ff_pool_stats(void);

/* Gives all cached blocks back to the system, and returns their bytes. */
FF_INTERNAL size_t ff_pool_empty(void);

#endif
