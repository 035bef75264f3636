/* The family's loops in every kernel that this CPU has, the portable one included, against an
 * element-by-element model: at each offset in a cache line, between canaries. */
#include "../../csrc/family/family.h"
#include "../../csrc/fill/kernel.h"
#include "check.h"

#define GUARD 256
#define ARENA (2 * FF_MIB)

static char *arena, *model, *first, *second, *mask;
static uint64_t seed = 1;

typedef struct trial {
    char *to, *expected;
    size_t count, size, extent;
} trial;

/* Sources end where their allocation does, so that a sanitizer sees a read past them. */
static char *last(char *source, size_t bytes) { return source + ARENA - bytes; }

static trial begin(size_t offset, size_t count, size_t size, size_t growth) {
    trial made = {arena + GUARD + offset, model + GUARD + offset, count, size,
                  2 * GUARD + offset + count * size * growth};
    memset(arena, 0xA5, made.extent);
    memset(model, 0xA5, made.extent);
    return made;
}

static void end(trial done) { CHECK(memcmp(arena, model, done.extent) == 0); }

static char *draw_mask(size_t count) {
    static const size_t percents[] = {0, 2, 50, 50, 98, 100};
    size_t percent = percents[draw(&seed, COUNT(percents))];
    char *made = last(mask, count);
    for (size_t i = 0; i < count; i++)
        made[i] = (char)(draw(&seed, 100) < percent ? 1 << draw(&seed, 8) : 0);
    return made;
}

static void check_masked(trial t) {
    char *chosen = draw_mask(t.count), *element = last(first, t.size);
    for (size_t i = 0; i < t.count; i++)
        if (chosen[i]) memcpy(t.expected + i * t.size, element, t.size);
    CHECK(fastfill_fill_masked(t.to, t.count, chosen, element, t.size) == FASTFILL_OK);
    end(t);
}

static void check_select(trial t) {
    size_t bytes = t.count * t.size;
    char *data[] = {t.to, draw_mask(t.count), last(first, bytes), last(second, bytes)};
    ptrdiff_t size = (ptrdiff_t)t.size;
    ptrdiff_t steps[] = {size, 1, draw(&seed, 2) ? size : 0, draw(&seed, 2) ? size : 0};
    for (size_t i = 0; i < t.count; i++) {
        int source = data[1][i] ? 2 : 3;
        memcpy(t.expected + i * t.size, data[source] + (ptrdiff_t)i * steps[source], t.size);
    }
    ff_select(data, steps, t.count, t.size);
    end(t);
}

static void check_repeats(trial t, size_t most, bool is_uniform) {
    ptrdiff_t *times = malloc(t.count * sizeof *times);
    char *from = last(first, t.count * t.size);
    size_t total = 0;
    for (size_t i = 0; i < t.count; i++) {
        times[i] = (ptrdiff_t)(is_uniform || !i ? most : draw(&seed, most + 1));
        for (ptrdiff_t copy = 0; copy < times[i]; copy++)
            memcpy(t.expected + total++ * t.size, from + i * t.size, t.size);
    }
    if (is_uniform)
        ff_write_tiled(t.to, from, 2, (ptrdiff_t[]){(ptrdiff_t)t.count, 1},
                       (ptrdiff_t[]){1, times[0]}, t.size);
    else
        ff_repeat_each(t.to, from, 1, t.count, times, total, t.size);
    end(t);
    /* Counts that another thread has changed must not lead past the end. */
    times[draw(&seed, t.count)] = draw(&seed, 2) ? -1 : 1000000;
    ff_repeat_each(t.to, from, 1, t.count, times, total, t.size);
    memcpy(t.expected, t.to, total * t.size);
    end(t);
    free(times);
}

static void check_interleave(trial t, size_t count) {
    size_t bytes = t.count * t.size;
    const char *sources[] = {
        last(first, bytes), last(second, bytes), last(mask, bytes), first, second,
        first + 1,          second + 1};
    for (size_t i = 0; i < t.count * count; i++)
        memcpy(t.expected + i * t.size, sources[i % count] + i / count * t.size, t.size);
    ff_interleave(t.to, sources, count, t.count, t.size);
    end(t);
}

static void check_ramp(trial t) {
    static const ff_ramp_kind kinds[] = {FF_RAMP_OF_INTEGERS, FF_RAMP_FLOORED, FF_RAMP_OF_FLOATS,
                                         FF_RAMP_OF_DOUBLES};
    ff_ramp ramp = {t.to, t.size, kinds[draw(&seed, t.size < 4 ? 2 : 4)], seed, seed >> 7,
                    -7.3, 0.37};
    for (size_t i = 0; i < t.count; i++) {
        double wide = ramp.start + (double)i * ramp.step;
        float narrow = ramp.kind == FF_RAMP_OF_DOUBLES
                           ? (float)wide
                           : (float)ramp.start + (float)i * (float)ramp.step;
        uint64_t integer = ramp.kind == FF_RAMP_FLOORED
                               ? (uint64_t)((int64_t)wide - ((double)(int64_t)wide > wide))
                               : ramp.integer_start + i * ramp.integer_step;
        bool is_integer = ramp.kind == FF_RAMP_OF_INTEGERS || ramp.kind == FF_RAMP_FLOORED;
        const void *bytes = is_integer ? (void *)&integer : t.size == 4 ? (void *)&narrow : &wide;
        memcpy(t.expected + i * t.size, bytes, t.size);
    }
    ff_write_ramp(&ramp, t.count);
    end(t);
}

