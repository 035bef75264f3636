/* Every system call. All functions are thread-safe. One that returns NULL or false has changed
 * nothing, unless it says otherwise; a system that lacks a feature fails in the same way.
 * Mapped addresses and lengths are multiples of the page size. */
#ifndef FF_OS_H
#define FF_OS_H

#include "../common.h"

#ifdef _WIN32
typedef void *ff_mutex;     /* SRWLOCK */
typedef void *ff_condition; /* CONDITION_VARIABLE */
typedef void *ff_once;      /* INIT_ONCE */
typedef void *ff_thread_handle;
#define FF_MUTEX_INIT NULL
#define FF_ONCE_INIT NULL
#define FF_OS_UNMAPS_PARTS false
#else
#include <pthread.h>
typedef pthread_mutex_t ff_mutex;
typedef pthread_cond_t ff_condition;
typedef pthread_once_t ff_once;
typedef pthread_t ff_thread_handle;
#define FF_MUTEX_INIT PTHREAD_MUTEX_INITIALIZER
#define FF_ONCE_INIT PTHREAD_ONCE_INIT
#define FF_OS_UNMAPS_PARTS true
#endif

/* Memory */

FF_INTERNAL size_t ff_os_page_size(void);

/* Lazy zero pages, placed so that the address one page in is a multiple of `align`. */
FF_INTERNAL char *ff_os_map(size_t length, size_t align);

/* Takes a whole mapping; or, with FF_OS_UNMAPS_PARTS, any pages of mappings. */
FF_INTERNAL void ff_os_unmap(char *address, size_t length);

/* Resizes a mapping without copying. Growth may move it to any page boundary. */
FF_INTERNAL char *ff_os_remap(char *address, size_t length, size_t new_length);

/* Replaces pages with private views of one tile, which is `seed` repeated and cut to
 * `tile_length`. `seed` may lie in those pages. After a failure they are fit only to unmap. */
FF_INTERNAL bool ff_os_map_tiles(char *address, size_t length, size_t tile_length, const char *seed,
                                 size_t seed_length);

/* Hints, whose failure costs only time. Discarded pages lose their contents. */
FF_INTERNAL void ff_os_advise_huge_pages(char *address, size_t length, bool wanted);
FF_INTERNAL void ff_os_populate(char *address, size_t length);
FF_INTERNAL void ff_os_discard(char *address, size_t length);

/* A guess about the page that holds `address`: never proof of its contents. */
FF_INTERNAL bool ff_os_is_resident(const char *address);

/* Threads */

/* Tells the calling thread from every other live one in a single instruction; 0 where none can. */
static inline uintptr_t ff_os_thread_id(void) {
    uintptr_t id = 0;
#if defined(__linux__) && defined(FF_X86_64)
    __asm__("mov %%fs:0, %0" : "=r"(id));
#elif defined(__linux__) && defined(FF_AARCH64)
    __asm__("mrs %0, tpidr_el0" : "=r"(id));
#endif
    return id;
}

typedef struct ff_thread {
    void (*run)(void *argument);
    void *argument;
    ff_thread_handle handle;
} ff_thread;

/* The thread takes no signals. `thread` must stay in place until it is joined. */
FF_INTERNAL bool ff_os_thread_start(ff_thread *thread);
FF_INTERNAL void ff_os_thread_join(ff_thread *thread);

FF_INTERNAL void ff_os_once(ff_once *once, void (*run)(void));
FF_INTERNAL void ff_os_lock(ff_mutex *mutex);
FF_INTERNAL bool ff_os_try_lock(ff_mutex *mutex);
FF_INTERNAL void ff_os_unlock(ff_mutex *mutex);

/* Waits may end early. */
FF_INTERNAL void ff_os_condition_init(ff_condition *condition);
FF_INTERNAL void ff_os_wait(ff_condition *condition, ff_mutex *mutex);
FF_INTERNAL void ff_os_wait_for(ff_condition *condition, ff_mutex *mutex, unsigned milliseconds);
FF_INTERNAL void ff_os_wake_all(ff_condition *condition);
FF_INTERNAL void ff_os_yield(void);

/* Acts as a full memory fence on every thread of the process. */
FF_INTERNAL bool ff_os_fence_all_threads(void);

/* Called once. `on_exit` then runs as each thread that called ff_os_watch_thread ends. */
FF_INTERNAL bool ff_os_on_thread_exit(void (*on_exit)(void *value));
FF_INTERNAL bool ff_os_watch_thread(void *value);

FF_INTERNAL bool ff_os_on_fork(void (*before)(void), void (*in_parent)(void),
                               void (*in_child)(void));

/* The machine */

typedef struct ff_machine {
    uint64_t memory_bytes;   /* the smaller of RAM and the container's limit */
    size_t cpu_quota;        /* whole CPUs that the container may use, or SIZE_MAX */
    size_t last_level_bytes; /* the largest CPU cache, or 0 if unknown */
} ff_machine;

FF_INTERNAL ff_machine ff_os_machine(void);

/* The CPUs that the calling thread may run on now; at least 1. */
FF_INTERNAL size_t ff_os_cpu_count(void);

/* Monotonic. */
FF_INTERNAL uint64_t ff_os_nanoseconds(void);

#endif
