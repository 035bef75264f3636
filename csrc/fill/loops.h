/* Plain loops that the compiler vectorises. Each kernel compiles its own copy of them, for its own
 * instruction set, with FF_DEFINE_LOOPS. */
#ifndef FF_LOOPS_H
#define FF_LOOPS_H

#include <string.h>

#include "../family/family.h"
#include "pattern.h"

#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
#endif

/* Calls `loop(..., size)` with a constant size, so that it is compiled once for each. */
#define FF_FOR_SIZE(size, loop, ...)                                                               \
    ((size) == 1   ? loop(__VA_ARGS__, 1)                                                          \
     : (size) == 2 ? loop(__VA_ARGS__, 2)                                                          \
     : (size) == 4 ? loop(__VA_ARGS__, 4)                                                          \
                   : loop(__VA_ARGS__, 8))

/* Masked stores. A mask is read this many bytes at a time, and turned into bits. */
#define FF_MASK_BITS ((size_t)64)

FF_ALWAYS_INLINE uint64_t ff_mask_bits(const unsigned char *mask) {
    const uint64_t low_bits = UINT64_C(0x7F7F7F7F7F7F7F7F), one = 1;
    uint64_t bits = 0;
    for (size_t i = 0; i < FF_MASK_BITS; i += 8) {
        uint64_t bytes;
        memcpy(&bytes, mask + i, sizeof bytes);
        bytes = (((bytes & low_bits) + low_bits) | bytes) & ~low_bits; /* 0x80 where not 0 */
        bool is_little_endian = *(const unsigned char *)&one;
        uint64_t gather = is_little_endian ? 0x0102040810204080 : 0x8040201008040201;
        bits |= (bytes >> 7) * gather >> 56 << i;
    }
    return bits;
}

FF_ALWAYS_INLINE size_t ff_lowest_bit(uint64_t bits) {
#if defined(_MSC_VER) && !defined(__clang__)
    unsigned long index;
    _BitScanForward64(&index, bits);
    return index;
#else
    return (size_t)__builtin_ctzll(bits);
#endif
}

/* Compilers turn this into one instruction where the CPU has it. */
FF_ALWAYS_INLINE size_t ff_count_bits(uint64_t bits) {
    bits -= (bits >> 1) & UINT64_C(0x5555555555555555);
    bits = (bits & UINT64_C(0x3333333333333333)) + ((bits >> 2) & UINT64_C(0x3333333333333333));
    bits = (bits + (bits >> 4)) & UINT64_C(0x0F0F0F0F0F0F0F0F);
    return (size_t)((bits * UINT64_C(0x0101010101010101)) >> 56);
}

FF_ALWAYS_INLINE void ff_store_words(char *to, uint64_t word, size_t bytes) {
    for (size_t i = 0; i < bytes; i += sizeof word) memcpy(to + i, &word, sizeof word);
}

/* In a mask that is nearly full, most groups of eight elements can be stored at once. */
FF_ALWAYS_INLINE void ff_store_sized(char *to, uint64_t bits, uint64_t word, size_t size) {
    if (!~bits) {
        ff_store_words(to, word, FF_MASK_BITS * size);
        return;
    }
    bool is_nearly_full = ff_count_bits(bits) >= FF_MASK_BITS - 8;
    for (size_t i = 0; is_nearly_full && i < FF_MASK_BITS; i += 8) {
        if (~bits >> i & 0xFF) continue;
        ff_store_words(to + i * size, word, 8 * size);
        bits &= ~((uint64_t)0xFF << i);
    }
    for (; bits; bits &= bits - 1) memcpy(to + ff_lowest_bit(bits) * size, &word, size);
}

FF_ALWAYS_INLINE void ff_store_by_bits(char *to, uint64_t bits, uint64_t word, size_t size) {
    if (bits) FF_FOR_SIZE(size, ff_store_sized, to, bits, word);
}

/* For fewer than FF_MASK_BITS elements. */
FF_ALWAYS_INLINE void ff_store_by_bytes(char *to, size_t count, const unsigned char *mask,
                                        uint64_t word, size_t size) {
    uint64_t bits = 0;
    for (size_t i = 0; i < count; i++) bits |= (uint64_t)(mask[i] != 0) << i;
    ff_store_by_bits(to, bits, word, size);
}

