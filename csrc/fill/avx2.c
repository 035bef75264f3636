#include "x86.h"

#ifdef FF_X86_64
#include <immintrin.h>

#include "loops.h"

/* At twice the cache's size ordinary stores can still gain from it. */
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

FF_DEFINE_LOOPS(FF_TARGET("avx2"))

FF_TARGET("avx2") static inline uint64_t mask_bits(const unsigned char *mask) {
    __m256i zero = _mm256_setzero_si256();
    __m256i low = _mm256_cmpeq_epi8(_mm256_loadu_si256((const __m256i *)mask), zero);
    __m256i high = _mm256_cmpeq_epi8(_mm256_loadu_si256((const __m256i *)mask + 1), zero);
    return ~((uint32_t)_mm256_movemask_epi8(low) | (uint64_t)(uint32_t)_mm256_movemask_epi8(high)
                                                       << 32);
}

/* Stores to those of FF_MASK_BITS elements of 4 or 8 bytes that `mask` selects. */
FF_TARGET("avx2")
static inline void store_masked(char *to, const unsigned char *mask, uint64_t word, size_t size) {
    __m256i value = _mm256_set1_epi64x((long long)word), zero = _mm256_setzero_si256();
    for (size_t i = 0; size == 4 && i < FF_MASK_BITS; i += 8) {
        __m256i wide = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)(mask + i)));
        _mm256_maskstore_epi32((int *)(to + 4 * i), _mm256_cmpgt_epi32(wide, zero), value);
    }
    for (size_t i = 0; size == 8 && i < FF_MASK_BITS; i += 4) {
        int four;
        memcpy(&four, mask + i, sizeof four);
        __m256i wide = _mm256_cvtepu8_epi64(_mm_cvtsi32_si128(four));
        _mm256_maskstore_epi64((long long *)(to + 8 * i), _mm256_cmpgt_epi64(wide, zero), value);
    }
}

static bool has_quick_masked_stores;

/* AVX2 has masked stores only for wide elements, and a sparse mask is quicker bit by bit. */
FF_TARGET("avx2")
static void masked(char *to, size_t count, const unsigned char *mask, uint64_t word, size_t size) {
    for (; count >= FF_MASK_BITS; count -= FF_MASK_BITS) {
        uint64_t bits = mask_bits(mask);
        if (size >= 4 && has_quick_masked_stores && ~bits && ff_count_bits(bits) > 2)
            store_masked(to, mask, word, size);
        else
            ff_store_by_bits(to, bits, word, size);
        to += FF_MASK_BITS * size;
        mask += FF_MASK_BITS;
    }
    ff_store_by_bytes(to, count, mask, word, size);
}

FF_TARGET("avx2")
static void shuffle(char *to, size_t to_step, const char *from, size_t from_step, size_t groups,
                    const unsigned char *table) {
    for (; groups; groups--, to += to_step, from += from_step) {
        __m256i items = _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)from));
        for (size_t done = 0; done < to_step; done += 2 * FF_VECTOR) {
            __m256i order = _mm256_loadu_si256((const __m256i *)(table + done));
            _mm256_storeu_si256((__m256i *)(to + done), _mm256_shuffle_epi8(items, order));
        }
    }
}

FF_TARGET("avx2")
static void channels(char *to, const char *const *sources, size_t first, size_t end, size_t count,
                     size_t size) {
    ff_channels_any(to, sources, first, end, count, size);
}

bool ff_kernel_avx2(ff_kernel *kernel, size_t cache_bytes) {
    if (!ff_x86_has_avx2()) return false;
    *kernel = (ff_kernel){.name = "avx2",
                          .share_from = FF_SHARE_FROM,
                          .store = store,
                          .stream = {stream, STREAM_FROM_CACHES * cache_bytes},
                          .loops = {masked, select_loop, ramp_loop, runs_loop, channels, shuffle}};
    has_quick_masked_stores = !ff_x86_is_early_zen();
    ff_x86_add_special_lines(kernel, cache_bytes);
    return true;
}

#endif
