#include "x86.h"

#ifdef FF_X86_64
#include <string.h>

#ifdef _MSC_VER
#include <intrin.h>
#else
#include <cpuid.h>
#include <x86intrin.h>
#endif

/* While a thread's part fits its second-level cache, vector stores win (467 against 315 GB/s for
 * 1 MiB on two Zen 5 cores). Past that string stores do, as they need not read the lines first
 * (247 against 181 for 16 MiB). */
#define STRING_FROM (768 * FF_KIB)

/* On Zen, stores that bypass the cache win as soon as a fill is well past its size: streaming does
 * 34 against 27 GB/s for 48 MiB on a shared host. On a quiet one it loses a sixth at 64 MiB. */
#define ZEN_BYPASS_FROM_HALF_CACHES 3

/* CPUID's extended features, and AMD's. The bits are in EBX. */
#define FEATURES 7u
#define AMD_FEATURES 0x80000008u
enum { AVX2_BIT = 5, FAST_STRINGS_BIT = 9, AVX512BW_BIT = 30, CLZERO_BIT = 0 };

static bool cpu_has(unsigned leaf, int bit) {
#ifdef _MSC_VER
    int words[4];
    __cpuid(words, (int)(leaf & 0x80000000u));
    if ((unsigned)words[0] < leaf) return false;
    __cpuidex(words, (int)leaf, 0);
#else
    unsigned words[4];
    if (!__get_cpuid_count(leaf, 0, &words[0], &words[1], &words[2], &words[3])) return false;
#endif
    return (words[1] >> bit) & 1;
}

/* The compilers' own test is not used: built with zig, it finds no AVX on Zen 5. */
static bool system_saves(unsigned registers) {
    enum { XGETBV_BIT = 27 };
#ifdef _MSC_VER
    int words[4];
    __cpuid(words, 1);
    return ((words[2] >> XGETBV_BIT) & 1) && (_xgetbv(0) & registers) == registers;
#else
    unsigned words[4];
    __cpuid(1, words[0], words[1], words[2], words[3]);
    if (!((words[2] >> XGETBV_BIT) & 1)) return false;
    __asm__ volatile("xgetbv" : "=a"(words[0]), "=d"(words[3]) : "c"(0));
    return (words[0] & registers) == registers;
#endif
}

bool ff_x86_has_avx2(void) { return cpu_has(FEATURES, AVX2_BIT) && system_saves(0x06); }
bool ff_x86_has_avx512(void) { return cpu_has(FEATURES, AVX512BW_BIT) && system_saves(0xE6); }

static void string(char *line, size_t count, const unsigned char *vector) {
    unsigned long long word;
    memcpy(&word, vector, sizeof word);
    size_t words = count * (FF_LINE / sizeof word);
#ifdef _MSC_VER
    __stosq((unsigned long long *)line, word, words);
#else
    __asm__ volatile("rep stosq" : "+D"(line), "+c"(words) : "a"(word) : "memory");
#endif
}

/* Sends no data to memory, and so doubles streaming's 40 GB/s on Zen 5. */
FF_TARGET("clzero") static void zero(char *line, size_t count, const unsigned char *vector) {
    (void)vector;
    for (; count; count--, line += FF_LINE) _mm_clzero(line);
    _mm_sfence();
}

/* Every Zen has CLZERO, and those from Zen 4 have AVX-512. */
bool ff_x86_is_zen(void) { return cpu_has(AMD_FEATURES, CLZERO_BIT); }
bool ff_x86_is_early_zen(void) { return ff_x86_is_zen() && !ff_x86_has_avx512(); }

void ff_x86_add_special_lines(ff_kernel *kernel, size_t cache_bytes) {
    if (ff_x86_is_zen()) {
        kernel->stream.from = cache_bytes / 2 * ZEN_BYPASS_FROM_HALF_CACHES;
        kernel->zero = (ff_special_lines){zero, kernel->stream.from};
    }
    if (cpu_has(FEATURES, FAST_STRINGS_BIT) && !ff_x86_is_early_zen())
        kernel->string = (ff_special_lines){string, STRING_FROM};
}

#endif
