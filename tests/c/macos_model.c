/* Two ways in which macOS differs, modelled on Linux. */
#define _GNU_SOURCE
#include "../../csrc/memory/thread_cache.h"
#include "check.h"

#include <errno.h>

/* It cannot fence other threads. This stands in for the C library's function, as a kernel that
 * refuses membarrier would. */
long syscall(long number, ...) {
    (void)number;
    errno = ENOSYS;
    return -1;
}

static pthread_barrier_t meeting;

static void *outlast_a_trim(void *unused) {
    void *kept = fastfill_allocate(100, 0);
    fastfill_free(fastfill_allocate(100000, 0));
    pthread_barrier_wait(&meeting);
    pthread_barrier_wait(&meeting);
    CHECK(fastfill_get_stats().cached_bytes > 100000);
    fastfill_free(kept);
    CHECK(fastfill_get_stats().cached_bytes < 1000);
    return unused;
}

/* It frees a thread's thread-local variables before it runs the thread's exit handlers. */
static void *lose_thread_locals(void *unused) {
    fastfill_free(fastfill_allocate(1000, 0));
    ff_own_cache = NULL;
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_barrier_init(&meeting, NULL, 2);
    CHECK(pthread_create(&thread, NULL, outlast_a_trim, NULL) == 0);
    pthread_barrier_wait(&meeting);
    CHECK(fastfill_trim() == 0);
    pthread_barrier_wait(&meeting);
    pthread_join(thread, NULL);

    for (int i = 0; i < 1000; i++) {
        CHECK(pthread_create(&thread, NULL, lose_thread_locals, NULL) == 0);
        pthread_join(thread, NULL);
        CHECK(fastfill_get_stats().cached_bytes == 0);
    }
    puts("macos_model: both models pass");
    return 0;
}
