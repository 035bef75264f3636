#include "x86.h"

#ifdef FF_X86_64
#include <immintrin.h>

/* At twice the cache's size string stores still gain from it: 51 against 43 GB/s on Zen 5. */
#define STREAM_FROM_CACHES 3

/* Addresses that agree in their low 12 bits look alike to the core, which costs up to a sixth.
 * So a fill's three runs start a third of that range apart. */
#define ALIAS_LINES (4 * FF_KIB / FF_LINE)
#define SKEW_LINES (ALIAS_LINES / 3)

FF_TARGET("avx2") static inline void store_line(char *line, __m256i value) {
    _mm256_store_si256((__m256i *)line, value);
    _mm256_store_si256((__m256i *)line + 1, value);
}

/* The CPU fetches only so far ahead of each run of stores, so three runs at once go faster: 24
 * against 16 GB/s to cold memory on Zen 3. Two gain less, and four no more. */
FF_TARGET("avx2") static void store(char *line, size_t count, const unsigned char *vector) {
    __m256i value = _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)vector));
    char *end = line + count * FF_LINE;
    if (count >= 3 * SKEW_LINES) {
        size_t third = (count / 3 - (count / 3 - SKEW_LINES) % ALIAS_LINES) * FF_LINE;
        for (char *stop = line + third; line < stop; line += FF_LINE) {
            store_line(line, value);
            store_line(line + third, value);
            store_line(line + 2 * third, value);
        }
        line += 2 * third;
    }
    for (; line < end; line += FF_LINE) store_line(line, value);
}

FF_TARGET("avx2") static void stream(char *line, size_t count, const unsigned char *vector) {
    __m256i value = _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)vector));
    for (__m256i *at = (__m256i *)line; count; count--, at += 2) {
        _mm256_stream_si256(at, value);
        _mm256_stream_si256(at + 1, value);
    }
    _mm_sfence();
}

bool ff_kernel_avx2(ff_kernel *kernel, size_t cache_bytes) {
    if (!ff_x86_has_avx2()) return false;
    *kernel = (ff_kernel){.name = "avx2",
                          .share_from = FF_SHARE_FROM,
                          .store = store,
                          .stream = {stream, STREAM_FROM_CACHES * cache_bytes}};
    ff_x86_add_special_lines(kernel, cache_bytes);
    return true;
}

#endif
