/* Start-up, settings, and the only fork handlers. */
#include "runtime.h"

#include "binding.h"
#include "environment.h"
#include "fill/kernel.h"
#include "fill/workers.h"
#include "memory/decay.h"
#include "memory/large_cache.h"
#include "memory/lazy.h"
#include "memory/ledger.h"
#include "memory/pool.h"
#include "memory/slab.h"
#include "memory/thread_cache.h"

#define MAX_DEFAULT_CACHE (FF_MAX_SIZE / 4) /* a 32-bit process runs out of addresses first */

_Atomic bool ff_started, ff_poison;

/* Held to pause anything. Locks are taken in this order: control, workers, tiles, ledger, slabs. */
static ff_mutex control = FF_MUTEX_INIT;

static size_t cpu_quota;

/* Cached blocks would be copy-on-write on both sides, and slower to refill than new ones.
 * Our threads end, so that a program with none of its own forks as a single thread. */
static void before_fork(void) {
    ff_os_lock(&control);
    ff_workers_pause();
    ff_decay_pause();
    ff_large_cache_empty();
    ff_os_lock(&ff_tiles_mutex);
    ff_ledger_lock();
    ff_os_lock(&ff_slabs_mutex);
}

static void resume_after_fork(bool in_child) {
    ff_os_unlock(&ff_slabs_mutex);
    if (in_child) ff_thread_caches_retire_others();
    ff_ledger_unlock();
    ff_os_unlock(&ff_tiles_mutex);
    ff_decay_resume();
    ff_workers_resume();
    ff_os_unlock(&control);
}

static void after_fork(void) { resume_after_fork(false); }
static void after_fork_in_child(void) { resume_after_fork(true); }

static size_t clamp_threads(size_t threads) {
    size_t most = ff_min(ff_min(ff_os_cpu_count(), cpu_quota), FF_MAX_THREADS);
    return ff_max(ff_min(threads, most), 1);
}

static void choose_kernel(size_t last_level_bytes) {
    char name[FF_WORD_BYTES];
    ff_kernel_choose(NULL, last_level_bytes);
    if (ff_environment_word("FASTFILL_KERNEL", name) && !ff_kernel_choose(name, last_level_bytes))
        ff_environment_reject("FASTFILL_KERNEL",
                              "one that this CPU has of portable, avx2, avx512 and neon");
}

static void start(void) {
    ff_machine machine = ff_os_machine();
    cpu_quota = machine.cpu_quota;
    choose_kernel(machine.last_level_bytes);
    ff_workers_init();
    ff_pool_init();

    size_t threads = FF_MAX_THREADS;
    uint64_t share = machine.memory_bytes / FF_MEMORY_SHARES;
    size_t cache_bytes = share < MAX_DEFAULT_CACHE ? (size_t)share : MAX_DEFAULT_CACHE;
    bool poison = false;
    if (!ff_environment_count("FASTFILL_NUM_THREADS", &threads))
        ff_environment_count("OMP_NUM_THREADS", &threads);
    bool is_chosen = ff_environment_bytes("FASTFILL_CACHE_BYTES", &cache_bytes);
    ff_environment_flag("FASTFILL_POISON", &poison);
    ff_environment_flag("NUMPY_MADVISE_HUGEPAGE", &ff_use_huge_pages);
    FF_STORE(ff_poison, poison);

    /* Threads are safe only with the fork handlers in place, and caching needs a thread. */
    if (ff_os_on_fork(before_fork, after_fork, after_fork_in_child)) {
        FF_STORE(ff_thread_limit, clamp_threads(threads));
        FF_STORE(ff_ledger.limit, cache_bytes);
        ff_ledger.default_limit = is_chosen ? 0 : cache_bytes;
        ff_ledger_review_limit(0);
    }
    atomic_store_explicit(&ff_started, true, memory_order_release);
}

const char *fastfill_start(void) {
    static ff_once once = FF_ONCE_INIT;
    ff_os_once(&once, start);
    return ff_environment_error();
}

/* Needs `control`. */
static size_t trim(void) {
    ff_decay_pause();
    size_t bytes = ff_pool_empty();
    ff_decay_resume();
    return bytes;
}

size_t fastfill_trim(void) {
    ff_ensure_started();
    ff_os_lock(&control);
    size_t bytes = trim();
    ff_os_unlock(&control);
    return bytes;
}

fastfill_settings fastfill_get_settings(void) {
    ff_ensure_started();
    ff_ledger_lock();
    ff_ledger_review_limit(0);
    ff_ledger_unlock();
    return (fastfill_settings){.threads = FF_LOAD(ff_thread_limit),
                               .cache_bytes = FF_LOAD(ff_ledger.limit),
                               .poison = FF_LOAD(ff_poison),
                               .kernel = ff_active_kernel.name};
}

void fastfill_set_threads(size_t threads) {
    ff_ensure_started();
    ff_os_lock(&control);
    ff_workers_pause();
    FF_STORE(ff_thread_limit, clamp_threads(threads));
    ff_workers_resume();
    ff_os_unlock(&control);
}

void fastfill_set_cache_bytes(size_t cache_bytes) {
    ff_ensure_started();
    ff_os_lock(&control);
    ff_ledger_lock();
    ff_ledger.default_limit = 0;
    bool is_lower = atomic_exchange(&ff_ledger.limit, cache_bytes) > cache_bytes;
    ff_ledger_unlock();
    if (!cache_bytes) ff_decay_tune_heap(false);
    if (is_lower) trim();
    ff_os_unlock(&control);
}

void fastfill_set_poison(bool poison) {
    ff_ensure_started();
    FF_STORE(ff_poison, poison);
}

void ff_set_huge_zeros(bool wanted) { FF_STORE(ff_huge_zeros, wanted); }
