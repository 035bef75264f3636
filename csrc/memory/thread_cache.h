/* Each thread's lists of small free blocks, and its counters. The inline paths take no lock
 * and make no atomic read-modify-write: a mutex cost a fifth of a tiny call. */
#ifndef FF_THREAD_CACHE_H
#define FF_THREAD_CACHE_H

#include "../os/os.h"
#include "small.h"

/* A thread reports its live bytes to the ledger when they have moved this far. */
#define FF_REPORT_BYTES ((int64_t)FF_MIB)

/* Only its thread writes a cache, with one exception. To empty it, another thread takes the
 * ledger's lock, sets `recalled`, fences all threads, and waits until `busy` is clear. The
 * owner sets `busy` before it reads `recalled`, so one of the two always sees the other. */
typedef struct ff_thread_cache {
    _Atomic bool busy, recalled;
    _Atomic size_t cached;
    size_t allowance;              /* the most it may cache; claimed from the ledger */
    _Atomic int64_t live, highest; /* since its last report */
    _Atomic uint64_t hits, misses;
    char *lists[FF_SMALL_CLASSES];
    struct ff_thread_cache *previous, *next;
} ff_thread_cache;

/* NULL until ff_thread_cache_create succeeds. Taking, counting, reporting and making room accept
 * NULL. */
FF_INTERNAL extern _Thread_local ff_thread_cache *ff_own_cache;

/* The first thread to allocate, usually the only one, gets a cache at a fixed address. Reaching a
 * thread-local variable from a shared library takes a call, and a slow one in older glibcs. */
FF_INTERNAL extern ff_thread_cache ff_first_cache;
FF_INTERNAL extern _Atomic uintptr_t ff_first_cache_owner;

FF_INTERNAL ff_thread_cache *ff_thread_cache_create(void);

/* Caches or destroys a small block, when ff_thread_cache_try_put has failed. */
FF_INTERNAL void ff_thread_cache_make_room(ff_thread_cache *cache, char *block);

FF_INTERNAL void ff_thread_cache_report(ff_thread_cache *cache, int64_t change, bool hit,
                                        bool miss);

static inline bool ff_owns_first_cache(void) {
    uintptr_t id = ff_os_thread_id();
    return FF_LIKELY(id && id == FF_LOAD(ff_first_cache_owner));
}

static inline ff_thread_cache *ff_thread_cache_if_any(void) {
    return ff_owns_first_cache() ? &ff_first_cache : ff_own_cache;
}

static inline ff_thread_cache *ff_thread_cache_get(void) {
    ff_thread_cache *cache = ff_thread_cache_if_any();
    return cache ? cache : ff_thread_cache_create();
}

/* False if the lists are recalled. Leave in either case. */
static inline bool ff_enter_lists(ff_thread_cache *cache) {
    FF_STORE(cache->busy, true);
    atomic_signal_fence(memory_order_seq_cst);
    return FF_LIKELY(!atomic_load_explicit(&cache->recalled, memory_order_acquire));
}

static inline void ff_leave_lists(ff_thread_cache *cache) {
    atomic_store_explicit(&cache->busy, false, memory_order_release);
}

/* A free block of the class, or NULL. */
static inline char *ff_thread_cache_take(ff_thread_cache *cache, size_t size_class) {
    if (FF_UNLIKELY(!cache)) return NULL;
    char *block = FF_LIKELY(ff_enter_lists(cache)) ? cache->lists[size_class] : NULL;
    if (FF_LIKELY(block)) {
        cache->lists[size_class] = ff_next_free(block);
        FF_STORE(cache->cached, FF_LOAD(cache->cached) - ff_slot_bytes(block));
    }
    ff_leave_lists(cache);
    return block;
}

static inline bool ff_thread_cache_try_put(ff_thread_cache *cache, char *block) {
    bool usable = ff_enter_lists(cache);
    size_t cached = FF_LOAD(cache->cached) + ff_slot_bytes(block);
    bool fits = usable && cached <= cache->allowance;
    if (FF_LIKELY(fits)) {
        ff_push_free(&cache->lists[ff_tag_of(block)->size_class], block);
        FF_STORE(cache->cached, cached);
    }
    ff_leave_lists(cache);
    return fits;
}

/* Whether live bytes can grow by `size` with no new high to note, and so with no report. */
static inline bool ff_is_below_highest(ff_thread_cache *cache, size_t size) {
    return FF_LOAD(cache->live) + (int64_t)size <= FF_LOAD(cache->highest);
}

static inline void ff_count_locally(ff_thread_cache *cache, int64_t change, bool hit, bool miss) {
    FF_STORE(cache->live, FF_LOAD(cache->live) + change);
    if (hit) FF_STORE(cache->hits, FF_LOAD(cache->hits) + 1);
    if (miss) FF_STORE(cache->misses, FF_LOAD(cache->misses) + 1);
}

/* Counts a change in live bytes, and whether it came from a hit or a miss. */
static inline void ff_count(ff_thread_cache *cache, int64_t change, bool hit, bool miss) {
    int64_t live = cache ? FF_LOAD(cache->live) + change : INT64_MAX;
    if (FF_UNLIKELY(live > FF_REPORT_BYTES || live < -FF_REPORT_BYTES)) {
        ff_thread_cache_report(cache, change, hit, miss);
        return;
    }
    ff_count_locally(cache, change, hit, miss);
    if (FF_UNLIKELY(live > FF_LOAD(cache->highest))) FF_STORE(cache->highest, live);
}

FF_INTERNAL void ff_thread_caches_init(void);

/* The following need the ledger's lock. */

/* The ledger's totals with every thread's counters added. */
FF_INTERNAL fastfill_stats ff_thread_caches_stats(void);

/* Moves the threads' blocks to `list`, and returns their bytes. Where the system cannot fence
 * other threads, each of those empties its own lists at its next free. */
FF_INTERNAL size_t ff_thread_caches_recall(char **list);

/* In a forked child, retires the caches of the threads that did not come along. */
FF_INTERNAL void ff_thread_caches_retire_others(void);

#endif