/* Rows of `count` elements: cut along a diagonal, cut at any column, and padded at both ends. */
static void check_rows(size_t offset, size_t count, size_t size) {
    enum { ROWS = 3 };
    trial t = begin(offset, count, size, ROWS);
    char *from = last(first, ROWS * count * size), *value = last(second, size);
    ptrdiff_t cut = (ptrdiff_t)draw(&seed, count + 4) - 3;
    for (size_t i = 0; i < ROWS * count; i++) {
        bool is_left = (ptrdiff_t)(i % count) < cut + (ptrdiff_t)(i / count);
        memcpy(t.expected + i * size, is_left ? from + i * size : value, size);
    }
    ff_write_cut_rows(
        &(ff_cut_rows){t.to, ROWS, count, size, NULL, cut, ROWS, {from, NULL}, {NULL, value}});
    end(t);

    int64_t cuts[ROWS];
    for (size_t row = 0; row < ROWS; row++) cuts[row] = (int64_t)draw(&seed, count + 4) - 2;
    for (size_t i = 0; i < ROWS * count; i++)
        memcpy(t.expected + i * size, (int64_t)(i % count) < cuts[i / count] ? from : value, size);
    ff_write_cut_rows(
        &(ff_cut_rows){t.to, ROWS, count, size, cuts, 0, 0, {NULL, from}, {NULL, value}});
    end(t);

    size_t before = draw(&seed, count), length = 1 + draw(&seed, count - before);
    ff_margins margins = draw(&seed, 2) ? FF_EDGE_MARGINS : FF_CONSTANT_MARGINS;
    for (size_t i = 0; i < ROWS * count; i++) {
        size_t column = ff_min(ff_max(i % count, before) - before, length - 1);
        bool is_copied = margins == FF_EDGE_MARGINS || column + before == i % count;
        memcpy(t.expected + i * size,
               is_copied ? from + (i / count * count + column) * size : value, size);
    }
    ff_padded_axis axes[] = {
        {0, ROWS, 0, (ptrdiff_t)(count * size), {value, value}},
        {before, length, count - before - length, (ptrdiff_t)size, {value, value}}};
    ff_pad(t.to, from, 2, axes, margins, size);
    end(t);
}

static void check_all(size_t offset, size_t count, size_t size) {
    size_t most = 1 + draw(&seed, count > 1000 ? 3 : draw(&seed, 4) ? 9 : 40);
    check_masked(begin(offset, count, size, 1));
    check_select(begin(offset, count, size, 1));
    check_repeats(begin(offset, count, size, most), most, draw(&seed, 2));
    size_t channels = 1 + draw(&seed, count > 1000 ? 3 : 7);
    check_interleave(begin(offset, count, size, channels), channels);
    check_rows(offset, count, size);
    if (size <= 8 && size != 3 && offset % size == 0) check_ramp(begin(offset, count, size, 1));
}

int main(void) {
    static const char *const names[] = {"portable", "avx2", "avx512", "neon"};
    static const size_t sizes[] = {1, 2, 3, 4, 8, 16, 24};
    char **buffers[] = {&arena, &model, &first, &second, &mask};
    for (size_t i = 0; i < COUNT(buffers); i++) {
        CHECK(*buffers[i] = fastfill_allocate(ARENA, 0));
        draw_bytes(&seed, (unsigned char *)*buffers[i], ARENA);
    }
    printf("family: checked");
    for (size_t i = 0; i < COUNT(names); i++) {
        if (!ff_kernel_choose(names[i], 512 * FF_KIB)) continue;
        for (size_t offset = 0; offset < FF_LINE; offset++)
            for (size_t s = 0; s < COUNT(sizes); s++)
                for (size_t count = 1; count < 900; count += 1 + draw(&seed, count + 1))
                    check_all(offset, count, sizes[s]);
        for (size_t s = 0; s < COUNT(sizes); s++) {
            check_all(0, 600000 / sizes[s], sizes[s]);
            check_repeats(begin(s, 600000 / sizes[s], sizes[s], 3), 3, false); /* in parts */
        }
        printf(" %s", names[i]);
    }
    CHECK(fastfill_fill_masked(arena, 9, arena + 35, first, 4) == FASTFILL_OVERLAP);
    CHECK(fastfill_fill_masked(arena + 8, 9, arena, first, 4) == FASTFILL_OVERLAP);
    CHECK(fastfill_fill_masked(arena, SIZE_MAX / 2, mask, first, 4) == FASTFILL_INVALID);
    CHECK(fastfill_fill_masked(arena, 1, NULL, first, 4) == FASTFILL_INVALID);
    puts("");
    for (size_t i = 0; i < COUNT(buffers); i++) fastfill_free(*buffers[i]);
    return 0;
}
