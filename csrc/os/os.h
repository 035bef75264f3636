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

/* New pages, which read as zero and take memory only once they are touched. */
FF_INTERNAL char *ff_os_map(size_t length);

/* The same, with huge pages advised. They start at `address` if that is given and vacant, and
 * fail if it is taken. For NULL they start at some multiple of FF_HUGE_PAGE. */
FF_INTERNAL char *ff_os_map_huge(char *address, size_t length);

/* Takes a whole mapping; or, with FF_OS_UNMAPS_PARTS, any pages of mappings. */
FF_INTERNAL void ff_os_unmap(char *address, size_t length);

/* Resizes a mapping without copying. Growth may move it to any page boundary. */
FF_INTERNAL char *ff_os_remap(char *address, size_t length, size_t new_length);

/* Undoes the protection and the advice that a program may have put on pages. False if they cannot
 * be made like new ones, and are fit only to unmap. */
FF_INTERNAL bool ff_os_reset(char *address, size_t length);

/* Hints, whose failure costs only time. */
FF_INTERNAL void ff_os_advise_huge_pages(char *address, size_t length, bool wanted);
FF_INTERNAL void ff_os_populate(char *address, size_t length);

/* Frees the memory behind pages that will never be used again. */
FF_INTERNAL void ff_os_discard(char *address, size_t length);

/* A guess about the page that holds `address`, which need not be mapped. */
FF_INTERNAL bool ff_os_is_resident(const char *address);

/* How many more bytes the process's limits on address space and data allow, or SIZE_MAX. */
FF_INTERNAL size_t ff_os_address_room(void);

/* The heap, which is the memory behind malloc */

/* Tells the heap that the program has freed `size` bytes that it did not get from there. glibc
 * learns from such frees which sizes to keep for reuse, and is slow for all callers otherwise. */
FF_INTERNAL void ff_os_teach_heap(size_t size);

/* Sets how much freed memory the heap keeps: much, or what it settles on by itself. */
FF_INTERNAL bool ff_os_tune_heap(bool keeps_much);

/* Gives the heap's free pages back to the system. */
FF_INTERNAL void ff_os_trim_heap(void);

/* Tiles. A tile is a file in memory that can be mapped privately any number of times. One thread
 * at a time may use it, and its mappings outlive it. */

typedef struct ff_tile {
    size_t length; /* 0 while there is no file */
    int descriptor;
    uint64_t device, inode; /* tell the file from another that took over its descriptor */
} ff_tile;

/* Replaces pages with views of the tile, after growing that to at least `tile_length` bytes of
 * `seed` repeated. `seed` may lie in those pages. After a failure they are fit only to unmap. */
FF_INTERNAL bool ff_os_map_tile(char *address, size_t length, ff_tile *tile, size_t tile_length,
                                const char *seed, size_t seed_length);
FF_INTERNAL void ff_os_close_tile(ff_tile *tile);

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

/* Called once. `on_exit` then runs on each thread that called ff_os_watch_thread, as it ends.
 * By then the system may have reset that thread's thread-local variables. */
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
