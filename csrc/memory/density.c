#include "density.h"

#include <string.h>

#include "../os/os.h"

#define SAMPLES 16
#define MAX_UNUSED_SAMPLES 2

/* Wide enough to catch one write in each row of a large matrix, which faults in every huge page. */
#define WINDOW_BYTES (64 * FF_KIB)

/* Residency is no proof of use, since our own clearing causes it; it is asked first because
 * reading an absent page would fault. */
static bool is_used(const char *window, size_t size, bool resident) {
    return (resident || ff_os_is_resident(window)) &&
           (window[0] || memcmp(window, window + 1, size - 1) != 0);
}

bool ff_was_used_densely(const char *data, size_t size, bool resident) {
    size_t stretch = size / SAMPLES, window = ff_min(stretch / 2, WINDOW_BYTES);
    if (!window) return false;
    uint64_t random = ff_os_nanoseconds(); /* fixed places could fall in step with sparse writes */
    for (size_t i = 0, unused = 0; i < SAMPLES; i++) {
        random = random * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
        size_t offset = i * stretch + (size_t)((random >> 16) % (stretch - window));
        if (!is_used(data + offset, window, resident) && ++unused > MAX_UNUSED_SAMPLES)
            return false;
    }
    return true;
}