/* Selection. It blends with bit operations, since a branch on a random mask is mispredicted. */
#define FF_BLEND(type, is_first_array, is_second_array)                                            \
    for (size_t i = 0; i < count; i++) {                                                           \
        type first = (type)if_set.word, second = (type)if_clear.word;                              \
        if (is_first_array) memcpy(&first, if_set.array + i * sizeof first, sizeof first);         \
        if (is_second_array) memcpy(&second, if_clear.array + i * sizeof first, sizeof first);     \
        first = (type)(second ^ ((first ^ second) & (type)(0 - (type)(mask[i] != 0))));            \
        memcpy(to + i * sizeof first, &first, sizeof first);                                       \
    }

#define FF_SELECT(type)                                                                            \
    if (size != sizeof(type)) {                                                                    \
    } else if (if_set.array && if_clear.array) {                                                   \
        FF_BLEND(type, true, true)                                                                 \
    } else if (if_set.array) {                                                                     \
        FF_BLEND(type, true, false)                                                                \
    } else if (if_clear.array) {                                                                   \
        FF_BLEND(type, false, true)                                                                \
    } else {                                                                                       \
        FF_BLEND(type, false, false)                                                               \
    }

FF_ALWAYS_INLINE void ff_select_any(char *restrict to, size_t count, const unsigned char *mask,
                                    ff_choice if_set, ff_choice if_clear, size_t size){
    FF_SELECT(uint8_t) FF_SELECT(uint16_t) FF_SELECT(uint32_t) FF_SELECT(uint64_t)}

/* Ramps. The index has 32 bits, which every instruction set can convert to a float. The build must
 * not let the compiler fuse a multiplication with an addition on its own. */
#define FF_RAMP(type, value)                                                                       \
    for (int32_t i = (int32_t)first; i < (int32_t)end; i++) ((type *)to)[i] = (type)(value)

#define FF_INTEGER_RAMP(type)                                                                      \
    if (size == sizeof(type) && ramp->kind == FF_RAMP_OF_INTEGERS) {                               \
        type step = (type)ramp->integer_step;                                                      \
        type value = (type)(ramp->integer_start + first * ramp->integer_step);                     \
        for (size_t i = first; i < end; i++, value = (type)(value + step))                         \
            ((type *)to)[i] = value;                                                               \
    } else if (size == sizeof(type)) {                                                             \
        FF_RAMP(type, ff_floor(start + i * delta));                                                \
    }

FF_ALWAYS_INLINE int64_t ff_floor(double number) {
    return (int64_t)number - ((double)(int64_t)number > number);
}

FF_ALWAYS_INLINE void ff_ramp_any(const ff_ramp *ramp, size_t first, size_t end) {
    void *to = ramp->to;
    size_t size = ramp->size;
    double start = ramp->start, delta = ramp->step;
    if (ramp->kind == FF_RAMP_OF_INTEGERS || ramp->kind == FF_RAMP_FLOORED) {
        FF_INTEGER_RAMP(uint8_t)
        FF_INTEGER_RAMP(uint16_t)
        FF_INTEGER_RAMP(uint32_t)
        FF_INTEGER_RAMP(uint64_t)
#ifdef __FP_FAST_FMA
    } else if (ramp->kind == FF_RAMP_FUSED && size == sizeof(float)) {
        FF_RAMP(float, __builtin_fmaf((float)i, (float)delta, (float)start));
    } else if (ramp->kind == FF_RAMP_FUSED) {
        FF_RAMP(double, __builtin_fma(i, delta, start));
#endif
    } else if (size == sizeof(double)) {
        FF_RAMP(double, start + i * delta);
    } else if (ramp->kind == FF_RAMP_OF_DOUBLES) {
        FF_RAMP(float, start + i * delta);
    } else {
        FF_RAMP(float, (float)start + (float)i * (float)delta);
    }
}

