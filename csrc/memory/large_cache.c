#include "large_cache.h"

#include <string.h>

#include "density.h"
#include "ledger.h"
#include "sanitizer.h"

#define MAX_ENTRIES 256

/* A block goes after this many ticks unused. Counting ticks spares each free a clock read. */
#define TICK_MILLISECONDS 250
#define LIFETIME_TICKS 4

/* A miss evicts only to stay within this, so that a program with a few working sizes keeps a block
 * of each. glibc's heap holds on to as much. */
#define UNCONTESTED_BYTES (64 * FF_MIB)

/* A block may always exceed a request by a quarter. It may be up to twice as large while all
 * such excess together stays within this, which serves sizes that vary. */
#define MAX_EXCESS_BYTES (16 * FF_MIB)

/* glibc too clears recycled blocks with stores below the first size, and keeps up to the second
 * for reuse. Within them, clearing on trust leaves zeros about as lazy as NumPy's. */
#define TRUSTED_BELOW (32 * FF_MIB)
#define MAX_TRUSTED_BYTES (64 * FF_MIB)

/* Use is seen only when a block is freed. Each dense one vouches for this many further zeros,
 * so that a program that turns sparse and keeps its arrays soon gets lazy ones too. */
#define ZEROS_PER_DENSE_FREE 4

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
    size_t excess, cleared; /* the sums over live blocks */
    size_t vouched;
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

/* The tightest fit, and of equals the latest, which is likeliest to be in the CPU's caches. */
static size_t find(size_t size, size_t align, bool dense_zeros_only) {
    size_t best = cache.count, too_large = SIZE_MAX;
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

static bool may_cut(size_t size) {
    return FF_OS_UNMAPS_PARTS && size >= FF_MAPPED_FROM && decay.tick >= cache.cut_from_tick;
}

/* A mapping that is too large lends its front, and its remnant stays. Sizes that vary then share
 * the same memory, as in a heap: a block for each power of two overflowed the CPU's cache, and ran
 * at 0.6 times NumPy. */
static ff_block *take_entry(size_t index, size_t size) {
    entry *chosen = &cache.entries[index];
    ff_block *block = chosen->block;
    if (block->capacity - size <= ff_max(size / 4, ff_min(size, MAX_EXCESS_BYTES - cache.excess))) {
        remove_entry(index);
    } else {
        ff_remnant remnant = may_cut(size) ? ff_block_cut(block, size) : (ff_remnant){NULL, 0};
        if (!remnant.length) return NULL;
        *chosen = (entry){.remnant = remnant, .freed_at = chosen->freed_at};
    }
    release_bytes(ff_footprint(block));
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

/* First to go is a smaller block whose requests the new one can serve too. */
static void make_way(size_t size, ff_block **evicted) {
    size_t freed = size >= FF_MAPPED_FROM ? evict_remnants(evicted) : 0;
    size_t least = may_cut(size) ? ff_min(size / 2, FF_MAPPED_FROM) : size / 2;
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
    bool trusted = watched && size < TRUSTED_BELOW && cache.cleared + size <= MAX_TRUSTED_BYTES;
    bool needs_evidence = watched && !trusted;
    if (watched) *watched = needs_evidence;
    size_t index =
        needs_evidence && !cache.vouched ? cache.count : find(size, align, needs_evidence);
    ff_block *block = index < cache.count ? take_entry(index, size) : NULL;
    if (block) {
        size_t excess = block->capacity - size;
        cache.excess += block->excess = excess > size / 4 ? (uint32_t)excess : 0;
        cache.cleared += block->cleared = trusted ? (uint32_t)size : 0;
        cache.vouched -= needs_evidence;
    } else {
        make_way(size, &evicted);
    }
    ff_ledger_unlock();
    ff_block_destroy_all(evicted, false);
    return block;
}

void ff_large_cache_put(ff_block *block) {
    ff_block *evicted = NULL;
    size_t bytes = ff_footprint(block);
    bool watched = block->history & FF_WATCHED, was_cleared = block->history & FF_ZEROS_WERE_DENSE;
    bool dense = watched && ff_was_used_densely(ff_data(block), block->size, was_cleared);
    if (watched) block->history = dense ? FF_ZEROS_WERE_DENSE : 0;
    FF_FORBID(ff_data(block), block->capacity);

    ff_ledger_lock();
    cache.excess -= block->excess;
    cache.cleared -= block->cleared;
    if (dense || (watched && was_cleared)) cache.vouched = dense ? ZEROS_PER_DENSE_FREE : 0;
    /* Zeros that were barely used go back to the system, so that the next ones are lazy. */
    bool kept = block->capacity > FF_SMALL_MAX && dense == watched && !decay.paused &&
                bytes <= ff_ledger_room() + cache.bytes;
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
