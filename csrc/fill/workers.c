#include "workers.h"

#include <string.h>

#include "../os/os.h"

#ifdef FF_X86_64
#include <emmintrin.h>
#endif

/* Waking a parked helper costs the caller about 11 us, which a fill of this size repays. */
#define WAKE_FROM (8 * FF_MIB)

/* How long a helper looks for the next fill before it parks. */
#define SPIN_NANOSECONDS 20000
#define SPINS_PER_CLOCK_READ 32 /* a read would delay seeing the fill */

/* Fills count as back to back if the gap between them is no longer than a fill at this speed.
 * A longer gap means that the program uses each array, and wants it in its own core's cache. */
#define GAP_BYTES_PER_NANOSECOND 256

/* Starting and ending a shared streak moves the arrays between cores, which only a streak this long
 * repays: sharing shorter ones takes sizes that vary from 1.3 to 0.8 times NumPy's speed. After
 * several short streaks in a row (an interrupt can cause one), sharing waits for this length. */
#define REPAYING_STREAK (128 * FF_MIB)
#define MAX_SHORT_STREAKS 4

/* Timing a gap costs 0.1 us, which shows in a short fill. So once those are shared, this many more
 * count as back to back while the first helper spins. One in eleven is in step with few loops. */
#define UNTIMED_GAPS 10
#define UNTIMED_BELOW (2 * FF_MIB)

/* How long helpers stay parked before they end, and the longest that the pool goes without
 * trying them. Were they to stay, a process would outlive its own last thread. */
#define PATIENCE_MILLISECONDS 1000
#define PATIENCE_NANOSECONDS (PATIENCE_MILLISECONDS * UINT64_C(1000000))

/* The caller posts a portion and may take it back. Once its helper is WORKING, only that helper
 * makes it IDLE again. */
enum { IDLE, PARKED, POSTED, WORKING, AWAITED };

/* Each thread starts on the same part of every fill, which is likely still in its cache. All that
 * a helper needs is in its own line: each other one that changes hands adds 50 to 200 ns. */
typedef struct portion {
    _Alignas(2 * FF_LINE) _Atomic unsigned state;
    _Atomic size_t next;
    size_t end;
    ff_task *task;
    const void *context;
    size_t threads;
    bool assists; /* goes on to the other portions */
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
    size_t streak;        /* the cost of the latest fills that came back to back */
    size_t short_streaks; /* since the last one that repaid sharing */
    size_t untimed_gaps;  /* to come; `last_end` is stale until there are none */
    uint64_t last_end, next_hire;
} pool = {.owner = FF_MUTEX_INIT};

static _Atomic bool pausing;

_Atomic size_t ff_thread_limit = 1;

static void work(size_t own) {
    const portion *job = &portions[own];
    for (size_t i = 0; i < (job->assists ? job->threads : 1); i++) {
        portion *part = &portions[(own + i) % job->threads];
        /* A thread at work keeps its last chunk: moving it between caches takes longer. */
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
        if (!deadline) deadline = now + SPIN_NANOSECONDS;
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
    pool.next_hire = pool.untimed_gaps = 0;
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

/* The caller rewrites its own context for each fill, which would take it from the helpers' caches:
 * 0.4 us between core complexes. A copy stays there until it differs. */
static const void *publish(const void *context, size_t size) {
    static _Alignas(2 * FF_LINE) unsigned char copy[4 * FF_LINE];
    if (size > sizeof copy) return context;
    return memcmp(copy, context, size) ? memcpy(copy, context, size) : copy;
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

/* Shuts out a latecomer, or waits for a helper that is still in a chunk. */
static void finish(portion *part) {
    if (atomic_load(&part->state) == POSTED && advance(part, POSTED, IDLE)) return;
    if (spin_while(part, WORKING)) return;
    ff_os_lock(&parking.mutex);
    advance(part, WORKING, AWAITED);
    while (atomic_load(&part->state) == AWAITED) ff_os_wait(&parking.helpers_left, &parking.mutex);
    ff_os_unlock(&parking.mutex);
}

/* A lone fill that fits the cache is not shared, as its user would then fetch half of it from
 * another core: between the core complexes of an EPYC, 16 MiB of zeros and `+= 1` took 402 us so,
 * and 305 alone. */
static bool is_worth_sharing(size_t cost, uint64_t gap) {
    bool back_to_back =
        gap <= cost / GAP_BYTES_PER_NANOSECOND && (gap <= SPIN_NANOSECONDS || cost >= WAKE_FROM);
    if (!back_to_back && pool.streak >= WAKE_FROM)
        pool.short_streaks = pool.streak < REPAYING_STREAK ? pool.short_streaks + 1 : 0;
    if (gap > PATIENCE_NANOSECONDS) pool.short_streaks = 0;
    pool.streak = back_to_back ? ff_min(pool.streak + cost, REPAYING_STREAK) : 0;
    size_t needed = pool.short_streaks < MAX_SHORT_STREAKS ? WAKE_FROM : REPAYING_STREAK;
    return pool.streak >= needed || cost >= ff_max(WAKE_FROM, ff_active_kernel.cache_bytes);
}

static bool is_first_helper_awake(void) {
    return FF_LOAD(portions[1].state) != PARKED && !FF_LOAD(parking.closing);
}

void ff_share(ff_task *task, const void *context, size_t context_size, size_t chunks, size_t cost) {
    if (chunks < 2 || FF_LOAD(ff_thread_limit) < 2 || FF_LOAD(pausing) ||
        !ff_os_try_lock(&pool.owner)) {
        task(context, 0, chunks);
        return;
    }
    bool timed = !pool.untimed_gaps || !is_first_helper_awake();
    uint64_t gap = timed ? ff_os_nanoseconds() - pool.last_end : 0;
    size_t untimed_gaps = timed ? UNTIMED_GAPS : pool.untimed_gaps - 1;
    size_t threads = is_worth_sharing(cost, gap) ? hire(chunks) : 1;
    if (threads > 1) {
        post(task, publish(context, context_size), chunks, threads);
        work(0);
        for (size_t i = 1; i < threads; i++) finish(&portions[i]);
    } else {
        task(context, 0, chunks);
    }
    bool skips_timing = threads > 1 && cost < UNTIMED_BELOW && is_first_helper_awake();
    pool.untimed_gaps = skips_timing ? untimed_gaps : 0;
    if (!pool.untimed_gaps) pool.last_end = ff_os_nanoseconds();
    ff_os_unlock(&pool.owner);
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
