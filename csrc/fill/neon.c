/* NEON, which every AArch64 CPU has. Its cores stream long runs of stores by themselves. */
#include "kernel.h"

#ifdef FF_AARCH64
#include <arm_neon.h>

static void store(char *line, size_t count, const unsigned char *vector) {
    uint8x16_t value = vld1q_u8(vector);
    for (uint8_t *at = (uint8_t *)line; count; count--, at += FF_LINE) {
        vst1q_u8(at, value);
        vst1q_u8(at + FF_VECTOR, value);
        vst1q_u8(at + 2 * FF_VECTOR, value);
        vst1q_u8(at + 3 * FF_VECTOR, value);
    }
}

static void shuffle(char *to, size_t to_step, const char *from, size_t from_step, size_t groups,
                    const unsigned char *table) {
    for (; groups; groups--, to += to_step, from += from_step) {
        uint8x16_t items = vld1q_u8((const uint8_t *)from);
        for (size_t done = 0; done < to_step; done += FF_VECTOR)
            vst1q_u8((uint8_t *)to + done, vqtbl1q_u8(items, vld1q_u8(table + done)));
    }
}

/* The portable kernel's other loops are compiled to NEON as they are. */
bool ff_kernel_neon(ff_kernel *kernel, size_t cache_bytes) {
    ff_kernel_portable(kernel, cache_bytes);
    kernel->name = "neon";
    kernel->store = store;
    kernel->loops.shuffle = shuffle;
    return true;
}

#endif
