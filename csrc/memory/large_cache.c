#include "large_cache.h"

#include "ledger.h"

/* When new pages must be mapped, as many cached ones are evicted, so that the process does not grow
 * while it holds free memory. But a small cache is left alone, or leftovers that fit no request
 * would make a steady loop map pages for ever. Small means at most SPARED_BYTES + live bytes /
 * SPARED_SHARES. That is about all that the cache adds to the process's peak. */
#define SPARED_BYTES (16 * FF_MIB)
#define SPARED_SHARES 16

typedef struct entry {
    ff_range pages;
    uint64_t freed_at; /* in ticks, which spares each free a reading of the clock */
} entry;

static struct {
    entry entries[FF_MAX_RANGES]; /* by rising address */
    size_t count, bytes;
    uint64_t tick;
    size_t
        reviewed; /* the most bytes for which the limit was reviewed since the last tick or miss */
} cache;

/* The entries from `first` up to but excluding `end`. */
typedef struct stretch {
    size_t first, end, length;
} stretch;

static bool touch(ff_range low, ff_range high) {
    return FF_OS_UNMAPS_PARTS && low.start + low.length == high.start;
}

/* Past the last entry, its length is 0. */
static stretch stretch_from(size_t first) {
    stretch found = {first, first, 0};
    while (found.end < cache.count &&
           (found.end == first ||
            touch(cache.entries[found.end - 1].pages, cache.entries[found.end].pages)))
        found.length += cache.entries[found.end++].pages.length;
    return found;
}

static void remove_entry(size_t index) {
    if (index < --cache.count)
        memmove(&cache.entries[index], &cache.entries[index + 1],
                (cache.count - index) * sizeof(entry));
}

/* Takes `length` bytes from the top of the stretch that ends before the entry `end`. */
static ff_range cut(size_t end, size_t length) {
    ff_range top = cache.entries[end - 1].pages;
    for (size_t left = length; left;) {
        ff_range *pages = &cache.entries[--end].pages;
        size_t part = ff_min(left, pages->length);
        left -= part;
        if (!(pages->length -= part)) remove_entry(end);
    }
    cache.bytes -= length;
    ff_ledger.claimed -= length;
    return (ff_range){top.start + top.length - length, length};
}

/* Evicts at least `wanted` bytes from the top of an entry, or all of it if less than a huge page
 * would be left. Returns how many bytes that was. */
static size_t evict(size_t index, size_t wanted, ff_evicted *evicted) {
    size_t length = cache.entries[index].pages.length;
    if (FF_OS_UNMAPS_PARTS && wanted < length && length - wanted > FF_HUGE_PAGE)
        length = ff_round_up(wanted, ff_os_page_size());
    evicted->ranges[evicted->count++] = cut(index + 1, length);
    return length;
}

/* Of ranges that are equally old, the shortest is the least likely to be of use. */
static size_t oldest(void) {
    const entry *best = cache.entries;
    for (const entry *other = best + 1; other < cache.entries + cache.count; other++) {
        if (other->freed_at < best->freed_at ||
            (other->freed_at == best->freed_at && other->pages.length < best->pages.length))
            best = other;
    }
    return (size_t)(best - cache.entries);
}

void ff_unmap_evicted(const ff_evicted *evicted) {
    for (size_t i = 0; i < evicted->count; i++) ff_range_unmap(evicted->ranges[i]);
}

size_t ff_large_cache_bytes(void) { return cache.bytes; }

ff_range ff_large_cache_take(size_t length) {
    stretch best = {.length = SIZE_MAX};
    for (stretch next = stretch_from(0); next.length; next = stretch_from(next.end)) {
        if (next.length >= length && next.length <= best.length) best = next;
    }
    if (!best.end || (!FF_OS_UNMAPS_PARTS && best.length - length > ff_slack(length)))
        return (ff_range){NULL, 0};
    return cut(best.end, FF_OS_UNMAPS_PARTS ? length : best.length);
}

