#include "contiguous.h"

#include "../os/os.h"

/* Fresh huge pages fill at about a fifth of the speed of resident ones. */
#define FRESH_COST 4

typedef struct job {
    char *destination;
    size_t size;
    size_t chunk; /* a power of two: chunks meet at its multiples, so never inside a line */
    size_t lead;  /* how far the first chunk starts before `destination` */
    const ff_pattern *pattern;
    ff_lines *lines;
} job;

static size_t chunk_start(const job *fill, size_t index) {
    return index ? ff_min(index * fill->chunk - fill->lead, fill->size) : 0;
}

static void fill_resident(void *context, size_t first, size_t end) {
    const job *fill = context;
    size_t from = chunk_start(fill, first), to = chunk_start(fill, end);
    ff_pattern_write(fill->destination + from, to - from, fill->pattern, from, fill->lines);
}

/* One call faults in a chunk's pages, and they are filled while still in the cache. */
static void fill_fresh(void *context, size_t first, size_t end) {
    const job *fill = context;
    size_t page = ff_os_page_size();
    for (size_t index = first; index < end; index++) {
        char *from = fill->destination + chunk_start(fill, index);
        char *to = fill->destination + chunk_start(fill, index + 1);
        from += ff_gap_to(from, page);
        if (from < to) ff_os_populate(from, ff_round_up((size_t)(to - from), page));
        fill_resident(context, index, index + 1);
    }
}

void ff_fill_long(char *destination, size_t size, const ff_pattern *pattern, bool fresh) {
    job fill = {
        .destination = destination,
        .size = size,
        /* Two threads that fault on one huge page would both clear it. */
        .chunk = fresh ? FF_HUGE_PAGE : ff_chunk_bytes(size),
        .pattern = pattern,
        .lines = ff_pattern_lines(pattern, size, fresh),
    };
    fill.lead = (uintptr_t)destination & (fill.chunk - 1);
    size_t chunks = (fill.lead + size + fill.chunk - 1) / fill.chunk;
    if (fresh)
        ff_share(fill_fresh, &fill, chunks, ff_min(size, FF_MAX_SIZE / FRESH_COST) * FRESH_COST);
    else
        ff_share(fill_resident, &fill, chunks, size);
}