/* Runs. Each starts with a burst of stores of a fixed length, which the next run overwrites where
 * it went too far. That spares most runs a branch on their length, which would be mispredicted. */
#define FF_SHORT_BURST (2 * FF_VECTOR)
#define FF_LONG_BURST (3 * FF_LINE)

/* Long bursts overlap and straddle lines, and on a Xeon they take 1.6 times as long unless their
 * lines were asked for this far ahead. */
#define FF_RUNS_AHEAD (2 * FF_KIB)

FF_ALWAYS_INLINE size_t ff_runs_sized(char **cursor, const char *end, const char *from,
                                      size_t count, const ptrdiff_t *times, size_t times_step,
                                      size_t burst, size_t size) {
    char *to = *cursor;
    size_t i = 0;
    for (; i < count; i++) {
        size_t repeats = (size_t)times[i * times_step], room = (size_t)(end - to);
        if (room < burst || repeats > (room - burst) / size) break;
        uint64_t word = 0;
        ff_repeat_in_word(from + i * size, size, &word);
        if (burst == FF_LONG_BURST && room > FF_RUNS_AHEAD + burst)
            for (size_t line = 0; line < burst; line += FF_LINE)
                FF_PREFETCH(to + FF_RUNS_AHEAD + line);
        ff_store_words(to, word, burst);
        for (size_t done = burst; done < repeats * size; done += burst)
            ff_store_words(to + done, word, burst);
        to += repeats * size;
    }
    *cursor = to;
    return i;
}

FF_ALWAYS_INLINE size_t ff_runs_any(char **to, const char *end, const char *from, size_t count,
                                    const ptrdiff_t *times, size_t times_step, size_t size) {
    if ((size_t)(end - *to) / count <= FF_SHORT_BURST / (1 + times_step))
        return FF_FOR_SIZE(size, ff_runs_sized, to, end, from, count, times, times_step,
                           FF_SHORT_BURST);
    return FF_FOR_SIZE(size, ff_runs_sized, to, end, from, count, times, times_step, FF_LONG_BURST);
}

/* Channels. With their number and size constant, the compiler turns this loop into shuffles. */
FF_ALWAYS_INLINE void ff_channels_sized(char *restrict to, const char *const *sources, size_t first,
                                        size_t end, size_t count, size_t size) {
    const char *a = sources[0], *b = sources[1];
    const char *c = sources[count > 2 ? 2 : 0], *d = sources[count > 3 ? 3 : 0];
    for (size_t i = first; i < end; i++) {
        memcpy(to + i * count * size, a + i * size, size);
        memcpy(to + (i * count + 1) * size, b + i * size, size);
        if (count > 2) memcpy(to + (i * count + 2) * size, c + i * size, size);
        if (count > 3) memcpy(to + (i * count + 3) * size, d + i * size, size);
    }
}

FF_ALWAYS_INLINE void ff_channels_any(char *to, const char *const *sources, size_t first,
                                      size_t end, size_t count, size_t size) {
    if (count == 2)
        FF_FOR_SIZE(size, ff_channels_sized, to, sources, first, end, 2);
    else if (count == 3)
        FF_FOR_SIZE(size, ff_channels_sized, to, sources, first, end, 3);
    else
        FF_FOR_SIZE(size, ff_channels_sized, to, sources, first, end, 4);
}

/* Defines select_loop, ramp_loop and runs_loop, with a function attribute or none. */
#define FF_DEFINE_LOOPS(target)                                                                    \
    target static void select_loop(char *to, size_t count, const unsigned char *mask,              \
                                   ff_choice if_set, ff_choice if_clear, size_t size) {            \
        ff_select_any(to, count, mask, if_set, if_clear, size);                                    \
    }                                                                                              \
    target static void ramp_loop(const ff_ramp *ramp, size_t first, size_t end) {                  \
        ff_ramp_any(ramp, first, end);                                                             \
    }                                                                                              \
    target static size_t runs_loop(char **to, const char *end, const char *from, size_t count,     \
                                   const ptrdiff_t *times, size_t times_step, size_t size) {       \
        return ff_runs_any(to, end, from, count, times, times_step, size);                         \
    }

#endif
