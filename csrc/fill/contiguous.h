/* Filling one run of memory, on several threads if it is long. */
#ifndef FF_CONTIGUOUS_H
#define FF_CONTIGUOUS_H

#include "pattern.h"
#include "workers.h"

FF_INTERNAL void ff_fill_long(char *destination, size_t size, const ff_pattern *pattern,
                              bool fresh);

/* `fresh` is a hint that the pages are not resident yet. */
static inline void ff_fill(char *destination, size_t size, const ff_pattern *pattern, bool fresh) {
    if (size < ff_active_kernel.share_from && !fresh)
        ff_pattern_write(destination, size, pattern, 0,
                         ff_pattern_lines(pattern, size, size, false));
    else
        ff_fill_long(destination, size, pattern, fresh);
}

#endif
