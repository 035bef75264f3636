/* Plain C, for any CPU. */
#include <string.h>

#include "loops.h"

/* Below a few lines, the call costs more than the C library can gain. */
#define MEMSET_FROM (4 * FF_LINE)

static void store(char *line, size_t count, const unsigned char *vector) {
    unsigned char value[FF_VECTOR]; /* a copy that the stores cannot alias stays in a register */
    memcpy(value, vector, FF_VECTOR);
    for (; count; count--, line += FF_LINE) {
        memcpy(line, value, FF_VECTOR);
        memcpy(line + FF_VECTOR, value, FF_VECTOR);
        memcpy(line + 2 * FF_VECTOR, value, FF_VECTOR);
        memcpy(line + 3 * FF_VECTOR, value, FF_VECTOR);
    }
}

/* The C library knows the CPU's cache-line-zeroing instruction, such as Arm's DC ZVA. */
static void zero(char *line, size_t count, const unsigned char *vector) {
    (void)vector;
    memset(line, 0, count * FF_LINE);
}

FF_DEFINE_LOOPS()

static void masked(char *to, size_t count, const unsigned char *mask, uint64_t word, size_t size) {
    for (; count >= FF_MASK_BITS; count -= FF_MASK_BITS) {
        ff_store_by_bits(to, ff_mask_bits(mask), word, size);
        to += FF_MASK_BITS * size;
        mask += FF_MASK_BITS;
    }
    ff_store_by_bytes(to, count, mask, word, size);
}

static void channels(char *to, const char *const *sources, size_t first, size_t end, size_t count,
                     size_t size) {
    ff_channels_any(to, sources, first, end, count, size);
}

bool ff_kernel_portable(ff_kernel *kernel, size_t cache_bytes) {
    (void)cache_bytes;
    *kernel = (ff_kernel){.name = "portable",
                          .share_from = FF_SHARE_FROM,
                          .store = store,
                          .zero = {zero, MEMSET_FROM},
                          .loops = {masked, select_loop, ramp_loop, runs_loop, channels, NULL}};
    return true;
}
