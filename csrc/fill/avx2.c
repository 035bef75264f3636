#include "x86.h"

#ifdef FF_X86_64
#include <immintrin.h>

/* At twice the cache's size string stores still gain from it: 51 against 43 GB/s on Zen 5. */
#define STREAM_FROM_CACHES 3

FF_TARGET("avx2") static void store(char *line, size_t count, const unsigned char *vector) {
    __m256i value = _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)vector));
    for (__m256i *at = (__m256i *)line; count; count--, at += 2) {
        _mm256_store_si256(at, value);
        _mm256_store_si256(at + 1, value);
    }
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
