#include "../fill/loops.h"
#include "parts.h"

/* Bounds a buffer on the stack. */
#define BATCH_ROWS 256

/* Up to this length, copying a row is quicker than filling its two sides. */
#define SHORT_ROW_BYTES 512

FF_ALWAYS_INLINE void copy_sized(char *to, ptrdiff_t to_step, const char *from, ptrdiff_t from_step,
                                 size_t count, size_t size) {
    /* Four at a turn, as a loop of one short copy is bound by its branch. */
    ptrdiff_t i = 0;
    for (; i + 4 <= (ptrdiff_t)count; i += 4)
        for (ptrdiff_t j = 0; j < 4; j++)
            ff_copy(to + (i + j) * to_step, from + (i + j) * from_step, size);
    for (; i < (ptrdiff_t)count; i++) ff_copy(to + i * to_step, from + i * from_step, size);
}

void ff_copy_spaced(char *to, ptrdiff_t to_step, const char *from, ptrdiff_t from_step,
                    size_t count, size_t size) {
    if (to_step == (ptrdiff_t)size && from_step == to_step)
        ff_copy(to, from, count * size);
    else if (ff_fits_word(size))
        FF_FOR_SIZE(size, copy_sized, to, to_step, from, from_step, count);
    else
        copy_sized(to, to_step, from, from_step, count, size);
}

typedef struct interleaving {
    char *to;
    const char *const *sources;
    size_t count, size;
} interleaving;

static void copy_sources(const void *context, size_t first, size_t end) {
    const interleaving *job = context;
    for (size_t i = first; i < end; i++)
        ff_copy(job->to + i * job->size, job->sources[i], job->size);
}

/* Narrow elements of a group of sources are first packed together, to be copied as one. */
static void interleave_batch(const interleaving *job, size_t first, size_t rows) {
    size_t size = job->size, row_bytes = job->count * size;
    size_t group = ff_fits_word(size) ? ff_min(sizeof(uint64_t) / size, FF_MAX_CHANNELS) : 1;
    char packed[BATCH_ROWS * sizeof(uint64_t)];
    for (size_t i = 0; i < job->count; i += group) {
        while (group > job->count - i) group /= 2;
        const char *from[FF_MAX_CHANNELS];
        for (size_t j = 0; j < group; j++) from[j] = job->sources[i + j] + first * size;
        if (group > 1) ff_active_kernel.loops.channels(packed, from, 0, rows, group, size);
        ff_copy_spaced(job->to + first * row_bytes + i * size, (ptrdiff_t)row_bytes,
                       group > 1 ? packed : from[0], (ptrdiff_t)(group * size), rows, group * size);
    }
}

static void interleave_rows(const void *context, size_t first, size_t end) {
    const interleaving *job = context;
    size_t size = job->size, row_bytes = job->count * size;
    if (job->count > 1 && job->count <= FF_MAX_CHANNELS && ff_fits_word(size)) {
        ff_active_kernel.loops.channels(job->to, job->sources, first, end, job->count, size);
        return;
    }
    size_t batch = ff_max(ff_min(FF_BATCH_BYTES / row_bytes, BATCH_ROWS), FF_LINE / size + 1);
    for (; first < end; first += batch) interleave_batch(job, first, ff_min(batch, end - first));
}

void ff_interleave(char *to, const char *const *sources, size_t count, size_t rows, size_t size) {
    interleaving job = {to, sources, count, size};
    size_t cost = 2 * rows * count * size;
    if (rows == 1)
        ff_share_items(copy_sources, &job, count, cost);
    else
        ff_share_items(interleave_rows, &job, rows, cost);
}

static inline void write_side(char *to, size_t offset, size_t bytes, ff_side side,
                              const ff_pattern *pattern) {
    if (side.array)
        ff_copy(to + offset, side.array + offset, bytes);
    else if (side.element)
        ff_pattern_write_part(to + offset, bytes, pattern);
}

static inline size_t clamp_cut(int64_t cut, size_t columns) {
    return cut < 0 ? 0 : (size_t)(cut < (int64_t)columns ? cut : (int64_t)columns);
}

static void write_cut_rows(const void *context, size_t first, size_t end) {
    const ff_cut_rows job = *(const ff_cut_rows *)context;
    ff_pattern left, right;
    if (job.left.element) ff_pattern_init(&left, job.left.element, job.size);
    if (job.right.element) ff_pattern_init(&right, job.right.element, job.size);
    size_t row_bytes = job.columns * job.size, in_matrix = job.cuts ? 0 : first % job.matrix_rows;
    for (size_t row = first; row < end; row++) {
        int64_t cut = job.cuts ? job.cuts[row] : job.first_cut + (int64_t)in_matrix;
        size_t bytes = clamp_cut(cut, job.columns) * job.size;
        write_side(job.to, row * row_bytes, bytes, job.left, &left);
        write_side(job.to, row * row_bytes + bytes, row_bytes - bytes, job.right, &right);
        if (++in_matrix == job.matrix_rows) in_matrix = 0;
    }
}

/* Every row is a stretch of one row of left elements followed by one of right elements. Copying
 * that takes no branch that depends on the cut. */
static void write_short_rows(const void *context, size_t first, size_t end) {
    const ff_cut_rows job = *(const ff_cut_rows *)context;
    size_t row_bytes = job.columns * job.size;
    char sides[2 * SHORT_ROW_BYTES];
    ff_copy_often(sides, job.left.element, job.size, job.columns);
    ff_copy_often(sides + row_bytes, job.right.element, job.size, job.columns);
    for (size_t row = first; row < end; row++) {
        size_t left_bytes = clamp_cut(job.cuts[row], job.columns) * job.size;
        ff_copy(job.to + row * row_bytes, sides + row_bytes - left_bytes, row_bytes);
    }
}

/* Writes each place of a matrix for a batch of matrices at once. */
static void write_tiny_matrices(const void *context, size_t first, size_t end) {
    const ff_cut_rows *job = context;
    size_t size = job->size, bytes = job->matrix_rows * job->columns * size;
    for (size_t batch = FF_BATCH_BYTES / bytes; first < end; first += batch) {
        size_t at = first * bytes, count = ff_min(batch, end - first);
        for (ptrdiff_t row = 0; row < (ptrdiff_t)job->matrix_rows; row++) {
            for (ptrdiff_t column = 0; column < (ptrdiff_t)job->columns; column++, at += size) {
                ff_side side = column - row < job->first_cut ? job->left : job->right;
                const char *from = side.array ? side.array + at : side.element;
                if (from)
                    ff_copy_spaced(job->to + at, (ptrdiff_t)bytes, from,
                                   side.array ? (ptrdiff_t)bytes : 0, count, size);
            }
        }
    }
}

void ff_write_cut_rows(const ff_cut_rows *job) {
    size_t cost = 2 * job->rows * job->columns * job->size;
    if (!job->cuts && job->rows >= FF_MANY_ROWS && job->columns <= FF_TINY_SIDE &&
        job->matrix_rows <= FF_TINY_SIDE && ff_fits_word(job->size))
        ff_share_items(write_tiny_matrices, job, job->rows / job->matrix_rows, cost);
    else if (job->cuts && job->left.element && job->right.element &&
             job->columns * job->size <= SHORT_ROW_BYTES)
        ff_share_items(write_short_rows, job, job->rows, cost);
    else
        ff_share_items(write_cut_rows, job, job->rows, cost);
}
