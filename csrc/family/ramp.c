#include "parts.h"

static void write_range(const void *context, size_t first, size_t end) {
    const ff_ramp *ramp = context;
    size_t stop = first + ff_head_count(ramp->to + first * ramp->size, end - first, ramp->size);
    for (; first < end; first = stop, stop = end) ff_active_kernel.loops.ramp(ramp, first, stop);
}

void ff_write_ramp(const ff_ramp *ramp, size_t count) {
    ff_share_items(write_range, ramp, count, count * ramp->size);
}
