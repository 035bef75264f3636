#include "workers.h"

#include "../os/os.h"
#include "sharing.h"

#ifdef FF_X86_64
#include <emmintrin.h>
#endif

/* A spinning thread reads the clock only this often, since a read delays its seeing a change. */
#define SPINS_PER_CLOCK_READ 32

/* Once a helper has been parked this long, all of them end, or they would keep the process alive
 * after the program's own threads had ended. It is also how long the pool waits before it tries
 * again to start a helper that it could not start. */
#define PATIENCE_MILLISECONDS 1000
#define PATIENCE_NANOSECONDS (PATIENCE_MILLISECONDS * UINT64_C(1000000))

/* A helper is IDLE while it spins, and PARKED while it sleeps. The caller makes a portion POSTED,
 * and may take it back until the helper makes it WORKING. From then only the helper makes it IDLE
 * again. AWAITED is WORKING with the caller asleep, so that the helper must wake it. */
enum { IDLE, PARKED, POSTED, WORKING, AWAITED };

/* A portion is the chunks that one thread starts on. It gets the same part of every fill, which is
 * likely still in its cache. All that a helper needs lies in one cache line, because each further
 * line that moves between cores adds 50 to 200 ns. */
typedef struct portion {
    _Alignas(2 * FF_LINE) _Atomic unsigned state;
    _Atomic size_t next;
    size_t end;
    ff_task *task;
    const void *context;
    size_t threads;
    bool assists; /* whether its thread then takes chunks from the other portions */
} portion;

static portion portions[FF_MAX_THREADS];

static struct {
    ff_mutex mutex;
    ff_condition job_posted, helpers_left;
    _Atomic bool closing; /* set by the owner, or by a helper that has waited too long */
} parking = {.mutex = FF_MUTEX_INIT};

/* Belongs to the thread that holds `owner`. */
static struct {
    _Alignas(2 * FF_LINE) ff_mutex owner;
    ff_thread helpers[FF_MAX_THREADS - 1];
    size_t helper_count;
    ff_sharing sharing;
    uint64_t last_end, next_hire; /* times, in nanoseconds */
} pool = {.owner = FF_MUTEX_INIT};

static _Atomic bool pausing;

_Atomic size_t ff_thread_limit = 1;

static void work(size_t own) {
    const portion *job = &portions[own];
    for (size_t i = 0; i < (job->assists ? job->threads : 1); i++) {
        portion *part = &portions[(own + i) % job->threads];
        /* The last chunk of a helper at work is left to it: moving it between caches is slower. */
        while (FF_LOAD(part->next) + (i && FF_LOAD(part->state) != POSTED) < part->end) {
            size_t chunk = atomic_fetch_add_explicit(&part->next, 1, memory_order_relaxed);
            if (chunk < part->end) job->task(job->context, chunk, chunk + 1);
        }
    }
}

static bool advance(portion *part, unsigned from, unsigned to) {
    return atomic_compare_exchange_strong(&part->state, &from, to);
}

/* Spins until the portion leaves `state`. False if that takes too long. */
static bool spin_while(portion *part, unsigned state) {
    uint64_t deadline = 0;
    for (unsigned turn = 1; atomic_load(&part->state) == state; turn++) {
#ifdef FF_X86_64
        _mm_pause();
#endif
        if (turn % SPINS_PER_CLOCK_READ) continue;
        uint64_t now = ff_os_nanoseconds();
        if (!deadline) deadline = now + FF_SPIN_NANOSECONDS;
        if (now >= deadline) return false;
    }
    return true;
}

static void wake(ff_condition *condition) {
    ff_os_lock(&parking.mutex); /* whoever chose to wait is now waiting */
    ff_os_unlock(&parking.mutex);
    ff_os_wake_all(condition);
}

/* Returns at a wake-up even if its fill is over, as the next may be only microseconds away. */
static void park(portion *own) {
    uint64_t deadline = ff_os_nanoseconds() + PATIENCE_NANOSECONDS;
    ff_os_lock(&parking.mutex);
    advance(own, IDLE, PARKED);
    while (atomic_load(&own->state) == PARKED && !atomic_load(&parking.closing)) {
        ff_os_wait_for(&parking.job_posted, &parking.mutex, PATIENCE_MILLISECONDS);
        if (ff_os_nanoseconds() >= deadline) atomic_store(&parking.closing, true);
    }
    ff_os_unlock(&parking.mutex);
}

static void help(void *argument) {
    portion *own = argument;
    while (!atomic_load(&parking.closing)) {
        if (!spin_while(own, IDLE)) {
            park(own);
        } else if (advance(own, POSTED, WORKING)) {
            work((size_t)(own - portions));
            if (atomic_exchange(&own->state, IDLE) == AWAITED) wake(&parking.helpers_left);
        }
    }
}

