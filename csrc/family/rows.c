#include "../fill/loops.h"
#include "parts.h"

/* Each source takes its turn on this much of the destination, which stays in the nearest cache. */
#define INTERLEAVED_BYTES (16 * FF_KIB)

FF_ALWAYS_INLINE void copy_sized(char *to, ptrdiff_t to_step, const char *from, ptrdiff_t from_step,
                                 size_t count, size_t size) {
    for (ptrdiff_t i = 0; i < (ptrdiff_t)count; i++)
        ff_copy(to + i * to_step, from + i * from_step, size);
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

static void interleave_rows(const void *context, size_t first, size_t end) {
    const interleaving *job = context;
    size_t size = job->size, row_bytes = job->count * size;
    size_t batch = ff_max(INTERLEAVED_BYTES / row_bytes, FF_LINE / size + 1);
    for (size_t row = first; row < end; row += batch) {
        for (size_t i = 0; i < job->count; i++) {
            ff_copy_spaced(job->to + row * row_bytes + i * size, (ptrdiff_t)row_bytes,
                           job->sources[i] + row * size, (ptrdiff_t)size, ff_min(batch, end - row),
                           size);
        }
    }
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

static void write_cut_rows(const void *context, size_t first, size_t end) {
    const ff_cut_rows job = *(const ff_cut_rows *)context;
    ff_pattern left, right;
    if (job.left.element) ff_pattern_init(&left, job.left.element, job.size);
    if (job.right.element) ff_pattern_init(&right, job.right.element, job.size);
    size_t row_bytes = job.columns * job.size, in_matrix = job.cuts ? 0 : first % job.matrix_rows;
    for (size_t row = first; row < end; row++) {
        int64_t cut = job.cuts ? job.cuts[row] : job.first_cut + (int64_t)in_matrix;
        size_t bytes = (cut<0 ? 0 : cut>(int64_t) job.columns ? job.columns : (size_t)cut);
        bytes *= job.size;
        write_side(job.to, row * row_bytes, bytes, job.left, &left);
        write_side(job.to, row * row_bytes + bytes, row_bytes - bytes, job.right, &right);
        if (++in_matrix == job.matrix_rows) in_matrix = 0;
    }
}

void ff_write_cut_rows(const ff_cut_rows *job) {
    ff_share_items(write_cut_rows, job, job->rows, 2 * job->rows * job->columns * job->size);
}
