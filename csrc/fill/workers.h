/* A parallel loop over numbered chunks of work. The calling thread always works, and the pool's
 * own threads, the helpers, join it if they can. */
#ifndef FF_WORKERS_H
#define FF_WORKERS_H

#include "kernel.h"

/* A few cores saturate memory; more would only take time from the rest of the program. */
#define FF_MAX_THREADS ((size_t)8)

/* Does chunks `first` to `end`, the last excluded. */
typedef void ff_task(const void *context, size_t first, size_t end);

/* The most threads in one fill, from 1 to FF_MAX_THREADS. Set it only while paused. */
FF_INTERNAL extern _Atomic size_t ff_thread_limit;

/* A number that the threads can share equally. Claiming a chunk waits for the last one's stores,
 * so there are only as many as keep a slow thread from delaying a long fill. */
static inline size_t ff_chunk_count(size_t cost) {
    size_t threads = ff_min(FF_LOAD(ff_thread_limit), ff_max(cost / FF_MIN_PART, 1));
    return (cost / FF_HUGE_PAGE / threads + 1) * threads;
}

/* Does every chunk once. `cost` is the size of a plain fill that takes as long. Any number of
 * threads may call this at once: one gets the helpers, and the others work alone. */
FF_INTERNAL void ff_share(ff_task *task, const void *context, size_t chunks, size_t cost);

/* The same for `count` items, which it groups into chunks. The task gets ranges of items. */
FF_INTERNAL void ff_share_many(ff_task *task, const void *context, size_t count, size_t cost);

static inline void ff_share_items(ff_task *task, const void *context, size_t count, size_t cost) {
    if (cost < ff_active_kernel.share_from || count < 2)
        task(context, 0, count);
    else
        ff_share_many(task, context, count, cost);
}

FF_INTERNAL void ff_workers_init(void);

/* Pausing waits for the shared fill under way and ends the helpers. Fills then run alone until
 * the same thread resumes, and helpers start again on the next need. One thread at a time. */
FF_INTERNAL void ff_workers_pause(void);
FF_INTERNAL void ff_workers_resume(void);

#endif
