#include "workers.h"

#include "../os/os.h"
#include "kernel.h"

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

/* How long helpers stay parked before they end, and the longest that the pool goes without
 * trying them. Were they to stay, a process would outlive its own last thread. */
#define PATIENCE_MILLISECONDS 1000
#define PATIENCE_NANOSECONDS (PATIENCE_MILLISECONDS * UINT64_C(1000000))

/* The fields of `job.state`. */
enum { HELPING_MASK = 0xFF, OPEN = 0x100, CALLER_WAITS = 0x200, GENERATION_SHIFT = 10 };

/* Each thread starts on the same part of every fill, which is likely still in its cache. */
typedef struct portion {
    _Alignas(2 * FF_LINE) _Atomic size_t next;
    size_t end;
    _Atomic bool attended;
} portion;

static struct {
    _Alignas(2 * FF_LINE) _Atomic size_t state;
    ff_task *task;
    void *context;
    size_t threads;
    portion portions[FF_MAX_THREADS];
} job;

static struct {
    ff_mutex mutex;
    ff_condition job_posted, helpers_left;
    _Atomic bool occupied;
    _Atomic bool closing; /* set by the owner, or by a helper that has waited too long */
} parking = {.mutex = FF_MUTEX_INIT};

/* Belongs to the thread that holds `owner`. */
static struct {
    _Alignas(2 * FF_LINE) ff_mutex owner;
    ff_thread helpers[FF_MAX_THREADS - 1];
    size_t helper_count;
    size_t streak;        /* the cost of the latest fills that came back to back */
    size_t short_streaks; /* since the last one that repaid sharing */
    uint64_t last_end, next_hire;
} pool = {.owner = FF_MUTEX_INIT};

static _Atomic bool pausing;

_Atomic size_t ff_thread_limit = 1;

static void work(size_t own) {
    FF_STORE(job.portions[own].attended, true);
    for (size_t i = 0; i < job.threads; i++) {
        portion *part = &job.portions[(own + i) % job.threads];
        /* A thread at work keeps its last chunk: moving it between caches takes longer. */
        while (FF_LOAD(part->next) + (i && FF_LOAD(part->attended)) < part->end) {
            size_t chunk = atomic_fetch_add_explicit(&part->next, 1, memory_order_relaxed);
            if (chunk < part->end) job.task(job.context, chunk, chunk + 1);
        }
    }
}

