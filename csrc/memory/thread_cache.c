#include "thread_cache.h"

#include <stdlib.h>

#include "ledger.h"

/* Room for a handful of the largest small blocks, as in an expression's temporaries. */
#define MAX_ALLOWANCE (2 * FF_MIB)

/* An allowance doubles from here as it fills up, so that an idle thread claims little. */
#define MIN_ALLOWANCE (32 * FF_KIB)

/* All threads together claim no more of the limit than one part in this many. */
#define SHARES 4

_Thread_local ff_thread_cache *ff_own_cache;
ff_thread_cache ff_first_cache;
_Atomic uintptr_t ff_first_cache_owner;

/* A cache made after its thread's exit handler has run would never be retired. */
static _Thread_local bool exiting;

static bool can_watch_threads;
static ff_thread_cache *roll;
static size_t allowances;

/* The caller has the lists to itself. */
static size_t take_all(ff_thread_cache *cache, char **list) {
    for (size_t i = 0; i < FF_SMALL_CLASSES; i++) {
        for (char *block; (block = cache->lists[i]);) {
            cache->lists[i] = ff_next_free(block);
            ff_push_free(list, block);
        }
    }
    size_t bytes = FF_LOAD(cache->cached);
    FF_STORE(cache->cached, 0);
    return bytes;
}

static size_t surrender(ff_thread_cache *cache, char **list) {
    size_t bytes = take_all(cache, list);
    ff_ledger.claimed -= cache->allowance;
    allowances -= cache->allowance;
    cache->allowance = 0;
    atomic_store_explicit(&cache->recalled, false, memory_order_release);
    return bytes;
}

static void settle(ff_thread_cache *cache) {
    ff_ledger_record(FF_LOAD(cache->live), FF_LOAD(cache->highest));
    FF_STORE(cache->live, 0);
    FF_STORE(cache->highest, 0);
}

static void retire(ff_thread_cache *cache) {
    char *list = NULL;
    surrender(cache, &list);
    ff_small_destroy_all(list);
    settle(cache);
    ff_ledger.hits += FF_LOAD(cache->hits);
    ff_ledger.misses += FF_LOAD(cache->misses);
    *(cache->previous ? &cache->previous->next : &roll) = cache->next;
    if (cache->next) cache->next->previous = cache->previous;
    if (cache == &ff_first_cache)
        FF_STORE(ff_first_cache_owner, 0);
    else
        free(cache);
}

/* Only the argument can be trusted: macOS frees thread-local variables before it calls this. */
static void on_thread_exit(void *cache) {
    ff_own_cache = NULL;
    exiting = true;
    ff_ledger_lock();
    retire(cache);
    ff_ledger_unlock();
}

void ff_thread_caches_init(void) { can_watch_threads = ff_os_on_thread_exit(on_thread_exit); }

/* Needs the ledger's lock. */
static ff_thread_cache *enrol(void) {
    ff_thread_cache *cache = &ff_first_cache;
    if (ff_os_thread_id() && !FF_LOAD(ff_first_cache_owner))
        FF_STORE(ff_first_cache_owner, ff_os_thread_id());
    else if (!(cache = malloc(sizeof *cache)))
        return NULL;
    *cache = (ff_thread_cache){.next = roll};
    if (roll) roll->previous = cache;
    return roll = cache;
}

ff_thread_cache *ff_thread_cache_create(void) {
    if (!can_watch_threads || exiting) return NULL;
    ff_ledger_lock();
    ff_thread_cache *cache = enrol();
    if (cache && !ff_os_watch_thread(cache)) {
        retire(cache);
        cache = NULL;
    }
    ff_ledger_unlock();
    return ff_own_cache = cache;
}

static void renew_allowance(ff_thread_cache *cache, size_t needed, char **unwanted) {
    size_t wanted = ff_min(ff_max(2 * (cache->allowance + needed), MIN_ALLOWANCE), MAX_ALLOWANCE);
    surrender(cache, unwanted);
    size_t share = FF_LOAD(ff_ledger.limit) / SHARES;
    cache->allowance = ff_min(wanted, ff_min(share - ff_min(allowances, share), ff_ledger_room()));
    allowances += cache->allowance;
    ff_ledger.claimed += cache->allowance;
}

/* Full lists are emptied whole: that also clears out the sizes that are no longer in use. */
void ff_thread_cache_make_room(ff_thread_cache *cache, char *block) {
    char *unwanted = NULL;
    bool could_fit = ff_slot_bytes(block) <= FF_LOAD(ff_ledger.limit) / SHARES, kept = false;
    if (cache && (could_fit || FF_LOAD(cache->recalled))) {
        ff_ledger_lock();
        renew_allowance(cache, ff_slot_bytes(block), &unwanted);
        ff_ledger_unlock();
        kept = ff_thread_cache_try_put(cache, block);
    }
    if (!kept) ff_small_destroy(block);
    ff_small_destroy_all(unwanted);
}

void ff_thread_cache_report(ff_thread_cache *cache, int64_t change, bool hit, bool miss) {
    ff_ledger_lock();
    if (cache) settle(cache);
    ff_ledger_record(change, change);
    ff_ledger.hits += hit;
    ff_ledger.misses += miss;
    ff_ledger_unlock();
}

fastfill_stats ff_thread_caches_stats(void) {
    fastfill_stats stats = {.hits = ff_ledger.hits, .misses = ff_ledger.misses};
    int64_t unreported = 0, highest = 0;
    for (ff_thread_cache *cache = roll; cache; cache = cache->next) {
        unreported += FF_LOAD(cache->live);
        highest += FF_LOAD(cache->highest);
        stats.cached_bytes += FF_LOAD(cache->cached);
        stats.hits += FF_LOAD(cache->hits);
        stats.misses += FF_LOAD(cache->misses);
    }
    ff_ledger_record(0, highest > unreported ? highest : unreported);
    /* Running threads are read at different moments, so a free may show before its allocation. */
    int64_t live = ff_ledger.live + unreported;
    stats.live_bytes = live > 0 ? (uint64_t)live : 0;
    stats.peak_bytes = (uint64_t)ff_ledger.peak;
    return stats;
}

size_t ff_thread_caches_recall(char **list) {
    size_t bytes = ff_own_cache ? surrender(ff_own_cache, list) : 0;
    bool others = false;
    for (ff_thread_cache *cache = roll; cache; cache = cache->next) {
        if (!cache->allowance) continue;
        atomic_store(&cache->recalled, true);
        others = true;
    }
    if (!others || !ff_os_fence_all_threads()) return bytes;
    for (ff_thread_cache *cache = roll; cache; cache = cache->next) {
        if (!cache->allowance) continue;
        while (atomic_load(&cache->busy)) ff_os_yield();
        bytes += surrender(cache, list);
    }
    return bytes;
}

void ff_thread_caches_retire_others(void) {
    for (ff_thread_cache *cache = roll, *next; cache; cache = next) {
        next = cache->next;
        if (cache == ff_own_cache) continue;
        /* Lists caught in mid-change cannot be trusted. */
        for (size_t i = 0; FF_LOAD(cache->busy) && i < FF_SMALL_CLASSES; i++)
            cache->lists[i] = NULL;
        retire(cache);
    }
}
