#include "density.h"

#include <string.h>

#include "../os/os.h"

/* glibc too clears recycled blocks with stores below the first size, and keeps up to the second
 * for reuse. Within them, clearing on trust leaves zeros about as lazy as NumPy's. */
#define TRUSTED_BELOW (32 * FF_MIB)
#define MAX_TRUSTED_BYTES (64 * FF_MIB)

/* Use is seen only when a block is freed. Each dense one vouches for this many further zeros,
 * so that a program that turns sparse and keeps its arrays soon gets lazy ones too. */
#define ZEROS_PER_DENSE_FREE 4

/* Dense is about seven eighths used. Few samples keep the check far cheaper than the clearing. */
#define SAMPLES 16
#define MAX_UNUSED_SAMPLES 2

/* Wide enough to catch one write in each row of a large matrix, which faults in every huge page. */
#define WINDOW_BYTES (64 * FF_KIB)

static size_t cleared; /* the live bytes that were cleared on trust */
static size_t vouched; /* the zeros that may still be cleared on evidence */

/* Residency is no proof of use, since our own clearing causes it; it is asked first because
 * reading an absent page would fault. */
static bool is_used(const char *window, size_t size, bool resident) {
    return (resident || ff_os_is_resident(window)) &&
           (window[0] || memcmp(window, window + 1, size - 1) != 0);
}

static size_t draw(uint64_t *random, size_t bound) {
    *random = *random * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (size_t)((*random >> 16) % bound);
}

/* `resident` says that reading the block cannot fault. Otherwise each sample is a system call, so
 * an unused first one settles it: a dense block that is misjudged costs one more fresh mapping. */
static bool was_used_densely(const char *data, size_t size, bool resident) {
    size_t stretch = size / SAMPLES, window = ff_min(stretch / 2, WINDOW_BYTES);
    if (!window) return false;
    uint64_t random = ff_os_nanoseconds(); /* fixed places could fall in step with sparse writes */
    for (size_t i = 0, unused = 0, first = draw(&random, SAMPLES); i < SAMPLES; i++) {
        size_t offset = (first + i) % SAMPLES * stretch + draw(&random, stretch - window);
        if (is_used(data + offset, window, resident)) continue;
        if (++unused > MAX_UNUSED_SAMPLES || (i == 0 && !resident)) return false;
    }
    return true;
}

ff_use ff_density_inspect(ff_block *block) {
    if (!(block->history & FF_WATCHED)) return FF_UNWATCHED;
    bool was_cleared = block->history & FF_ZEROS_WERE_DENSE;
    bool dense = was_used_densely(ff_data(block), block->size, was_cleared);
    block->history = dense ? FF_ZEROS_WERE_DENSE : 0;
    return dense ? FF_DENSE : was_cleared ? FF_TURNED_SPARSE : FF_SPARSE;
}

ff_clearing ff_density_terms(size_t size) {
    return size < TRUSTED_BELOW && cleared + size <= MAX_TRUSTED_BYTES ? FF_ON_TRUST
                                                                       : FF_ON_EVIDENCE;
}

bool ff_density_vouches_for(const ff_block *block) {
    return vouched && (block->history & FF_ZEROS_WERE_DENSE);
}

void ff_density_charge(ff_block *block, size_t size, ff_clearing clearing) {
    cleared += block->cleared = clearing == FF_ON_TRUST ? (uint32_t)size : 0;
    vouched -= clearing == FF_ON_EVIDENCE;
}

void ff_density_settle(const ff_block *block, ff_use use) {
    cleared -= block->cleared;
    if (use == FF_DENSE) vouched = ZEROS_PER_DENSE_FREE;
    if (use == FF_TURNED_SPARSE) vouched = 0;
}
