/* A non-zero value is one filled tile, mapped privately again and again. */
#include "lazy.h"

#include "../fill/contiguous.h"
#include "../os/os.h"

/* A quarter of Linux's default limit for a process. One block takes a share of what is left, so
 * tiles grow as blocks accumulate. */
#define MAX_MAPPINGS 16384
#define SHARES 16

/* Smaller blocks, which cost little to fill eagerly, leave half of the mappings to larger ones. */
#define PRIORITY_FROM (64 * FF_MIB)

/* Making a mapping takes as long as writing this much of the tile. */
#define MAPPING_COST_BYTES (4 * FF_KIB)

/* The tile is written from a seed this long, in few calls, and the seed stays in the cache. */
#define SEED_BYTES (64 * FF_KIB)

static _Atomic size_t mappings;

/* A multiple of the page and the period that balances the two costs, or 0 if none saves memory. */
static size_t choose_tile(size_t size, size_t period, size_t page) {
    size_t budget = size < PRIORITY_FROM ? MAX_MAPPINGS / 2 : MAX_MAPPINGS;
    size_t allowed = (budget - ff_min(FF_LOAD(mappings), budget)) / SHARES, tile;
    if (!ff_multiply(period, ff_copies_to_align(period, page), &tile)) return 0;
    while (tile < size && (size / tile >= allowed || size / tile > tile / MAPPING_COST_BYTES))
        tile *= 2;
    return tile < size ? tile : 0;
}

static bool cover_with_tiles(ff_block *block, size_t size, const ff_pattern *pattern) {
    size_t page = ff_os_page_size(), period = pattern->period;
    size_t tile = choose_tile(size, period, page);
    if (!tile) return false;
    size_t length = ff_round_up(size, page);
    block->mappings = (uint32_t)((length - 1) / tile + 1);
    atomic_fetch_add(&mappings, block->mappings);
    size_t seed = ff_min(tile, ff_max(SEED_BYTES / period, 1) * period);
    ff_fill(ff_data(block), seed, pattern, true);
    return ff_os_map_tiles(ff_data(block), length, tile, ff_data(block), seed);
}

bool ff_lazy_fill(ff_block *block, size_t size, const ff_pattern *pattern) {
    if (!pattern || pattern->is_zero || cover_with_tiles(block, size, pattern)) return true;
    ff_lazy_destroy(block);
    return false;
}

ff_block *ff_lazy_resize(ff_block *block, size_t size) {
    /* Pages past the end of a tile would fault when touched. */
    return block->mappings && size > block->capacity ? NULL : ff_block_remap(block, size);
}

void ff_lazy_destroy(ff_block *block) {
    atomic_fetch_sub(&mappings, block->mappings);
    ff_block_destroy(block);
}
