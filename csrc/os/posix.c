/* What Linux and macOS share. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "os.h"

#ifndef _WIN32
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#define NANOSECONDS_PER_SECOND 1000000000

size_t ff_os_page_size(void) { return (size_t)sysconf(_SC_PAGESIZE); }

static char *map_near(void *hint, size_t length) {
    return mmap(hint, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
}

/* A mapping like the last one that was unmapped usually gets its address, and so its alignment,
 * in one call. That is a tenth of the time of large zeros that go unused. */
static char *_Atomic vacated_address;
static _Atomic size_t vacated_length;

static char *map_vacated(size_t length, size_t align, size_t page) {
    char *hint = length == FF_LOAD(vacated_length) ? atomic_exchange(&vacated_address, NULL) : NULL;
    char *region = hint ? map_near(hint, length) : MAP_FAILED;
    if (region == MAP_FAILED) return NULL;
    if (!ff_gap_to(region + page, align)) return region;
    munmap(region, length);
    return NULL;
}

char *ff_os_map(size_t length, size_t align) {
    size_t page = ff_os_page_size();
    char *region = map_vacated(length, align, page);
    if (region) return region;
    size_t spare = align > page ? align - page : 0;
    region = map_near(NULL, length + spare);
    if (region == MAP_FAILED) return NULL;
    size_t before = ff_gap_to(region + page, align);
    if (before) munmap(region, before);
    if (spare > before) munmap(region + before + length, spare - before);
    return region + before;
}

void ff_os_unmap(char *address, size_t length) {
    /* At the limit on mappings, unmapping part of a merged one fails. Free its memory anyway. */
    if (munmap(address, length) != 0) ff_os_discard(address, length);
    FF_STORE(vacated_length, length);
    FF_STORE(vacated_address, address);
}

void ff_os_discard(char *address, size_t length) { madvise(address, length, MADV_DONTNEED); }

bool ff_os_is_resident(const char *address) {
    unsigned char state = 0;
    void *page = (void *)((uintptr_t)address & ~(uintptr_t)(ff_os_page_size() - 1));
    return mincore(page, 1, (void *)&state) != 0 || (state & 1);
}

static void *run_thread(void *argument) {
    ff_thread *thread = argument;
    thread->run(thread->argument);
    return NULL;
}

bool ff_os_thread_start(ff_thread *thread) {
    /* The mask is inherited. Faults stay unblocked so that crash handlers still report them. */
    sigset_t blocked, previous;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    pthread_sigmask(SIG_SETMASK, &blocked, &previous);
    int error = pthread_create(&thread->handle, NULL, run_thread, thread);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return error == 0;
}

void ff_os_thread_join(ff_thread *thread) { pthread_join(thread->handle, NULL); }
void ff_os_once(ff_once *once, void (*run)(void)) { pthread_once(once, run); }
void ff_os_lock(ff_mutex *mutex) { pthread_mutex_lock(mutex); }
bool ff_os_try_lock(ff_mutex *mutex) { return pthread_mutex_trylock(mutex) == 0; }
void ff_os_unlock(ff_mutex *mutex) { pthread_mutex_unlock(mutex); }
void ff_os_wait(ff_condition *condition, ff_mutex *mutex) { pthread_cond_wait(condition, mutex); }
void ff_os_wake_all(ff_condition *condition) { pthread_cond_broadcast(condition); }
void ff_os_yield(void) { sched_yield(); }

void ff_os_condition_init(ff_condition *condition) {
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
#ifndef __APPLE__
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
#endif
    pthread_cond_init(condition, &attributes);
    pthread_condattr_destroy(&attributes);
}

static struct timespec as_timespec(uint64_t nanoseconds) {
    return (struct timespec){.tv_sec = (time_t)(nanoseconds / NANOSECONDS_PER_SECOND),
                             .tv_nsec = (long)(nanoseconds % NANOSECONDS_PER_SECOND)};
}

void ff_os_wait_for(ff_condition *condition, ff_mutex *mutex, unsigned milliseconds) {
    uint64_t nanoseconds = (uint64_t)milliseconds * 1000000;
#ifdef __APPLE__
    struct timespec delay = as_timespec(nanoseconds);
    pthread_cond_timedwait_relative_np(condition, mutex, &delay);
#else
    struct timespec deadline = as_timespec(ff_os_nanoseconds() + nanoseconds);
    pthread_cond_timedwait(condition, mutex, &deadline);
#endif
}

static pthread_key_t exit_key;

bool ff_os_on_thread_exit(void (*on_exit)(void *value)) {
    return pthread_key_create(&exit_key, on_exit) == 0;
}

bool ff_os_watch_thread(void *value) { return pthread_setspecific(exit_key, value) == 0; }

bool ff_os_on_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void)) {
    return pthread_atfork(before, in_parent, in_child) == 0;
}

uint64_t ff_os_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * NANOSECONDS_PER_SECOND + (uint64_t)now.tv_nsec;
}

#endif
