#include "pattern.h"

/* Long enough to hide the start of each copy, and short enough to stay in the first-level cache. */
#define SEED_BYTES (8 * FF_KIB)

void ff_pattern_init_long(ff_pattern *pattern, const unsigned char *element, size_t size) {
    /* Many long elements repeat a short one, such as a grey pixel or a record of zeros. */
    size_t period = ff_min(size & (0 - size), FF_VECTOR);
    if (memcmp(element, element + period, size - period) == 0) {
        uint64_t words[2];
        if (period < FF_VECTOR) {
            ff_pattern_init(pattern, element, period);
        } else {
            memcpy(words, element, FF_VECTOR);
            ff_pattern_from_words(pattern, words[0], words[1]);
        }
        return;
    }
    pattern->element = element;
    pattern->period = size;
    pattern->is_zero = false;
}

/* Doubles the first element into a seed, then copies the seed along. Both ends of each long
 * copy have the same offset in a cache line, where the element's size allows. */
static void write_long(char *at, size_t size, const ff_pattern *pattern, size_t offset) {
    size_t period = pattern->period, phase = offset ? offset % period : 0;
    size_t done = ff_min(period - phase, size);
    memcpy(at, pattern->element + phase, done);
    size_t wrapped = ff_min(phase, size - done);
    memcpy(at + done, pattern->element, wrapped);
    done += wrapped;
    for (size_t seed = period; done < size;) {
        size_t step = ff_min(seed, size - done);
        memcpy(at + done, at, step);
        done += step;
        if (seed < SEED_BYTES) seed = done;
    }
}

void ff_pattern_write(char *destination, size_t size, const ff_pattern *pattern, size_t offset,
                      ff_lines *lines) {
    if (pattern->element) {
        write_long(destination, size, pattern, offset);
        return;
    }
    const unsigned char *repeated = pattern->repeated;
    if (size <= FF_LINE) {
        ff_copy_short(destination, repeated + offset % FF_VECTOR, size);
        return;
    }
    /* A whole line at each ragged end overlaps the aligned middle. */
    size_t head = ff_gap_to(destination, FF_LINE), last = size - FF_LINE;
    if (head) memcpy(destination, repeated + offset % FF_VECTOR, FF_LINE);
    if ((size - head) % FF_LINE)
        memcpy(destination + last, repeated + (offset + last) % FF_VECTOR, FF_LINE);
    lines(destination + head, (size - head) / FF_LINE, repeated + (offset + head) % FF_VECTOR);
}
