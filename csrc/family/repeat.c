#include "parts.h"

/* A shuffle serves short items that repeat up to this often. Beyond, one store covers a run. */
#define MAX_SHUFFLED_TIMES 8

/* Fewer items do not repay drawing the shuffle's table. */
#define SHUFFLE_FROM 128

/* Writes item i `times[i * times_step]` times, and nothing from `end` on. */
static void write_runs(char *to, const char *end, const char *from, size_t count,
                       const ptrdiff_t *times, size_t times_step, size_t size) {
    size_t i = 0;
    if (ff_fits_word(size) && (size_t)(end - to) > 4 * FF_LINE)
        i = ff_active_kernel.loops.runs(&to, end, from, count, times, times_step, size);
    for (size_t room = (size_t)(end - to) / size; i < count; i++) {
        size_t repeats = ff_min((size_t)times[i * times_step], room);
        ff_copy_often(to, from + i * size, size, repeats);
        to += repeats * size;
        room -= repeats;
    }
}

/* Returns how many items it did. It leaves the last few, as a shuffle reads and writes ahead. */
static size_t shuffle_items(char *to, const char *from, size_t count, size_t size, size_t times) {
    if (!ff_active_kernel.loops.shuffle || size > FF_VECTOR || times > MAX_SHUFFLED_TIMES ||
        count < SHUFFLE_FROM)
        return 0;
    unsigned char table[FF_VECTOR * MAX_SHUFFLED_TIMES] = {0}, *entry = table;
    size_t per_group = FF_VECTOR / size, groups = (count - 2 * FF_VECTOR) / per_group;
    for (size_t item = 0; item < per_group; item++)
        for (size_t copy = 0; copy < times; copy++)
            for (size_t byte = 0; byte < size; byte++)
                *entry++ = (unsigned char)(item * size + byte);
    ff_active_kernel.loops.shuffle(to, per_group * size * times, from, per_group * size, groups,
                                   table);
    return groups * per_group;
}

static void repeat_items(char *to, const char *from, size_t count, size_t size, size_t times) {
    size_t done = shuffle_items(to, from, count, size, times);
    ptrdiff_t each = (ptrdiff_t)times;
    write_runs(to + done * size * times, to + count * size * times, from + done * size,
               count - done, &each, 0, size);
}

/* A tiling is nested levels. Each is `count` blocks of the next level, all of which then occur
 * `times` times. Axes that are not repeated are folded into the level before them. */
typedef struct level {
    size_t count, times;
    size_t from_bytes, to_bytes; /* of one of its blocks */
} level;

typedef struct tiling {
    char *to;
    const char *from;
    const level *outer, *last;
} tiling;

static void tile_level(tiling job, bool may_share);

static void tile_blocks(const void *context, size_t first, size_t end) {
    tiling job = *(const tiling *)context;
    const level *outer = job.outer++;
    job.to += first * outer->to_bytes;
    job.from += first * outer->from_bytes;
    if (job.outer == job.last) {
        repeat_items(job.to, job.from, end - first, outer->from_bytes, job.last->times);
        return;
    }
    for (; first < end; first++, job.to += outer->to_bytes, job.from += outer->from_bytes)
        tile_level(job, false);
}

static void tile_level(tiling job, bool may_share) {
    size_t bytes = job.outer->count * job.outer->to_bytes, copies = job.outer->times - 1;
    if (job.outer == job.last)
        ff_copy(job.to, job.from, bytes);
    else if (job.outer->count == 1)
        tile_level((tiling){job.to, job.from, job.outer + 1, job.last}, may_share);
    else
        ff_share_items(tile_blocks, &job, job.outer->count, may_share ? 2 * bytes : 0);
    if (may_share && bytes * copies >= ff_active_kernel.share_from)
        fastfill_fill(job.to + bytes, copies, job.to, bytes);
    else
        ff_copy_often(job.to + bytes, job.to, bytes, copies);
}

void ff_write_tiled(char *to, const char *from, int ndim, const ptrdiff_t *shape,
                    const ptrdiff_t *times, size_t size) {
    level levels[FASTFILL_MAX_DIMS + 1], *last = levels;
    *last = (level){.count = 1, .times = 1};
    for (int axis = 0; axis < ndim; axis++) {
        if (times[axis] > 1 && last->count > 1) *++last = (level){.count = 1, .times = 1};
        last->times *= (size_t)times[axis];
        last->count *= (size_t)shape[axis];
    }
    last->from_bytes = last->to_bytes = size;
    for (level *inner = last; inner > levels; inner--) {
        inner[-1].from_bytes = inner->count * inner->from_bytes;
        inner[-1].to_bytes = inner->count * inner->to_bytes * inner->times;
    }
    tile_level((tiling){to, from, levels, last}, true);
}

/* Rows are cut into parts, so that threads can share even a single one. That takes another pass
 * over the counts, and so is done only for a result that is sure to be shared: one larger than the
 * cache. */
#define MAX_PARTS (2 * FF_MAX_THREADS)

typedef struct counted {
    char *to;
    const char *from;
    size_t count, total, size;
    const ptrdiff_t *times;
    size_t parts, starts[MAX_PARTS + 1]; /* where each part starts in a row of the destination */
} counted;

static size_t first_item(const counted *job, size_t part) {
    return part == job->parts ? job->count : job->count / job->parts * part;
}

static void repeat_parts(const void *context, size_t first, size_t end) {
    const counted *job = context;
    size_t size = job->size, row = first / job->parts, part = first % job->parts;
    for (; first < end; first++) {
        char *to = job->to + row * job->total * size;
        size_t item = first_item(job, part);
        write_runs(to + job->starts[part] * size, to + job->starts[part + 1] * size,
                   job->from + (row * job->count + item) * size, first_item(job, part + 1) - item,
                   job->times + item, 1, size);
        if (++part == job->parts) part = 0, row++;
    }
}

void ff_repeat_each(char *to, const char *from, size_t rows, size_t count, const ptrdiff_t *times,
                    size_t total, size_t size) {
    counted job = {to, from, count, total, size, times, .parts = 1};
    size_t cost = rows * total * size;
    if (rows < MAX_PARTS && cost >= ff_active_kernel.cache_bytes)
        job.parts = ff_min(count, MAX_PARTS);
    for (size_t part = 1, item = 0, sum = 0; part < job.parts; part++) {
        for (size_t end = first_item(&job, part); item < end; item++) sum += (size_t)times[item];
        /* The bounds matter only if another thread is changing the counts. */
        job.starts[part] = ff_min(ff_max(sum, job.starts[part - 1]), total);
    }
    job.starts[job.parts] = total;
    ff_share_items(repeat_parts, &job, rows * job.parts, cost);
}
