/* The work behind NumPy's other creation functions, such as `where`, `arange`, `tile` and `pad`.
 *
 * These serve the Python binding, and trust their arguments: no count is 0, no size overflows, and
 * no destination overlaps a source. `size` is the bytes in an element. Long jobs use the pool's
 * threads. The contents of a source may change meanwhile, without any byte out of bounds being
 * written. */
#ifndef FF_FAMILY_H
#define FF_FAMILY_H

#include "fastfill.h"

/* Masks (masks.c). Each array of `data` has `count` elements that lie its entry of `steps` apart,
 * which is 0 for a scalar. A mask has one byte for each element, and selects where that is not 0.
 */

/* The arrays are the destination, the mask and the source. Only selected elements are written. */
FASTFILL_HIDDEN void ff_copy_where(char *const *data, const ptrdiff_t *steps, size_t count,
                                   size_t size);

/* The arrays are the destination, the mask, the source for selected elements, and the other. */
FASTFILL_HIDDEN void ff_select(char *const *data, const ptrdiff_t *steps, size_t count,
                               size_t size);

/* Ramps (ramp.c). Element i is start + i * step. */

typedef enum ff_ramp_kind {
    FF_RAMP_OF_INTEGERS, /* which wrap around */
    FF_RAMP_OF_FLOATS,   /* worked out in the elements' own precision */
    FF_RAMP_FUSED,       /* the same with one rounding for both operations, where the CPU can */
    FF_RAMP_OF_DOUBLES,  /* worked out as doubles, and rounded to the elements' precision */
    FF_RAMP_FLOORED      /* worked out as doubles, and rounded down to integers */
} ff_ramp_kind;

typedef struct ff_ramp {
    char *to; /* aligned for its elements */
    size_t size;
    ff_ramp_kind kind;
    uint64_t integer_start, integer_step;
    double start, step;
} ff_ramp;

/* `count` is at most INT32_MAX. */
FASTFILL_HIDDEN void ff_write_ramp(const ff_ramp *ramp, size_t count);

/* Repetition (repeat.c). Sources and destinations are in C order with no gaps. */

/* Lays `times[axis]` copies of the source side by side along each axis. */
FASTFILL_HIDDEN void ff_write_tiled(char *to, const char *from, int ndim, const ptrdiff_t *shape,
                                    const ptrdiff_t *times, size_t size);

/* In each of `rows` rows of `count` elements, repeats element i `times[i]` times. Those add up to
 * `total`. */
FASTFILL_HIDDEN void ff_repeat_each(char *to, const char *from, size_t rows, size_t count,
                                    const ptrdiff_t *times, size_t total, size_t size);

/* Rows and margins (rows.c, pad.c). Destinations are in C order with no gaps. */

FASTFILL_HIDDEN void ff_copy_spaced(char *to, ptrdiff_t to_step, const char *from,
                                    ptrdiff_t from_step, size_t count, size_t size);

/* Takes an element from each of `count` sources in turn, `rows` times. */
FASTFILL_HIDDEN void ff_interleave(char *to, const char *const *sources, size_t count, size_t rows,
                                   size_t size);

/* What fills one side of each row. If both are NULL, that side is left as it is. */
typedef struct ff_side {
    const char *array; /* laid out as the destination is */
    const char *element;
} ff_side;

/* Each row is cut at one column, which is clamped to the row, into a left and a right side. */
typedef struct ff_cut_rows {
    char *to;
    size_t rows, columns, size;
    const int64_t *cuts; /* for each row; or NULL, for a diagonal */
    ptrdiff_t first_cut; /* the diagonal starts here, and moves right by one with each row */
    size_t matrix_rows;  /* and starts again after this many */
    ff_side left, right;
} ff_cut_rows;

FASTFILL_HIDDEN void ff_write_cut_rows(const ff_cut_rows *job);

typedef struct ff_padded_axis {
    size_t before, length, after; /* in elements; here `length` may be 0 */
    ptrdiff_t stride;             /* of the source */
    const char *values[2];        /* for the margins before and after */
} ff_padded_axis;

typedef enum ff_margins {
    FF_CONSTANT_MARGINS, /* in a corner, the later axis decides */
    FF_EDGE_MARGINS,     /* each repeats the nearest element of the source */
    FF_MARGINS_AS_THEY_ARE
} ff_margins;

FASTFILL_HIDDEN void ff_pad(char *to, const char *from, int ndim, const ff_padded_axis *axes,
                            ff_margins margins, size_t size);

#endif
