#include "large_cache.h"

#include <string.h>

#include "density.h"
#include "ledger.h"
#include "sanitizer.h"

/* Keeps the linear searches short. As many blocks hold at least 64 MiB. */
#define MAX_ENTRIES 256

/* A block goes after this many ticks unused. Counting ticks spares each free a clock read. */
#define TICK_MILLISECONDS 250
#define LIFETIME_TICKS 4

/* A miss spares blocks that the new one cannot replace while the cache and the request, counted as
 * at most half of this, are within it. A program with a few working sizes so keeps a block of each.
 * glibc's heap holds on to as much. */
#define UNCONTESTED_BYTES (64 * FF_MIB)

/* A block may be up to twice as large as a request while all such excess beyond ff_slack together
 * stays within this, which serves sizes that vary. */
#define MAX_EXCESS_BYTES (16 * FF_MIB)

/* A block, or the remnant of one whose front is in use. */
typedef struct entry {
    ff_block *block; /* NULL for a remnant */
    size_t capacity; /* a copy, so that a search touches no block; 0 for a remnant */
    ff_remnant remnant;
    uint64_t freed_at;
} entry;

static struct {
    entry entries[MAX_ENTRIES]; /* oldest first */
    size_t count, bytes;
    size_t excess; /* the sum over live blocks */
    uint64_t cut_from_tick;
} cache;

static struct {
    ff_thread thread;
    ff_condition interrupt;
    uint64_t tick;
    bool running, joinable, paused;
} decay;

static void release_bytes(size_t bytes) {
    cache.bytes -= bytes;
    ff_ledger.claimed -= bytes;
}

static void remove_entry(size_t index) {
    if (index < --cache.count)
        memmove(&cache.entries[index], &cache.entries[index + 1],
                (cache.count - index) * sizeof(entry));
}

/* Blocks are destroyed once the lock is released: unmapping can take milliseconds. */
static size_t evict(size_t index, ff_block **list) {
    entry old = cache.entries[index];
    size_t bytes = old.block ? ff_footprint(old.block) : old.remnant.length;
    ff_block *block = old.block ? old.block : ff_block_from_remnant(old.remnant);
    block->next = *list;
    *list = block;
    remove_entry(index);
    release_bytes(bytes);
    return bytes;
}

