#include "decay.h"

#include "../binding.h"
#include "large_cache.h"
#include "ledger.h"

/* Pages go back after this many ticks unused, which is about a second. That is long beside the
 * steps of most loops, and short enough that nobody mistakes the cache for a leak. */
#define TICK_MILLISECONDS 250
#define LIFETIME_TICKS 4

/* Guarded by the ledger's lock. */
static struct {
    ff_thread thread;
    ff_condition interrupt;
    bool running, joinable, paused;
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

static void run(void *unused) {
    (void)unused;
    ff_ledger_lock();
    while (ff_large_cache_bytes() && !decay.paused) {
        ff_os_wait_for(&decay.interrupt, &ff_ledger.mutex, TICK_MILLISECONDS);
        if (!decay.is_driven) tick();
    }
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
    ff_ledger_unlock();
}

void ff_decay_advance(unsigned milliseconds) {
    ff_ledger_lock();
    decay.is_driven = true;
    for (unsigned ticks = milliseconds / TICK_MILLISECONDS; ticks; ticks--) tick();
    ff_ledger_unlock();
}
