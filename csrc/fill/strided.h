/* Filling an n-dimensional view. */
#ifndef FF_STRIDED_H
#define FF_STRIDED_H

#include "../common.h"

/* As fastfill_fill_strided, once its pointers and `ndim` are known to be valid. */
FF_INTERNAL fastfill_status ff_fill_strided(char *destination, int ndim, const ptrdiff_t *shape,
                                            const ptrdiff_t *strides, const void *element,
                                            size_t element_size);

#endif