static void dismiss(void) {
    atomic_store(&parking.closing, true);
    wake(&parking.job_posted);
    while (pool.helper_count) ff_os_thread_join(&pool.helpers[--pool.helper_count]);
    atomic_store(&parking.closing, false);
    pool.next_hire = 0;
}

/* Returns how many threads there are for these chunks, the caller included. Affinity is read here
 * because worker processes often narrow it after start-up. */
static size_t hire(size_t chunks) {
    if (FF_LOAD(parking.closing)) dismiss();
    size_t wanted = ff_min(FF_LOAD(ff_thread_limit), chunks) - 1;
    if (pool.helper_count >= wanted || ff_os_nanoseconds() < pool.next_hire)
        return ff_min(pool.helper_count, wanted) + 1;
    size_t allowed = ff_min(wanted, ff_os_cpu_count() - 1);
    for (; pool.helper_count < allowed; pool.helper_count++) {
        ff_thread *helper = &pool.helpers[pool.helper_count];
        portion *part = &portions[pool.helper_count + 1];
        FF_STORE(part->state, IDLE); /* its last helper may have ended while parked */
        helper->run = help;
        helper->argument = part;
        if (!ff_os_thread_start(helper)) break;
    }
    if (pool.helper_count < wanted) pool.next_hire = ff_os_nanoseconds() + PATIENCE_NANOSECONDS;
    return pool.helper_count + 1;
}

static void post(ff_task *task, const void *context, size_t chunks, size_t threads) {
    for (size_t i = 0; i < threads; i++) {
        portion *part = &portions[i];
        FF_STORE(part->next, chunks * i / threads);
        part->end = chunks * (i + 1) / threads;
        part->task = task;
        part->context = context;
        part->threads = threads;
        part->assists = !i || chunks > threads;
    }
    bool any_parked = false;
    for (size_t i = 1; i < threads; i++)
        any_parked |= atomic_exchange(&portions[i].state, POSTED) == PARKED;
    if (any_parked) wake(&parking.job_posted);
}

/* Takes the portion back if its helper has not started, and otherwise waits for the helper. */
static void finish(portion *part) {
    if (atomic_load(&part->state) == POSTED && advance(part, POSTED, IDLE)) return;
    if (spin_while(part, WORKING)) return;
    ff_os_lock(&parking.mutex);
    advance(part, WORKING, AWAITED);
    while (atomic_load(&part->state) == AWAITED) ff_os_wait(&parking.helpers_left, &parking.mutex);
    ff_os_unlock(&parking.mutex);
}

void ff_share(ff_task *task, const void *context, size_t chunks, size_t cost) {
    if (chunks < 2 || FF_LOAD(ff_thread_limit) < 2 || FF_LOAD(pausing) ||
        !ff_os_try_lock(&pool.owner)) {
        task(context, 0, chunks);
        return;
    }
    uint64_t gap = ff_os_nanoseconds() - pool.last_end;
    pool.sharing = ff_decide_sharing(pool.sharing, cost, gap, ff_active_kernel.cache_bytes);
    size_t threads = pool.sharing.is_shared ? hire(chunks) : 1;
    if (threads > 1) {
        post(task, context, chunks, threads);
        work(0);
        for (size_t i = 1; i < threads; i++) finish(&portions[i]);
    } else {
        task(context, 0, chunks);
    }
    pool.last_end = ff_os_nanoseconds();
    ff_os_unlock(&pool.owner);
}

typedef struct grouping {
    ff_task *task;
    const void *context;
    size_t count, per_chunk;
} grouping;

static void do_items(const void *context, size_t first, size_t end) {
    const grouping *items = context;
    items->task(items->context, first * items->per_chunk,
                ff_min(end * items->per_chunk, items->count));
}

void ff_share_many(ff_task *task, const void *context, size_t count, size_t cost) {
    grouping items = {task, context, count, (count - 1) / ff_chunk_count(cost) + 1};
    ff_share(do_items, &items, (count - 1) / items.per_chunk + 1, cost);
}

void ff_workers_init(void) {
    ff_os_condition_init(&parking.job_posted);
    ff_os_condition_init(&parking.helpers_left);
}

void ff_workers_pause(void) {
    FF_STORE(pausing, true); /* or a stream of fills could keep the lock from us */
    ff_os_lock(&pool.owner);
    dismiss();
}

void ff_workers_resume(void) {
    FF_STORE(pausing, false);
    ff_os_unlock(&pool.owner);
}
