#include "strided.h"

#include "contiguous.h"
#include "view.h"

/* With fewer runs in a row, scalar stores finish before a stencil is set up. */
#define STENCIL_FROM_RUNS 64

typedef struct job job;

/* Writes `count` runs along the view's innermost axis. */
typedef void row_writer(const job *fill, char *at, size_t count);

struct job {
    ff_view view;
    ff_pattern pattern;
    row_writer *write_row;
    ff_lines *lines;                  /* for long runs */
    unsigned char short_run[FF_LINE]; /* for the others */
    ff_stencil stencil;
};

static void write_long_runs(const job *fill, char *at, size_t count) {
    size_t run = fill->view.run, stride = fill->view.axes[0].stride;
    for (size_t i = 0; i < count; i++)
        ff_pattern_write(at + i * stride, run, &fill->pattern, 0, fill->lines);
}

/* For runs that are each long enough to share out. */
static void write_huge_runs(const job *fill, char *at, size_t count) {
    for (size_t i = 0; i < count; i++)
        ff_fill(at + i * fill->view.axes[0].stride, fill->view.run, &fill->pattern, false);
}

/* Called with a constant `run`, this becomes a loop of single stores from a register. */
static inline void repeat_short(char *at, size_t count, size_t stride, const unsigned char *bytes,
                                size_t run) {
    unsigned char value[FF_LINE];
    memcpy(value, bytes, FF_LINE);
    size_t i = 0;
    for (; i + 4 <= count; i += 4) {
        ff_copy_short(at + i * stride, value, run);
        ff_copy_short(at + (i + 1) * stride, value, run);
        ff_copy_short(at + (i + 2) * stride, value, run);
        ff_copy_short(at + (i + 3) * stride, value, run);
    }
    for (; i < count; i++) ff_copy_short(at + i * stride, value, run);
}

static void write_short_runs(const job *fill, char *at, size_t count) {
    size_t stride = fill->view.axes[0].stride;
    switch (fill->view.run) {
    case 1: repeat_short(at, count, stride, fill->short_run, 1); break;
    case 2: repeat_short(at, count, stride, fill->short_run, 2); break;
    case 4: repeat_short(at, count, stride, fill->short_run, 4); break;
    case 8: repeat_short(at, count, stride, fill->short_run, 8); break;
    case 16: repeat_short(at, count, stride, fill->short_run, 16); break;
    default: repeat_short(at, count, stride, fill->short_run, fill->view.run);
    }
}

static void write_stencil(const job *fill, char *at, size_t count) {
    ff_active_kernel.stencil(at, (count - 1) * fill->stencil.stride + fill->view.run,
                             &fill->stencil);
}

static void draw_stencil(ff_stencil *stencil, const unsigned char *bytes, size_t run,
                         size_t stride) {
    stencil->stride = stride;
    for (size_t i = 0, phase = 0; i < stride + FF_LINE; i++) {
        stencil->bytes[i] = bytes[phase];
        stencil->written[i] = phase < run ? 0xFF : 0;
        if (++phase == stride) phase = 0;
    }
}

static row_writer *prepare_writer(job *fill) {
    size_t run = fill->view.run;
    ff_axis inner = fill->view.axes[0];
    fill->lines = ff_pattern_lines(&fill->pattern, run, run, false);
    if (run > FF_HUGE_PAGE) return write_huge_runs;
    if (run > FF_LINE) return write_long_runs;
    memset(fill->short_run, 0, FF_LINE);
    ff_pattern_write((char *)fill->short_run, run, &fill->pattern, 0, fill->lines);
    if (!ff_active_kernel.stencil || inner.stride > FF_MAX_STENCIL_STRIDE || inner.stride < run ||
        inner.count < STENCIL_FROM_RUNS)
        return write_short_runs;
    draw_stencil(&fill->stencil, fill->short_run, run, inner.stride);
    return write_stencil;
}

/* Writes runs `first` to `end`, numbered with the innermost axis fastest. */
static void write_runs(const void *context, size_t first, size_t end) {
    const job *fill = context;
    const ff_view *view = &fill->view;
    size_t index[FASTFILL_MAX_DIMS], row_offset = 0;
    size_t column = first ? first % view->axes[0].count : 0;
    size_t rest = first ? first / view->axes[0].count : 0;
    for (int i = 1; i < view->ndim; i++) {
        index[i] = rest ? rest % view->axes[i].count : 0;
        rest = rest ? rest / view->axes[i].count : 0;
        row_offset += index[i] * view->axes[i].stride;
    }
    for (size_t left = end - first; left; column = 0) {
        size_t count = ff_min(view->axes[0].count - column, left);
        fill->write_row(fill, view->first + row_offset + column * view->axes[0].stride, count);
        left -= count;
        for (int i = 1; i < view->ndim; i++) {
            row_offset += view->axes[i].stride;
            if (++index[i] < view->axes[i].count) break;
            row_offset -= index[i] * view->axes[i].stride;
            index[i] = 0;
        }
    }
}

fastfill_status ff_fill_strided(char *destination, int ndim, const ptrdiff_t *shape,
                                const ptrdiff_t *strides, const void *element,
                                size_t element_size) {
    job fill;
    const ff_view *view = &fill.view;
    fastfill_status status =
        ff_view_init(&fill.view, destination, ndim, shape, strides, element_size);
    if (status != FASTFILL_OK || !view->run) return status;
    ff_pattern_init(&fill.pattern, element, element_size);
    if (!view->ndim) {
        ff_fill(view->first, view->run, &fill.pattern, false);
        return FASTFILL_OK;
    }
    fill.write_row = prepare_writer(&fill);

    /* A run costs the cache lines that it dirties, however little of them it writes. */
    size_t run_cost = ff_min(view->axes[0].stride, view->run + FF_LINE);
    bool may_share = view->disjoint && fill.write_row != write_huge_runs;
    ff_share_items(write_runs, &fill, view->runs, may_share ? view->runs * run_cost : 0);
    return FASTFILL_OK;
}
