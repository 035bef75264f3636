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

/* Our threads need little, and the usual 8 MiB would count against a limit on address space. This
 * leaves room for other libraries' thread-local variables, which glibc puts on the stack. */
#define STACK_BYTES FF_MIB

size_t ff_os_page_size(void) { return (size_t)sysconf(_SC_PAGESIZE); }

char *ff_os_map(size_t length) {
    char *address = mmap(NULL, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    return address == MAP_FAILED ? NULL : address;
}

void ff_os_unmap(char *address, size_t length) {
    /* At the limit on mappings, unmapping part of a merged one fails. Free its memory anyway. */
    if (munmap(address, length) != 0) ff_os_discard(address, length);
}

bool ff_os_is_resident(const char *address) {
    unsigned char state = 0;
    void *page = (void *)((uintptr_t)address & ~(uintptr_t)(ff_os_page_size() - 1));
    return mincore(page, 1, (void *)&state) == 0 && (state & 1);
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
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    int error = pthread_create(&thread->handle, &attributes, run_thread, thread);
    pthread_attr_destroy(&attributes);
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
