/* A value other than zero is written once to a tile, which is mapped privately again and again.
 * A longer tile takes more memory, and a shorter one more mappings, of which a process has few. */
#include "lazy.h"

#include <stdlib.h>

#include "../fill/contiguous.h"

/* All lazy blocks together use at most a quarter of Linux's default limit on mappings. One block
 * takes at most one share of what is left, so tiles grow as blocks accumulate. */
#define MAX_MAPPINGS 16384
#define SHARES 16

/* Smaller blocks, which cost little to fill at once, leave half of the mappings to larger ones. */
#define PRIORITY_FROM (64 * FF_MIB)

/* Making a mapping takes as long as writing this much of the tile. */
#define MAPPING_COST_BYTES (4 * FF_KIB)

/* Live blocks of one value share a tile, which needs an open file. This many values can. */
#define MAX_VALUES 8

/* A tile is at least one part in this many of all the live blocks that use it. Each doubling of
 * their total then takes half that many mappings. */
#define TILES_PER_VALUE 2048

/* The tile is written from a seed this long, in few calls, and the seed stays in the CPU's cache.
 */
#define SEED_BYTES (64 * FF_KIB)

/* A block's note holds its count of mappings, and above that its value's index plus one. */
#define VALUE_SHIFT 32

typedef struct value {
    void *bytes; /* one period of the pattern */
    size_t period, blocks;
    uint64_t total; /* the bytes of those blocks */
    ff_tile tile;
} value;

ff_mutex ff_tiles_mutex = FF_MUTEX_INIT;
static value values[MAX_VALUES];
static size_t mappings;

/* The entry for a pattern, which is new if it has no blocks; or NULL. */
static value *find_value(const ff_pattern *pattern) {
    const void *bytes = pattern->element ? pattern->element : pattern->repeated;
    value *vacant = NULL;
    for (value *known = values; known < values + MAX_VALUES; known++) {
        if (!known->blocks)
            vacant = known;
        else if (known->period == pattern->period && !memcmp(known->bytes, bytes, known->period))
            return known;
    }
    void *copy = vacant ? malloc(pattern->period) : NULL;
    if (!copy) return NULL;
    *vacant = (value){.bytes = memcpy(copy, bytes, pattern->period), .period = pattern->period};
    return vacant;
}

/* A multiple of the page and the period that balances the costs, or 0 if none saves memory. */
static size_t choose_tile_length(size_t size, size_t period, const value *shared) {
    size_t budget = size < PRIORITY_FROM ? MAX_MAPPINGS / 2 : MAX_MAPPINGS;
    size_t allowed = (budget - ff_min(mappings, budget)) / SHARES, tile;
    if (!allowed || !ff_multiply(period, ff_copies_to_align(period, ff_os_page_size()), &tile) ||
        tile >= size)
        return 0;
    while (tile < size && (size / tile >= allowed || size / tile > tile / MAPPING_COST_BYTES ||
                           tile < shared->total / TILES_PER_VALUE))
        tile *= 2;
    return tile < size || shared->blocks ? ff_max(tile, shared->tile.length) : 0;
}

static bool cover_with_tiles(ff_block *block, const ff_pattern *pattern) {
    value own = {0}, *shared = find_value(pattern), *used = shared ? shared : &own;
    size_t period = pattern->period, length = ff_round_up(block->size, ff_os_page_size());
    size_t tile_length = choose_tile_length(block->size, period, used);
    if (shared) {
        shared->blocks++;
        block->note = (uint64_t)(shared - values + 1) << VALUE_SHIFT;
    }
    if (!tile_length) return false;
    size_t count = (length - 1) / tile_length + 1, seed = ff_max(SEED_BYTES / period, 1) * period;
    block->note |= count;
    mappings += count;
    used->total += block->size;
    ff_fill(ff_data(block), seed, pattern, true);
    bool is_covered =
        ff_os_map_tile(ff_data(block), length, &used->tile, tile_length, ff_data(block), seed);
    ff_os_close_tile(&own.tile);
    return is_covered;
}

ff_block *ff_lazy_map(size_t size, size_t align) {
    size_t length = ff_block_length(size, align);
    char *start = ff_os_map(length);
    if (!start) return NULL;
    ff_os_advise_huge_pages(start, length, false);
    return ff_block_in_pages((ff_range){start, length}, size, align, FF_LAZY);
}

bool ff_lazy_fill(ff_block *block, const ff_pattern *pattern) {
    if (!pattern || pattern->is_zero) return true;
    ff_os_lock(&ff_tiles_mutex);
    bool is_covered = cover_with_tiles(block, pattern);
    ff_os_unlock(&ff_tiles_mutex);
    if (!is_covered) ff_lazy_destroy(block);
    return is_covered;
}

ff_block *ff_lazy_resize(ff_block *block, size_t size) {
    /* Pages past the end of a tile would fault when touched. */
    return block->note && size > ff_capacity(block) ? NULL : ff_block_remap(block, size);
}

void ff_lazy_destroy(ff_block *block) {
    size_t number = (size_t)(block->note >> VALUE_SHIFT);
    ff_os_lock(&ff_tiles_mutex);
    mappings -= (uint32_t)block->note;
    if (number) {
        value *shared = &values[number - 1];
        shared->total -= shared->total < block->size ? shared->total : block->size;
        if (!--shared->blocks) {
            ff_os_close_tile(&shared->tile);
            free(shared->bytes);
        }
    }
    ff_os_unlock(&ff_tiles_mutex);
    ff_block_destroy(block);
}
