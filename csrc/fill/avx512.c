/* AVX-512. Streaming is bound by memory, not width, so AVX2's loop serves for that, and
 * for shuffles and channels. */
#include "x86.h"

#ifdef FF_X86_64
#include <immintrin.h>

#include "loops.h"

/* Zen 5 stores so quickly that 586 KiB is slower on two of its cores than on one. A Xeon's core is
 * a fifth as fast, and keeps the usual threshold. */
#define ZEN_SHARE_FROM (768 * FF_KIB)

FF_TARGET("avx512f") static void store(char *line, size_t count, const unsigned char *vector) {
    __m512i value = _mm512_broadcast_i32x4(_mm_loadu_si128((const __m128i *)vector));
    for (; count >= 4; count -= 4, line += 4 * FF_LINE) {
        _mm512_store_si512(line, value);
        _mm512_store_si512(line + FF_LINE, value);
        _mm512_store_si512(line + 2 * FF_LINE, value);
        _mm512_store_si512(line + 3 * FF_LINE, value);
    }
    for (; count; count--, line += FF_LINE) _mm512_store_si512(line, value);
}

FF_TARGET("avx512bw")
static inline void store_masked(char *at, const ff_stencil *stencil, size_t phase, size_t size) {
    __mmask64 mask = _mm512_movepi8_mask(_mm512_loadu_si512(stencil->written + phase));
    _mm512_mask_storeu_epi8(at, mask & (~0ull >> (FF_LINE - size)),
                            _mm512_loadu_si512(stencil->bytes + phase));
}

/* One store writes all of a line's elements, and the bytes between them are not touched. */
FF_TARGET("avx512bw") static void store_stencil(char *at, size_t size, const ff_stencil *stencil) {
    size_t stride = stencil->stride, head = ff_min(ff_gap_to(at, FF_LINE), size);
    if (head) store_masked(at, stencil, 0, head);
    size_t phase = head % stride, step = FF_LINE % stride;
    for (at += head, size -= head; size >= FF_LINE; at += FF_LINE, size -= FF_LINE) {
        store_masked(at, stencil, phase, FF_LINE);
        phase += step;
        if (phase >= stride) phase -= stride;
    }
    if (size) store_masked(at, stencil, phase, size);
}

FF_DEFINE_LOOPS(FF_TARGET("avx512bw"))

FF_TARGET("avx512bw")
static inline void store_by_bits(char *to, uint64_t bits, __m512i value, size_t size) {
    if (size == 1) _mm512_mask_storeu_epi8(to, bits, value);
    for (size_t i = 0; size == 2 && i < 2; i++)
        _mm512_mask_storeu_epi16(to + i * FF_LINE, (__mmask32)(bits >> 32 * i), value);
    for (size_t i = 0; size == 4 && i < 4; i++)
        _mm512_mask_storeu_epi32(to + i * FF_LINE, (__mmask16)(bits >> 16 * i), value);
    for (size_t i = 0; size == 8 && i < 8; i++)
        _mm512_mask_storeu_epi64(to + i * FF_LINE, (__mmask8)(bits >> 8 * i), value);
}

/* A store with an empty mask is slow on a page that is absent or read-only, so it is skipped. */
FF_TARGET("avx512bw")
static void masked(char *to, size_t count, const unsigned char *mask, uint64_t word, size_t size) {
    __m512i value = _mm512_set1_epi64((long long)word);
    for (size_t i = 0; i < count; i += FF_MASK_BITS) {
        __m512i bytes = count - i >= FF_MASK_BITS
                            ? _mm512_loadu_si512(mask + i)
                            : _mm512_maskz_loadu_epi8((1ull << (count - i)) - 1, mask + i);
        uint64_t bits = _mm512_test_epi8_mask(bytes, bytes);
        if (bits) store_by_bits(to + i * size, bits, value, size);
    }
}

bool ff_kernel_avx512(ff_kernel *kernel, size_t cache_bytes) {
    if (!ff_x86_has_avx512() || !ff_kernel_avx2(kernel, cache_bytes)) return false;
    kernel->name = "avx512";
    if (ff_x86_is_zen()) kernel->share_from = ZEN_SHARE_FROM;
    kernel->store = store;
    kernel->stencil = store_stencil;
    kernel->loops = (ff_loops){
        masked, select_loop, ramp_loop, runs_loop, kernel->loops.channels, kernel->loops.shuffle};
    return true;
}

#endif
