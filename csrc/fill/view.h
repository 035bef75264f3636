/* A strided view reduced to its simplest form. Order does not matter to a fill, so reversed and
 * transposed views become plain ones, and often a single run. */
#ifndef FF_VIEW_H
#define FF_VIEW_H

#include "../common.h"

typedef struct ff_axis {
    size_t count, stride;
} ff_axis;

typedef struct ff_view {
    char *first;                     /* the lowest address */
    size_t run;                      /* contiguous bytes at each position; 0 if the view is empty */
    size_t runs;                     /* the product of the counts */
    bool disjoint;                   /* no two runs can share a byte */
    int ndim;                        /* 0 for a single run */
    ff_axis axes[FASTFILL_MAX_DIMS]; /* by rising stride; every count is above 1 */
} ff_view;

FF_INTERNAL fastfill_status ff_view_init(ff_view *view, char *origin, int ndim,
                                         const ptrdiff_t *shape, const ptrdiff_t *strides,
                                         size_t element_size);

#endif
