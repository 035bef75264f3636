/* The parallel loop does each chunk once and returns, however its threads are delayed. */
#define _GNU_SOURCE
#include "../../csrc/fill/workers.h"
#include "check.h"
#include "four_cpus.h"

#include <pthread.h>
#include <unistd.h>

#define MAX_CHUNKS 12
#define ALWAYS_SHARED (1024 * FF_MIB)

typedef struct job {
    size_t chunks;
    unsigned delays[MAX_CHUNKS];
    int visits[MAX_CHUNKS]; /* not atomic, so that ThreadSanitizer checks the hand-overs */
} job;

static pthread_t caller;
static _Atomic size_t helped;
static uint64_t seed = 1;

static void visit(const void *context, size_t first, size_t end) {
    job *loop = *(job *const *)context;
    CHECK(first < end && end <= loop->chunks);
    for (size_t chunk = first; chunk < end; chunk++) {
        if (loop->delays[chunk]) usleep(loop->delays[chunk]);
        loop->visits[chunk]++;
        helped += !pthread_equal(pthread_self(), caller);
    }
}

/* Any sleep outlasts a spin, so it sends the other threads to their waits. */
static unsigned draw_delay(size_t odds) { return draw(&seed, odds) ? 0 : 1 + draw(&seed, 100); }

static void check_loops(size_t count, size_t most_chunks, size_t odds) {
    helped = 0;
    for (; count; count--) {
        job loops[2], *loop = &loops[draw(&seed, 2)]; /* so the context changes half the time */
        *loop = (job){.chunks = 1 + draw(&seed, most_chunks)};
        for (size_t i = 0; i < loop->chunks; i++) loop->delays[i] = draw_delay(odds);
        ff_share(visit, &loop, loop->chunks, ALWAYS_SHARED);
        for (size_t i = 0; i < loop->chunks; i++) CHECK(loop->visits[i] == 1);
        unsigned gap = draw_delay(odds);
        if (gap) usleep(gap);
    }
    CHECK(helped || fastfill_get_settings().threads == 1);
}

int main(void) {
    alarm(120);
    caller = pthread_self();
    for (size_t threads = 2; threads <= 4; threads++) {
        fastfill_set_threads(threads);
        check_loops(300, 2, 2); /* the team grows after this */
        check_loops(1000, MAX_CHUNKS, 3);
        check_loops(50000, MAX_CHUNKS, 500);
    }
    usleep(1200000); /* the helpers end while parked */
    check_loops(300, MAX_CHUNKS, 3);
    fastfill_set_threads(1);
    puts("workers: each chunk ran once");
    return 0;
}
