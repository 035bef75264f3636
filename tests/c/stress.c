/* Seeded allocation, filling and freeing on threads that come and go and swap blocks.
 * Usage: stress [seconds [threads [fork]]] */
#define _GNU_SOURCE
#include "../../csrc/binding.h"
#include "../../csrc/os/os.h"
#include "check.h"
#include "four_cpus.h"

#ifdef __linux__
#include <sys/wait.h>
#include <unistd.h>
#endif

#define MAX_THREADS 16
#define SLOTS 64
#define STEPS_PER_THREAD 300

typedef struct item {
    unsigned char *data;
    size_t size, align, period;
    bool is_half_line;
    unsigned char element[24];
} item;

static item *_Atomic slots[SLOTS];
static bool forks;

/* Mostly small, and evenly spread over the powers of two. */
static size_t draw_size(uint64_t *seed) {
    size_t bits = draw(seed, 40) ? draw(seed, 20) : 20 + draw(seed, 6);
    return ((size_t)1 << bits) - 1 + draw(seed, ((size_t)1 << bits) / 4 + 2);
}

static void verify(const item *it) {
    CHECK(it->is_half_line ? (uintptr_t)it->data % FF_LINE == FF_HALF_LINE
                           : (uintptr_t)it->data % ff_max(it->align, FASTFILL_MIN_ALIGN) == 0);
    CHECK(fastfill_size(it->data) == it->size);
    CHECK(repeats(it->data, it->size, it->element, it->period));
}

static void repaint(item *it, uint64_t *seed) {
    draw_bytes(seed, it->element, it->period);
    CHECK(fastfill_fill(it->data, it->size / it->period, it->element, it->period) == FASTFILL_OK);
}

static item *create(uint64_t *seed) {
    static const size_t periods[] = {1, 2, 3, 4, 8, 16, 24};
    item *it = calloc(1, sizeof *it);
    it->period = periods[draw(seed, COUNT(periods))];
    it->size = draw_size(seed) / it->period * it->period;
    it->align = draw(seed, 8) ? 0 : (size_t)1 << draw(seed, 22);
    size_t way = draw(seed, 4);
    if (way == 2) draw_bytes(seed, it->element, it->period);
    if (way == 3) memset(it->element, 7, it->period); /* lazy blocks of one value share a tile */
    it->is_half_line = draw(seed, 2);
    size_t count = it->size / it->period;
    const void *element = way ? it->element : NULL;
    fastfill_paging paging = (fastfill_paging)draw(seed, 3);
    it->data = it->is_half_line
                   ? ff_allocate(count, element, it->period, FF_HALF_LINE, paging)
                   : fastfill_allocate_filled(count, element, it->period, it->align, paging);
    CHECK(it->data);
    if (way == 1) verify(it);
    if (way <= 1) repaint(it, seed);
    return it;
}

static void resize(item *it, uint64_t *seed) {
    size_t size = draw(seed, 2) ? draw_size(seed) : it->size - it->size / 8 + draw(seed, 5000);
    size = size / it->period * it->period;
    it->data = fastfill_reallocate(it->data, size);
    CHECK(it->data && repeats(it->data, ff_min(size, it->size), it->element, it->period));
    it->size = size;
    repaint(it, seed);
}

static void destroy(item *it) {
    if (!it) return;
    verify(it);
    fastfill_free(it->data);
    free(it);
}

static void work_in_child(uint64_t seed) {
#ifdef __linux__
    pid_t child = fork();
    CHECK(child >= 0);
    if (child == 0) {
        alarm(60);
        for (int i = 0; i < 30; i++) destroy(create(&seed));
        fastfill_trim();
        _exit(fastfill_get_stats().cached_bytes != 0);
    }
    int status;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
#else
    (void)seed;
#endif
}

static void work(void *argument) {
    uint64_t seed = (uintptr_t)argument;
    for (int step = 0; step < STEPS_PER_THREAD; step++) {
        item *it = atomic_exchange(&slots[draw(&seed, SLOTS)], create(&seed));
        if (it && !draw(&seed, 3)) resize(it, &seed);
        destroy(it);
        switch (draw(&seed, 1000)) {
        case 0: fastfill_trim(); break;
        case 1: fastfill_set_threads(1 + draw(&seed, 4)); break;
        case 2: fastfill_set_cache_bytes(draw(&seed, 4) ? 128 * FF_MIB : draw_size(&seed)); break;
        case 3: fastfill_set_poison(draw(&seed, 2)); break;
        case 4: CHECK(fastfill_get_stats().cached_bytes <= 128 * FF_MIB); break;
        case 5:
            if (forks) work_in_child(seed);
        }
    }
}

/* With everything freed and trimmed, so that growth means a leak. */
static void report_memory(uint64_t elapsed_seconds) {
    for (size_t i = 0; i < SLOTS; i++) destroy(atomic_exchange(&slots[i], NULL));
    fastfill_trim();
    fastfill_stats stats = fastfill_get_stats();
    CHECK(stats.live_bytes == 0 && stats.cached_bytes == 0 && stats.hits && stats.misses);
    unsigned long pages = 0;
    FILE *file = fopen("/proc/self/statm", "r");
    if (file) {
        CHECK(fscanf(file, "%*u %lu", &pages) == 1);
        fclose(file);
    }
    printf("stress: %lu s, %lu allocations, %lu MiB resident\n", (unsigned long)elapsed_seconds,
           (unsigned long)(stats.hits + stats.misses),
           (unsigned long)(pages * ff_os_page_size() / FF_MIB));
    fflush(stdout);
}

int main(int argc, char **argv) {
    uint64_t seconds = argc > 1 ? (uint64_t)atoi(argv[1]) : 2, elapsed = 0, seed = 0;
    size_t count = argc > 2 ? ff_min((size_t)atoi(argv[2]), MAX_THREADS) : 4;
    forks = argc > 3;
    fastfill_set_cache_bytes(128 * FF_MIB);
    uint64_t began = ff_os_nanoseconds();
    for (uint64_t next_report = 60; elapsed < seconds;) {
        ff_thread threads[MAX_THREADS];
        for (size_t i = 0; i < count; i++) {
            threads[i] = (ff_thread){.run = work, .argument = (void *)(uintptr_t)++seed};
            CHECK(ff_os_thread_start(&threads[i]));
        }
        for (size_t i = 0; i < count; i++) ff_os_thread_join(&threads[i]);
        elapsed = (ff_os_nanoseconds() - began) / 1000000000;
        if (elapsed >= next_report || elapsed >= seconds) report_memory(elapsed);
        if (elapsed >= next_report) next_report += 60;
    }
    fastfill_set_threads(1); /* joins idle helpers, so that any thread left is a leak */
    return 0;
}
