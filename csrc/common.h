/* Compiler spellings and size arithmetic that every layer uses. */
#ifndef FF_COMMON_H
#define FF_COMMON_H

#include <stdatomic.h>

#include "fastfill.h"

/* Shared between the core's files, and invisible outside the library that holds them. */
#define FF_INTERNAL FASTFILL_HIDDEN

#if defined(__GNUC__) || defined(__clang__)
#define FF_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define FF_NOINLINE __attribute__((noinline))
#define FF_ALWAYS_INLINE static inline __attribute__((always_inline))
#define FF_TARGET(features) __attribute__((target(features)))
#define FF_PREFETCH(address) __builtin_prefetch(address, 1)
#else
#define FF_LIKELY(condition) (condition)
#define FF_NOINLINE __declspec(noinline)
#define FF_ALWAYS_INLINE static __forceinline
#define FF_TARGET(features)
#define FF_PREFETCH(address) ((void)(address))
#endif

#if defined(__x86_64__) || (defined(_M_X64) && !defined(_M_ARM64EC))
#define FF_X86_64 1
#elif defined(__aarch64__) || defined(_M_ARM64)
#define FF_AARCH64 1
#endif

#define FF_UNLIKELY(condition) (!FF_LIKELY(!(condition)))

#define FF_LOAD(variable) atomic_load_explicit(&(variable), memory_order_relaxed)
#define FF_STORE(variable, value) atomic_store_explicit(&(variable), value, memory_order_relaxed)

#define FF_KIB ((size_t)1024)
#define FF_MIB (1024 * FF_KIB)
#define FF_LINE ((size_t)64)
#define FF_HALF_LINE (FF_LINE / 2)
#define FF_HUGE_PAGE (2 * FF_MIB)

/* No object is larger, so adding headers and alignment to a checked size cannot wrap. */
#define FF_MAX_SIZE ((size_t)PTRDIFF_MAX)

static inline size_t ff_min(size_t a, size_t b) { return a < b ? a : b; }
static inline size_t ff_max(size_t a, size_t b) { return a > b ? a : b; }

/* `unit` is a power of two. */
static inline size_t ff_round_up(size_t size, size_t unit) {
    return (size + unit - 1) & ~(unit - 1);
}

/* Bytes from `address` up to the next multiple of `unit`, a power of two. */
static inline size_t ff_gap_to(const void *address, size_t unit) {
    return (size_t)(0 - (uintptr_t)address) & (unit - 1);
}

/* Bytes from `address` up to the next place where data may start. `align` is a power of two, and
 * FF_HALF_LINE means the middle of a cache line: a multiple of 32 that is not one of 64. */
static inline size_t ff_gap_to_start(const char *address, size_t align) {
    if (align == FF_HALF_LINE) return (ff_gap_to(address, FF_LINE) + FF_HALF_LINE) % FF_LINE;
    return ff_gap_to(address, align);
}

/* The least multiple of `size` that `unit`, a power of two, divides is `size` times this. */
static inline size_t ff_copies_to_align(size_t size, size_t unit) {
    return unit / ff_min(size & (0 - size), unit);
}

/* False if the product exceeds FF_MAX_SIZE. Small factors skip the division. */
static inline bool ff_multiply(size_t a, size_t b, size_t *product) {
    *product = a * b;
    return (a | b) >> (sizeof(size_t) * 4 - 1) == 0 || b == 0 || a <= FF_MAX_SIZE / b;
}

#endif
