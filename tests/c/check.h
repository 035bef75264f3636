/* What the C tests share. */
#ifndef CHECK_H
#define CHECK_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../../csrc/common.h"

#define CHECK(condition)                                                                           \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, __LINE__, #condition);                \
            _Exit(1);                                                                              \
        }                                                                                          \
    } while (0)

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* A seeded number below `bound`. */
static inline size_t draw(uint64_t *state, size_t bound) {
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (size_t)((*state >> 24) % bound);
}

static inline void draw_bytes(uint64_t *state, unsigned char *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) bytes[i] = (unsigned char)draw(state, 256);
}

static inline bool repeats(const void *data, size_t size, const void *element, size_t period) {
    return memcmp(data, element, ff_min(size, period)) == 0 &&
           (size <= period || memcmp(data, (const char *)data + period, size - period) == 0);
}

#endif
