#include "contiguous.h"

#include "../os/os.h"

/* Fresh huge pages fill at 22 GB/s, and resident ones that fit the cache at 160. */
#define FRESH_COST 8

/* The caller writes about this much before a spinning helper has its part. */
#define HEAD_START (FF_MIN_PART / 8)

/* Holds the pattern itself, so that a helper fetches both at one go. */
typedef struct job {
    char *destination;
    size_t size;
    size_t first_end, chunk; /* the sizes of the first chunk and of the later ones */
    ff_pattern pattern;
    bool fresh;
} job;

static size_t chunk_start(const job *fill, size_t index) {
    return index ? ff_min(fill->first_end + (index - 1) * fill->chunk, fill->size) : 0;
}

static void fill_resident(const void *context, size_t first, size_t end) {
    const job *fill = context;
    size_t from = chunk_start(fill, first), to = chunk_start(fill, end);
    size_t part = to - from == fill->size ? fill->size : fill->size / FF_LOAD(ff_thread_limit);
    ff_pattern_write(fill->destination + from, to - from, &fill->pattern, from,
                     ff_pattern_lines(&fill->pattern, fill->size, part, fill->fresh));
}

/* One call faults in a chunk's pages, and they are filled while still in the cache. */
static void fill_fresh(const void *context, size_t first, size_t end) {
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
    job fill = {.destination = destination, .size = size, .pattern = *pattern, .fresh = fresh};
    /* Chunks meet between lines; or between huge pages, which two threads would both clear. */
    size_t unit = fresh ? FF_HUGE_PAGE : FF_LINE;
    size_t lead = fresh ? 0 : HEAD_START;
    fill.chunk = fresh ? unit : ff_round_up((size - lead) / ff_chunk_count(size) + unit, unit);
    size_t head = ff_gap_to(destination, unit);
    fill.first_end = lead + head + fill.chunk - (head < unit / 2 ? 0 : unit);
    size_t chunks = 1 + (size - ff_min(fill.first_end, size) + fill.chunk - 1) / fill.chunk;
    if (fresh)
        ff_share(fill_fresh, &fill, chunks, ff_min(size, FF_MAX_SIZE / FRESH_COST) * FRESH_COST);
    else
        ff_share(fill_resident, &fill, chunks, size);
}
