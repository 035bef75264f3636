/* The public functions that allocate and fill: each checks its arguments and hands over. */
#include "binding.h"
#include "family/family.h"
#include "fill/contiguous.h"
#include "fill/strided.h"
#include "memory/pool.h"
#include "runtime.h"

/* A power of two, below which no special loop beats the plain one. */
#define TINY_BELOW (2 * FF_KIB)

/* What "unspecified" contents are: the poison, or NULL for whatever is there. */
static const ff_pattern *unspecified(ff_pattern *storage) {
    if (!FF_LOAD(ff_poison)) return NULL;
    ff_pattern_from_words(storage, UINT64_MAX, UINT64_MAX);
    return storage;
}

/* Here and below, `align` is 64 or more, or FF_HALF_LINE. */
FF_NOINLINE static void *allocate(size_t count, const void *element, size_t element_size,
                                  size_t align, fastfill_paging paging) {
    ff_ensure_started();
    size_t size;
    if (!ff_multiply(count, element_size, &size) || align > FASTFILL_MAX_ALIGN ||
        (align & (align - 1)))
        return NULL;
    ff_pattern storage;
    const ff_pattern *pattern = &storage;
    if (element && size)
        ff_pattern_init(&storage, element, element_size);
    else if (paging == FASTFILL_PAGING_EAGER && !FF_LOAD(ff_poison))
        ff_pattern_from_words(&storage, 0, 0); /* writing is what makes pages resident */
    else
        pattern = unspecified(&storage);
    return ff_pool_allocate(size, align, pattern, paging);
}

/* The bytes that the smallest block can hold. */
#define LEAST_CAPACITY (FF_LINE - sizeof(ff_tag))

static inline void store_least_capacity(char *at, uint64_t word) {
    for (size_t i = 0; i < LEAST_CAPACITY; i += sizeof word) memcpy(at + i, &word, sizeof word);
}

/* A small block ends a tag short of a whole number of lines, so two short stores cover its ends. */
FF_NOINLINE static void *store_lines(char *data, size_t size, uint64_t word) {
    uint64_t vector[2] = {word, word};
    size_t lines = (size + sizeof(ff_tag) - 1) / FF_LINE;
    store_least_capacity(data, word);
    store_least_capacity(data + lines * FF_LINE, word);
    ff_active_kernel.store(data + ff_gap_to(data, FF_LINE), lines, (unsigned char *)vector);
    return data;
}

/* Tiny blocks skip the pattern and the checks, which would double their instructions. They are
 * filled past the size that was asked for, unless a sanitizer watches that end. Every call is a
 * tail call, because saving registers for any other costs a twentieth of a tiny array's time. */
static inline void *allocate_from(ff_thread_cache *cache, size_t count, const void *element,
                                  size_t element_size, size_t align, fastfill_paging paging) {
    uint64_t word = 0;
    size_t size = count * element_size;
    bool tiny = (count | element_size | size) < TINY_BELOW &&
                (align == FF_LINE || align == FF_HALF_LINE) &&
                (element ? !FF_RED_ZONE && ff_repeat_in_word(element, element_size, &word)
                         : paging != FASTFILL_PAGING_EAGER && !FF_LOAD(ff_poison));
    char *data = FF_LIKELY(tiny) ? ff_pool_reuse(cache, size, align) : NULL;
    if (FF_UNLIKELY(!data)) return allocate(count, element, element_size, align, paging);
    if (!element) return data;
    if (size > LEAST_CAPACITY) return store_lines(data, size, word);
    store_least_capacity(data, word);
    return data;
}

FF_NOINLINE static void *allocate_on_later_thread(size_t count, const void *element,
                                                  size_t element_size, size_t align,
                                                  fastfill_paging paging) {
    return allocate_from(ff_own_cache, count, element, element_size, align, paging);
}

void *ff_allocate(size_t count, const void *element, size_t element_size, size_t align,
                  fastfill_paging paging) {
    return ff_owns_first_cache()
               ? allocate_from(&ff_first_cache, count, element, element_size, align, paging)
               : allocate_on_later_thread(count, element, element_size, align, paging);
}

void *fastfill_allocate_filled(size_t count, const void *element, size_t element_size, size_t align,
                               fastfill_paging paging) {
    if (align & (align - 1)) return NULL;
    return ff_allocate(count, element, element_size, ff_max(align, FASTFILL_MIN_ALIGN), paging);
}

void *fastfill_allocate(size_t size, size_t align) {
    return fastfill_allocate_filled(size, NULL, 1, align, FASTFILL_PAGING_AUTO);
}

void *fastfill_allocate_zeroed(size_t size, size_t align) {
    return fastfill_allocate_filled(size, "", 1, align, FASTFILL_PAGING_AUTO);
}

void *fastfill_reallocate(void *block, size_t size) {
    if (!block) return fastfill_allocate(size, 0);
    ff_pattern storage;
    return size > FF_MAX_SIZE ? NULL : ff_pool_reallocate(block, size, unspecified(&storage));
}

void fastfill_free(void *block) {
    if (FF_LIKELY(block)) ff_pool_free(block);
}

size_t fastfill_size(const void *block) { return block ? ff_pool_size(block) : 0; }

fastfill_stats fastfill_get_stats(void) {
    ff_ensure_started();
    return ff_pool_stats();
}

fastfill_status fastfill_fill(void *destination, size_t count, const void *element,
                              size_t element_size) {
    size_t size;
    if (!ff_multiply(count, element_size, &size)) return FASTFILL_INVALID;
    if (!size) return FASTFILL_OK;
    if (!destination || !element) return FASTFILL_INVALID;
    ff_ensure_started();
    ff_pattern pattern;
    ff_pattern_init(&pattern, element, element_size);
    ff_fill(destination, size, &pattern, false);
    return FASTFILL_OK;
}

fastfill_status fastfill_fill_strided(void *destination, int ndim, const ptrdiff_t *shape,
                                      const ptrdiff_t *strides, const void *element,
                                      size_t element_size) {
    if (!destination || !element || ndim < 0 || ndim > FASTFILL_MAX_DIMS ||
        (ndim && (!shape || !strides)))
        return FASTFILL_INVALID;
    ff_ensure_started();
    return ff_fill_strided(destination, ndim, shape, strides, element, element_size);
}

fastfill_status fastfill_fill_masked(void *destination, size_t count, const void *mask,
                                     const void *element, size_t element_size) {
    size_t size;
    if (!ff_multiply(count, element_size, &size)) return FASTFILL_INVALID;
    if (!size) return FASTFILL_OK;
    if (!destination || !mask || !element) return FASTFILL_INVALID;
    uintptr_t to = (uintptr_t)destination, from = (uintptr_t)mask;
    if (from - to < size || to - from < count) return FASTFILL_OVERLAP;
    ff_ensure_started();
    char *data[] = {destination, (char *)mask, (char *)element};
    ff_copy_where(data, (ptrdiff_t[]){(ptrdiff_t)element_size, 1, 0}, count, element_size);
    return FASTFILL_OK;
}
