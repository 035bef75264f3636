#include "../fill/loops.h"
#include "parts.h"

typedef struct job {
    char *const *data;
    const ptrdiff_t *steps;
    size_t size;
} job;

enum { TO, MASK, FIRST_SOURCE, SECOND_SOURCE };

static char *element(const job *work, int array, size_t index) {
    return work->data[array] + (ptrdiff_t)index * work->steps[array];
}

static bool is_adjacent(const job *work, int array) {
    return work->steps[array] == (array == MASK ? 1 : (ptrdiff_t)work->size);
}

static bool suits_kernel(const job *work) {
    return ff_fits_word(work->size) && is_adjacent(work, TO) && is_adjacent(work, MASK);
}

static ff_choice choice(const job *work, int array, size_t index) {
    ff_choice made = {work->steps[array] ? element(work, array, index) : NULL, 0};
    if (!made.array) ff_repeat_in_word(work->data[array], work->size, &made.word);
    return made;
}

/* For a mask that is the same all along the run, as when it is broadcast. */
static void copy_whole(const job *work, int source, size_t count) {
    if (!work->steps[source] && is_adjacent(work, TO))
        ff_copy_often(work->data[TO], work->data[source], work->size, count);
    else
        ff_copy_spaced(work->data[TO], work->steps[TO], work->data[source], work->steps[source],
                       count, work->size);
}

static void fill_adjacent(const void *context, size_t first, size_t end) {
    const job *work = context;
    uint64_t word = choice(work, FIRST_SOURCE, 0).word;
    size_t stop = first + ff_head_count(element(work, TO, first), end - first, work->size);
    for (; first < end; first = stop, stop = end) {
        ff_active_kernel.loops.masked(element(work, TO, first), stop - first,
                                      (unsigned char *)element(work, MASK, first), word,
                                      work->size);
    }
}

/* Gathering the mask into bits first leaves no branch that depends on it. */
static void copy_spaced(const void *context, size_t first, size_t end) {
    const job *work = context;
    for (; first < end; first += FF_MASK_BITS) {
        uint64_t bits = 0;
        for (size_t i = 0; i < ff_min(end - first, FF_MASK_BITS); i++)
            bits |= (uint64_t)(*element(work, MASK, first + i) != 0) << i;
        for (; bits; bits &= bits - 1) {
            size_t index = first + ff_lowest_bit(bits);
            ff_copy(element(work, TO, index), element(work, FIRST_SOURCE, index), work->size);
        }
    }
}

void ff_copy_where(char *const *data, const ptrdiff_t *steps, size_t count, size_t size) {
    job work = {data, steps, size};
    if (!steps[MASK]) {
        if (*data[MASK]) copy_whole(&work, FIRST_SOURCE, count);
        return;
    }
    bool may_overlap_itself = steps[TO] < (ptrdiff_t)size && -steps[TO] < (ptrdiff_t)size;
    ff_share_items(suits_kernel(&work) && !steps[FIRST_SOURCE] ? fill_adjacent : copy_spaced, &work,
                   count, may_overlap_itself ? 0 : count * (size + 1));
}

static void select_adjacent(const void *context, size_t first, size_t end) {
    const job *work = context;
    size_t stop = first + ff_head_count(element(work, TO, first), end - first, work->size);
    for (; first < end; first = stop, stop = end) {
        ff_active_kernel.loops.select(
            element(work, TO, first), stop - first, (unsigned char *)element(work, MASK, first),
            choice(work, FIRST_SOURCE, first), choice(work, SECOND_SOURCE, first), work->size);
    }
}

FF_ALWAYS_INLINE void select_sized(const job *work, size_t first, size_t end, size_t size) {
    const ptrdiff_t steps[] = {work->steps[0], work->steps[1], work->steps[2], work->steps[3]};
    char *const data[] = {work->data[0], work->data[1], work->data[2], work->data[3]};
    for (ptrdiff_t i = (ptrdiff_t)first; i < (ptrdiff_t)end; i++) {
        int source = FIRST_SOURCE + !data[MASK][i * steps[MASK]]; /* an index, not a branch */
        ff_copy(data[TO] + i * steps[TO], data[source] + i * steps[source], size);
    }
}

static void select_spaced(const void *context, size_t first, size_t end) {
    const job *work = context;
    if (ff_fits_word(work->size))
        FF_FOR_SIZE(work->size, select_sized, work, first, end);
    else
        select_sized(work, first, end, work->size);
}

void ff_select(char *const *data, const ptrdiff_t *steps, size_t count, size_t size) {
    job work = {data, steps, size};
    if (!steps[MASK]) {
        copy_whole(&work, *data[MASK] ? FIRST_SOURCE : SECOND_SOURCE, count);
        return;
    }
    bool is_simple = suits_kernel(&work);
    for (int source = FIRST_SOURCE; source <= SECOND_SOURCE; source++)
        is_simple &= !steps[source] || is_adjacent(&work, source);
    ff_share_items(is_simple ? select_adjacent : select_spaced, &work, count, 2 * count * size);
}
