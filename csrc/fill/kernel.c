#include "kernel.h"

#include <string.h>

/* A virtual machine reports the whole socket's cache but gets a share. On a Xeon that reports
 * 300 MiB, cached stores fell from 21 GB/s at 64 MiB to 9 at 128, where streaming held 18. */
#define MAX_USABLE_CACHE (32 * FF_MIB)

ff_kernel ff_active_kernel;

bool ff_kernel_choose(const char *name, size_t last_level_bytes) {
    static bool (*const best_first[])(ff_kernel *, size_t) = {
#if defined(FF_X86_64)
        ff_kernel_avx512,
        ff_kernel_avx2,
#elif defined(FF_AARCH64)
        ff_kernel_neon,
#endif
        ff_kernel_portable,
    };
    size_t usable =
        last_level_bytes ? ff_min(last_level_bytes, MAX_USABLE_CACHE) : MAX_USABLE_CACHE;
    for (size_t i = 0; i < sizeof best_first / sizeof *best_first; i++) {
        ff_kernel kernel;
        if (best_first[i](&kernel, usable) && (!name || !strcmp(name, kernel.name))) {
            kernel.cache_bytes = usable;
            ff_active_kernel = kernel;
            return true;
        }
    }
    return false;
}