static ff_range extend(stretch stump, size_t length, size_t *added) {
    char *start = cache.entries[stump.first].pages.start;
    size_t missing = length - stump.length;
    if (!stump.length || stump.length >= length || (uintptr_t)start < missing + FF_HUGE_PAGE)
        return (ff_range){NULL, 0};
    missing += ((uintptr_t)start - missing) % FF_HUGE_PAGE;
    if (!ff_os_map_huge(start - missing, missing)) return (ff_range){NULL, 0};
    cut(stump.end, stump.length);
    *added = missing;
    return (ff_range){start - missing, missing + stump.length};
}

/* The longest stretch saves the most. The lowest is the likeliest to have vacant addresses below
 * it, because Linux places each new mapping under the earlier ones. */
ff_range ff_large_cache_extend(size_t length, size_t *added) {
    stretch lowest = stretch_from(0), longest = lowest;
    for (stretch next = lowest; next.length; next = stretch_from(next.end)) {
        if (next.length > longest.length) longest = next;
    }
    ff_range pages = extend(longest, length, added);
    return pages.start || longest.first == lowest.first ? pages : extend(lowest, length, added);
}

void ff_large_cache_make_way(size_t length, ff_evicted *evicted) {
    cache.reviewed = 0;
    size_t spared =
        SPARED_BYTES + (ff_ledger.live > 0 ? (size_t)ff_ledger.live / SPARED_SHARES : 0);
    for (size_t freed = 0; freed < length && cache.bytes > spared;)
        freed += evict(oldest(), length - freed, evicted);
}

/* Neighbours of one age become one entry. Others stay apart, so that a small block in constant use
 * does not keep the pages beside it from ageing. */
static void merge_with_next(size_t index) {
    entry *low = &cache.entries[index], *high = low + 1;
    if (index + 1 >= cache.count || low->freed_at != high->freed_at ||
        !touch(low->pages, high->pages))
        return;
    low->pages.length += high->pages.length;
    remove_entry(index + 1);
}

static void insert(ff_range pages) {
    size_t index = cache.count++;
    for (; index && (uintptr_t)cache.entries[index - 1].pages.start > (uintptr_t)pages.start;
         index--)
        cache.entries[index] = cache.entries[index - 1];
    cache.entries[index] = (entry){pages, cache.tick};
    merge_with_next(index);
    if (index) merge_with_next(index - 1);
    cache.bytes += pages.length;
    ff_ledger.claimed += pages.length;
}

static void evict_to_limit(size_t incoming, ff_evicted *evicted) {
    size_t limit = FF_LOAD(ff_ledger.limit);
    while (cache.count && ff_ledger.claimed + incoming > limit)
        evict(oldest(), ff_ledger.claimed + incoming - limit, evicted);
}

bool ff_large_cache_put(ff_range pages, ff_evicted *evicted) {
    if (cache.bytes + pages.length > cache.reviewed) {
        cache.reviewed = cache.bytes + pages.length;
        ff_ledger_review_limit(pages.length);
    }
    bool fits = ff_ledger.claimed - cache.bytes + pages.length <= FF_LOAD(ff_ledger.limit);
    evict_to_limit(fits ? pages.length : 0, evicted);
    if (!fits) return false;
    if (cache.count == FF_MAX_RANGES) evict(oldest(), SIZE_MAX, evicted);
    insert(pages);
    return true;
}

void ff_large_cache_tick(uint64_t lifetime, ff_evicted *evicted) {
    cache.tick++;
    for (size_t i = cache.count; i-- > 0;) {
        if (cache.tick - cache.entries[i].freed_at >= lifetime) evict(i, SIZE_MAX, evicted);
    }
    cache.reviewed = 0;
    ff_ledger_review_limit(0);
    evict_to_limit(0, evicted);
}

size_t ff_large_cache_empty(void) {
    ff_evicted evicted;
    evicted.count = 0;
    ff_ledger_lock();
    size_t bytes = cache.bytes;
    while (cache.count) evict(cache.count - 1, SIZE_MAX, &evicted);
    cache.reviewed = 0;
    ff_ledger_unlock();
    ff_unmap_evicted(&evicted);
    return bytes;
}
