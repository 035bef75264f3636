/* Whether a fill should be shared between threads.
 *
 * A shared fill leaves parts of the array in other cores' caches, from where the program must
 * fetch them. So it pays only for an array that is too large for any cache, or for one that the
 * program is not about to use. The sign of the second is a series: fills that follow each other
 * with next to no time in between. */
#ifndef FF_SHARING_H
#define FF_SHARING_H

#include "../common.h"

/* How long a helper looks for the next fill before it sleeps. It is about twice the cost of waking
 * one, so an idle process wastes little. */
#define FF_SPIN_NANOSECONDS 20000

/* Starts as all zeros. */
typedef struct ff_sharing {
    size_t series_cost;  /* of the present series, without its first fill */
    size_t short_series; /* how many in a row were shared, and ended before that had paid */
    bool is_shared;      /* the decision on the latest fill */
} ff_sharing;

/* The state after one more fill. `cost` is the bytes of a plain fill that takes as long, `gap` the
 * nanoseconds since the last fill ended, and `cache_bytes` the size of the CPU's largest cache. */
FF_INTERNAL ff_sharing ff_decide_sharing(ff_sharing before, size_t cost, uint64_t gap,
                                         size_t cache_bytes);

#endif
