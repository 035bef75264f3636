/* Whether a program really used a large block of zeros. Only speed depends on the answer. */
#ifndef FF_DENSITY_H
#define FF_DENSITY_H

#include "../common.h"

/* Up to here glibc clears recycled memory with stores, and above it maps lazy pages. Keeping to
 * the same line keeps zeros as lazy as NumPy's. */
#define FF_LAZY_ZEROS_FROM (32 * FF_MIB)

/* `size` is at least FF_LAZY_ZEROS_FROM, and `data` is aligned to a cache line. */
FF_INTERNAL bool ff_was_used_densely(const char *data, size_t size);

#endif
