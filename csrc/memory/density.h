/* Whether a program really used a large block of zeros. Only speed depends on the answer. */
#ifndef FF_DENSITY_H
#define FF_DENSITY_H

#include "../common.h"

/* `resident` says that reading the block cannot fault. */
FF_INTERNAL bool ff_was_used_densely(const char *data, size_t size, bool resident);

#endif
