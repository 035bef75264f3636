#include "decay.h"

#include <time.h>

#include "../binding.h"
#include "large_cache.h"
#include "ledger.h"

/* Pages go back after this many ticks unused, which is about a second. That is long beside the
 * steps of most loops, and short enough that nobody mistakes the cache for a leak. */
#define TICK_MILLISECONDS 250
#define LIFETIME_TICKS 4

/* The program is idle in a tick if it uses under a twentieth of a CPU. */
#define IDLE_CLOCKS (CLOCKS_PER_SEC / 1000 * TICK_MILLISECONDS / 20)

_Atomic bool ff_heap_is_unwatched;

/* Guarded by the ledger's lock. */
static struct {
    ff_thread thread;
    ff_condition interrupt;
    bool running, joinable, paused;
    bool is_heap_tuned, is_watching_heap;
    bool is_driven; /* a test makes the ticks */
} decay;

/* Releases the lock for a while. */
static void tick(void) {
    ff_evicted expired;
    expired.count = 0;
    ff_large_cache_tick(LIFETIME_TICKS, &expired);
    ff_ledger_unlock();
    ff_unmap_evicted(&expired);
    ff_ledger_lock();
}

static void stop_watching_heap(void) {
    decay.is_watching_heap = false;
    FF_STORE(ff_heap_is_unwatched, decay.is_heap_tuned);
}

static void run(void *unused) {
    (void)unused;
    size_t idle_ticks = 0;
    ff_ledger_lock();
    while ((ff_large_cache_bytes() || decay.is_watching_heap) && !decay.paused) {
        clock_t before = clock();
        ff_os_wait_for(&decay.interrupt, &ff_ledger.mutex, TICK_MILLISECONDS);
        idle_ticks = clock() - before < IDLE_CLOCKS && !decay.paused ? idle_ticks + 1 : 0;
        if (!decay.is_driven) tick();
        if (!decay.is_watching_heap || idle_ticks < LIFETIME_TICKS) continue;
        idle_ticks = 0;
        stop_watching_heap();
        ff_ledger_unlock();
        ff_os_trim_heap();
        ff_ledger_lock();
    }
    stop_watching_heap();
    decay.running = false;
    ff_ledger_unlock();
}

void ff_decay_init(void) { ff_os_condition_init(&decay.interrupt); }

bool ff_decay_ensure(void) {
    if (decay.paused || decay.running) return !decay.paused;
    if (decay.joinable) ff_os_thread_join(&decay.thread);
    decay.thread.run = run;
    return decay.running = decay.joinable = ff_os_thread_start(&decay.thread);
}

void ff_decay_watch_heap(void) {
    ff_ledger_lock();
    if (!decay.paused) FF_STORE(ff_heap_is_unwatched, false);
    decay.is_watching_heap = decay.is_heap_tuned && FF_LOAD(ff_ledger.limit) && ff_decay_ensure();
    ff_ledger_unlock();
}

void ff_decay_tune_heap(bool wanted) {
    ff_ledger_lock();
    wanted &= FF_LOAD(ff_ledger.limit) != 0; /* turning caching off turns this off too */
    if (wanted != decay.is_heap_tuned) decay.is_heap_tuned = ff_os_tune_heap(wanted) && wanted;
    stop_watching_heap();
    ff_ledger_unlock();
}

void ff_decay_pause(void) {
    ff_ledger_lock();
    decay.paused = true;
    bool joinable = decay.joinable;
    decay.joinable = false;
    ff_os_wake_all(&decay.interrupt);
    ff_ledger_unlock();
    if (joinable) ff_os_thread_join(&decay.thread);
}

void ff_decay_resume(void) {
    ff_ledger_lock();
    decay.paused = false;
    stop_watching_heap(); /* so that the next activity starts the thread again */
    ff_ledger_unlock();
}

void ff_decay_advance(unsigned milliseconds) {
    ff_ledger_lock();
    decay.is_driven = true;
    for (unsigned ticks = milliseconds / TICK_MILLISECONDS; ticks; ticks--) tick();
    ff_ledger_unlock();
}
