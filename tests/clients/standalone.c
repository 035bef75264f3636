/* A library with the core compiled in. */
#include <fastfill.h>

unsigned long long keep_block(size_t size) {
    fastfill_allocate_zeroed(size, 0);
    return fastfill_get_stats().live_bytes;
}