/* Spins until the masked state differs from `value`. False if that takes too long. */
static bool spin_while(size_t mask, size_t value) {
    uint64_t deadline = 0;
    for (unsigned turn = 1; (atomic_load(&job.state) & mask) == value; turn++) {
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

static void park_while(size_t mask, size_t value) {
    uint64_t deadline = ff_os_nanoseconds() + PATIENCE_NANOSECONDS;
    ff_os_lock(&parking.mutex);
    for (;;) {
        atomic_store(&parking.occupied, true);
        if ((atomic_load(&job.state) & mask) != value || atomic_load(&parking.closing)) break;
        ff_os_wait_for(&parking.job_posted, &parking.mutex, PATIENCE_MILLISECONDS);
        if (ff_os_nanoseconds() >= deadline) atomic_store(&parking.closing, true);
    }
    ff_os_unlock(&parking.mutex);
}

static void help(void *argument) {
    const size_t generation_mask = SIZE_MAX << GENERATION_SHIFT;
    while (!atomic_load(&parking.closing)) {
        size_t state = atomic_load(&job.state);
        while ((state & OPEN) && !atomic_compare_exchange_weak(&job.state, &state, state + 1)) {}
        if (state & OPEN) {
            work((size_t)(uintptr_t)argument);
            if (atomic_fetch_sub(&job.state, 1) & CALLER_WAITS) wake(&parking.helpers_left);
        }
        size_t done = state & generation_mask;
        if (!spin_while(generation_mask, done)) park_while(generation_mask, done);
    }
}

static void dismiss(void) {
    atomic_store(&parking.closing, true);
    wake(&parking.job_posted);
    while (pool.helper_count) ff_os_thread_join(&pool.helpers[--pool.helper_count]);
    atomic_store(&parking.closing, false);
    pool.next_hire = 0;
}

/* Affinity is read here because worker processes often narrow it after start-up. */
static void hire(uint64_t now) {
    if (FF_LOAD(parking.closing)) dismiss();
    if (pool.helper_count + 1 >= FF_LOAD(ff_thread_limit) || now < pool.next_hire) return;
    pool.next_hire = now + PATIENCE_NANOSECONDS;
    size_t wanted = ff_min(FF_LOAD(ff_thread_limit), ff_os_cpu_count()) - 1;
    for (; pool.helper_count < wanted; pool.helper_count++) {
        ff_thread *helper = &pool.helpers[pool.helper_count];
        helper->run = help;
        helper->argument = (void *)(uintptr_t)(pool.helper_count + 1);
        if (!ff_os_thread_start(helper)) return;
    }
}

static void post(ff_task *task, void *context, size_t chunks) {
    job.task = task;
    job.context = context;
    job.threads = pool.helper_count + 1;
    for (size_t i = 0; i < job.threads; i++) {
        FF_STORE(job.portions[i].next, chunks * i / job.threads);
        FF_STORE(job.portions[i].attended, false);
        job.portions[i].end = chunks * (i + 1) / job.threads;
    }
    size_t generation = (FF_LOAD(job.state) >> GENERATION_SHIFT) + 1;
    atomic_store(&job.state, generation << GENERATION_SHIFT | OPEN);
    if (atomic_load(&parking.occupied) && atomic_exchange(&parking.occupied, false))
        wake(&parking.job_posted);
}

/* Shuts out latecomers and waits for the helpers that are still in a chunk. */
static void finish(void) {
    size_t helping = atomic_fetch_and(&job.state, ~(size_t)OPEN) & HELPING_MASK;
    while (helping && spin_while(HELPING_MASK, helping))
        helping = atomic_load(&job.state) & HELPING_MASK;
    if (!helping) return;

    ff_os_lock(&parking.mutex);
    while (atomic_fetch_or(&job.state, CALLER_WAITS) & HELPING_MASK)
        ff_os_wait(&parking.helpers_left, &parking.mutex);
    ff_os_unlock(&parking.mutex);
}

/* A lone fill that fits the cache is not shared, as its user would then fetch half of it from
 * another core: between the core complexes of an EPYC, 16 MiB of zeros and `+= 1` took 402 us so,
 * and 305 alone. */
static bool is_worth_sharing(size_t cost) {
    uint64_t now = ff_os_nanoseconds(), gap = now - pool.last_end;
    bool back_to_back =
        gap <= cost / GAP_BYTES_PER_NANOSECOND && (gap <= SPIN_NANOSECONDS || cost >= WAKE_FROM);
    if (!back_to_back && pool.streak >= WAKE_FROM)
        pool.short_streaks = pool.streak < REPAYING_STREAK ? pool.short_streaks + 1 : 0;
    if (gap > PATIENCE_NANOSECONDS) pool.short_streaks = 0;
    pool.streak = back_to_back ? ff_min(pool.streak + cost, REPAYING_STREAK) : 0;
    size_t needed = pool.short_streaks < MAX_SHORT_STREAKS ? WAKE_FROM : REPAYING_STREAK;
    if (pool.streak < needed && cost < ff_max(WAKE_FROM, ff_active_kernel.cache_bytes))
        return false;
    hire(now);
    return pool.helper_count > 0;
}

void ff_share(ff_task *task, void *context, size_t chunks, size_t cost) {
    if (chunks < 2 || FF_LOAD(ff_thread_limit) < 2 || FF_LOAD(pausing) ||
        !ff_os_try_lock(&pool.owner)) {
        task(context, 0, chunks);
        return;
    }
    if (is_worth_sharing(cost)) {
        post(task, context, chunks);
        work(0);
        finish();
    } else {
        task(context, 0, chunks);
    }
    pool.last_end = ff_os_nanoseconds();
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