static void run_decay(void *unused) {
    (void)unused;
    ff_ledger_lock();
    while (cache.count && !decay.paused) {
        ff_os_wait_for(&decay.interrupt, &ff_ledger.mutex, TICK_MILLISECONDS);
        decay.tick++;
        ff_block *expired = NULL;
        while (cache.count && decay.tick - cache.entries[0].freed_at >= LIFETIME_TICKS)
            evict(0, &expired);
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

/* The tightest fit, and of equals the latest, which is likeliest to be in the CPU's caches. A fit
 * within half of the slack ends the search. */
static size_t find(size_t size, size_t align, ff_clearing clearing) {
    size_t best = cache.count, too_large = SIZE_MAX;
    for (size_t i = cache.count; i-- > 0 && too_large > size + ff_slack(size) / 2;) {
        const entry *candidate = &cache.entries[i];
        if (candidate->capacity < size || candidate->capacity >= too_large ||
            ff_align_of(candidate->block) != align ||
            (clearing == FF_ON_EVIDENCE && !ff_density_vouches_for(candidate->block)))
            continue;
        best = i;
        too_large = candidate->capacity;
    }
    return best;
}

/* Dense use of one size is no evidence about zeros of a much smaller one. */
static bool may_cut(size_t size, ff_clearing clearing) {
    return FF_OS_UNMAPS_PARTS && size >= FF_MAPPED_FROM && clearing != FF_ON_EVIDENCE &&
           decay.tick >= cache.cut_from_tick;
}

/* A mapping that is too large lends its front, and its remnant stays. Sizes that vary then share
 * the same memory, as in a heap. A block for each power of two overflows the CPU's cache: from 4 to
 * 32 MiB that measures 0.6 times NumPy's speed. */
static ff_block *take_entry(size_t index, size_t size, ff_clearing clearing) {
    entry *chosen = &cache.entries[index];
    ff_block *block = chosen->block;
    size_t generous = ff_min(size, MAX_EXCESS_BYTES - cache.excess);
    if (block->capacity - size <= ff_max(ff_slack(size), generous)) {
        remove_entry(index);
    } else {
        if (!may_cut(size, clearing)) return NULL;
        ff_remnant remnant = ff_block_cut(block, size);
        if (!remnant.length) return NULL;
        *chosen = (entry){.remnant = remnant, .freed_at = chosen->freed_at};
    }
    release_bytes(ff_footprint(block));
    size_t excess = block->capacity - size;
    cache.excess += block->excess = excess > ff_slack(size) ? (uint32_t)excess : 0;
    ff_density_charge(block, size, clearing);
    return block;
}

/* A rejoined block keeps its remnant's age, so small requests do not keep a large one alive. */
static void add_entry(ff_block *block) {
    cache.bytes += ff_footprint(block);
    ff_ledger.claimed += ff_footprint(block);
    size_t index = 0;
    while (index < cache.count &&
           (cache.entries[index].block || !ff_block_join(block, cache.entries[index].remnant)))
        index++;
    uint64_t freed_at = index < cache.count ? cache.entries[index].freed_at : decay.tick;
    cache.entries[index] = (entry){block, block->capacity, .freed_at = freed_at};
    cache.count += index == cache.count;
}

/* A remnant at a miss means that fronts are held for long, so cutting stops for a while. */
static size_t evict_remnants(ff_block **evicted) {
    size_t freed = 0;
    for (size_t i = cache.count; i-- > 0;) {
        if (!cache.entries[i].block) freed += evict(i, evicted);
    }
    if (freed) cache.cut_from_tick = decay.tick + LIFETIME_TICKS;
    return freed;
}

/* First to go is a smaller block whose requests the new one can serve too. Those go down to half
 * of its size, and a front must be large enough for a mapping. */
static void make_way(size_t size, ff_clearing clearing, ff_block **evicted) {
    size_t freed = size >= FF_MAPPED_FROM ? evict_remnants(evicted) : 0;
    size_t least = may_cut(size, clearing) ? ff_min(size / 2, 2 * FF_MAPPED_FROM) : size / 2;
    for (size_t i = 0; i < cache.count && !freed; i++) {
        size_t capacity = cache.entries[i].capacity;
        if (capacity < size && capacity > least) freed = evict(i, evicted);
    }
    size_t incoming = ff_min(size, UNCONTESTED_BYTES / 2);
    while (freed < size && cache.bytes + incoming > UNCONTESTED_BYTES) freed += evict(0, evicted);
}

ff_block *ff_large_cache_take(size_t size, size_t align, bool *watched) {
    ff_block *evicted = NULL;
    ff_ledger_lock();
    ff_clearing clearing = watched ? ff_density_terms(size) : FF_NOT_LAZY;
    if (watched) *watched = clearing == FF_ON_EVIDENCE;
    size_t index = find(size, align, clearing);
    ff_block *block = index < cache.count ? take_entry(index, size, clearing) : NULL;
    if (!block) make_way(size, clearing, &evicted);
    ff_ledger_unlock();
    ff_block_destroy_all(evicted, false);
    return block;
}

void ff_large_cache_put(ff_block *block) {
    ff_block *evicted = NULL;
    size_t bytes = ff_footprint(block);
    ff_use use = ff_density_inspect(block);
    FF_FORBID(ff_data(block), block->capacity);

    ff_ledger_lock();
    cache.excess -= block->excess;
    ff_density_settle(block, use);
    /* Zeros that were barely used go back to the system, so that the next ones are lazy. */
    bool kept = block->capacity > FF_SMALL_MAX && (use == FF_UNWATCHED || use == FF_DENSE) &&
                !decay.paused && bytes <= ff_ledger_room() + cache.bytes;
    while (kept && cache.count && (bytes > ff_ledger_room() || cache.count == MAX_ENTRIES))
        evict(0, &evicted);
    kept = kept && bytes <= ff_ledger_room() && ensure_decay();
    if (kept) add_entry(block);
    ff_ledger_unlock();
    if (!kept) ff_block_destroy(block);
    ff_block_destroy_all(evicted, false);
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
    while (cache.count) evict(0, list);
    return bytes;
}
