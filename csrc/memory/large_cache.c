#include "large_cache.h"

#include <string.h>

#include "ledger.h"

#define MAX_ENTRIES 256

/* A block goes after this many ticks unused. Counting ticks spares each free a clock read. */
#define TICK_MILLISECONDS 250
#define LIFETIME_TICKS 4

/* A miss evicts nothing from a cache this small, so that a program with a few working sizes
 * gets to keep one block of each. glibc's heap holds on to as much. */
#define UNCONTESTED_BYTES (32 * FF_MIB)

/* A block may always exceed a request by a quarter. It may be up to twice as large while all
 * such excess together stays within this, which serves sizes that vary. */
#define MAX_LOANED_BYTES (16 * FF_MIB)

/* The capacity is copied so that a search touches no block. */
typedef struct entry {
    ff_block *block;
    size_t capacity;
    uint64_t freed_at;
} entry;

static struct {
    entry entries[MAX_ENTRIES]; /* oldest first */
    size_t count, bytes, loaned;
} cache;

static struct {
    ff_thread thread;
    ff_condition interrupt;
    uint64_t tick;
    bool running, joinable, paused;
} decay;

static ff_block *remove_entry(size_t index) {
    ff_block *block = cache.entries[index].block;
    if (index < --cache.count)
        memmove(&cache.entries[index], &cache.entries[index + 1],
                (cache.count - index) * sizeof(entry));
    cache.bytes -= ff_footprint(block);
    ff_ledger.claimed -= ff_footprint(block);
    return block;
}

/* Blocks are destroyed once the lock is released: unmapping can take milliseconds. */
static size_t evict_oldest(ff_block **list) {
    ff_block *block = remove_entry(0);
    block->next = *list;
    *list = block;
    return ff_footprint(block);
}

static void run_decay(void *unused) {
    (void)unused;
    ff_ledger_lock();
    while (cache.count && !decay.paused) {
        ff_os_wait_for(&decay.interrupt, &ff_ledger.mutex, TICK_MILLISECONDS);
        decay.tick++;
        ff_block *expired = NULL;
        while (cache.count && decay.tick - cache.entries[0].freed_at >= LIFETIME_TICKS)
            evict_oldest(&expired);
        if (!expired) continue;
        ff_ledger_unlock();
        ff_block_destroy_all(expired, true);
        ff_ledger_lock();
    }
    decay.running = false;
    ff_ledger_unlock();
}

/* Without the thread a block might stay for ever, so then none is cached. */
static bool ensure_decay(void) {
    if (decay.running) return true;
    if (decay.joinable) ff_os_thread_join(&decay.thread);
    decay.thread.run = run_decay;
    return decay.running = decay.joinable = ff_os_thread_start(&decay.thread);
}

void ff_large_cache_init(void) { ff_os_condition_init(&decay.interrupt); }

/* The tightest fit, and of equals the latest, which is likeliest to be in the CPU's caches. */
static size_t find(size_t size, size_t align, bool dense_zeros_only) {
    size_t excess = ff_max(size / 4, ff_min(size, MAX_LOANED_BYTES - cache.loaned));
    size_t best = cache.count, too_large = size + excess + 1;
    for (size_t i = cache.count; i-- > 0 && too_large > size + size / 8;) {
        const entry *candidate = &cache.entries[i];
        if (candidate->capacity < size || candidate->capacity >= too_large ||
            ff_align_of(candidate->block) != align ||
            (dense_zeros_only && !(candidate->block->history & FF_ZEROS_WERE_DENSE)))
            continue;
        best = i;
        too_large = candidate->capacity;
    }
    return best;
}

ff_block *ff_large_cache_take(size_t size, size_t align, bool dense_zeros_only) {
    ff_block *block = NULL, *evicted = NULL;
    ff_ledger_lock();
    size_t index = find(size, align, dense_zeros_only);
    if (index < cache.count) {
        block = remove_entry(index);
        size_t excess = block->capacity - size;
        block->loan = excess > size / 4 ? excess : 0;
        cache.loaned += block->loan;
    } else {
        for (size_t freed = 0; freed < size && cache.bytes > UNCONTESTED_BYTES;)
            freed += evict_oldest(&evicted);
    }
    ff_ledger_unlock();
    ff_block_destroy_all(evicted, false);
    return block;
}

void ff_large_cache_put(ff_block *block, bool wanted) {
    ff_block *evicted = NULL;
    size_t bytes = ff_footprint(block);
    ff_ledger_lock();
    cache.loaned -= block->loan;
    bool kept = wanted && !decay.paused && bytes <= ff_ledger_room() + cache.bytes;
    while (kept && cache.count && (bytes > ff_ledger_room() || cache.count == MAX_ENTRIES))
        evict_oldest(&evicted);
    kept = kept && bytes <= ff_ledger_room() && ensure_decay();
    if (kept) {
        cache.entries[cache.count++] = (entry){block, block->capacity, decay.tick};
        cache.bytes += bytes;
        ff_ledger.claimed += bytes;
    }
    ff_ledger_unlock();
    if (!kept) ff_block_destroy(block);
    ff_block_destroy_all(evicted, false);
}

void ff_large_cache_forget_density(void) {
    ff_ledger_lock();
    for (size_t i = 0; i < cache.count; i++) cache.entries[i].block->history = 0;
    ff_ledger_unlock();
}

void ff_large_cache_pause(void) {
    ff_ledger_lock();
    decay.paused = true;
    bool joinable = decay.joinable;
    decay.joinable = false;
    ff_os_wake_all(&decay.interrupt);
    ff_ledger_unlock();
    if (joinable) ff_os_thread_join(&decay.thread);
}

void ff_large_cache_resume(void) {
    ff_ledger_lock();
    decay.paused = false;
    ff_ledger_unlock();
}

size_t ff_large_cache_bytes(void) { return cache.bytes; }

size_t ff_large_cache_recall(ff_block **list) {
    size_t bytes = cache.bytes;
    while (cache.count) evict_oldest(list);
    return bytes;
}
