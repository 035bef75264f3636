/* The hardware's limit: each thread stores to its own part of resident memory again and again,
 * with no allocation and no call overhead. The threads either never wait for each other, or meet
 * at each fill, as they must to hand over a finished array. Shares no code with the product. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <string.h>
#include <time.h>

#define BYTES_PER_RUN ((size_t)1 << 30)

/* The CPU's widest: GCC splits a wider one through the stack, at under a third of the speed. */
typedef uint32_t vector __attribute__((vector_size(__BIGGEST_ALIGNMENT__)));
typedef void (*store_loop)(char *at, size_t size);

static void by_memset(char *at, size_t size) { memset(at, 1, size); }

static void by_vectors(char *at, size_t size) {
#pragma GCC unroll 4
    for (size_t i = 0; i < size / sizeof(vector); i++) ((vector *)at)[i] = (vector){0} + 0x3F800000;
}

/* Several runs at once keep more lines on their way. They start a third of a page apart. */
static void by_three_runs(char *at, size_t size) {
    size_t run = size < 4096 ? 0 : (size / 3 - 21 * 64) / 4096 * 4096 + 21 * 64;
    size_t per_line = 64 / sizeof(vector);
    for (size_t line = 0; line < run; line += 64)
        for (size_t i = 0; i < 3 * per_line; i++)
            ((vector *)(at + i / per_line * run + line))[i % per_line] = (vector){0} + 0x3F800000;
    by_vectors(at + 3 * run, size - 3 * run);
}

#ifdef __x86_64__
#include <immintrin.h>

static void by_string(char *at, size_t size) {
    size /= 8;
    __asm__ volatile("rep stosq" : "+D"(at), "+c"(size) : "a"(0x3F8000003F800000) : "memory");
}

static void by_streaming(char *at, size_t size) {
    for (size_t i = 0; i < size / 16; i++) _mm_stream_ps((float *)at + 4 * i, _mm_set1_ps(1));
    _mm_sfence();
}

static const store_loop loops[] = {by_memset, by_vectors, by_three_runs, by_string, by_streaming};
#else
static const store_loop loops[] = {by_memset, by_vectors, by_three_runs};
#endif

enum { LOOP_COUNT = sizeof loops / sizeof *loops };

typedef struct part {
    _Alignas(128) _Atomic size_t begun;
    _Alignas(128) _Atomic size_t done;
    _Alignas(128) volatile store_loop loop;
    char *at;
    size_t size;
    pthread_barrier_t *start;
    struct part *team;
    int meeting; /* how many threads meet, or 0 */
    double began, ended;
} part;

static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static size_t repeats_of(size_t size) { return BYTES_PER_RUN / size + 1; }

/* The least that meeting takes: the first thread says "go", and each other one "done". */
static void fill_and_meet(part *own, size_t turn) {
    part *first = own->team;
    if (own == first) atomic_store_explicit(&own->begun, turn, memory_order_release);
    while (atomic_load(&first->begun) != turn) {}
    own->loop(own->at, own->size);
    atomic_store_explicit(&own->done, turn, memory_order_release);
    for (int i = 1; own == first && i < own->meeting; i++)
        while (atomic_load(&first[i].done) != turn) {}
}

static void *run_part(void *argument) {
    part *own = argument;
    own->loop(own->at, own->size);
    pthread_barrier_wait(own->start);
    own->began = seconds();
    for (size_t i = repeats_of(own->size); i; i--) {
        if (own->meeting)
            fill_and_meet(own, i);
        else
            own->loop(own->at, own->size);
    }
    own->ended = seconds();
    return NULL;
}

static double bandwidth(store_loop loop, char *memory, size_t size, int threads, int meet) {
    size_t each = size / (size_t)threads / 64 * 64;
    pthread_barrier_t start;
    pthread_barrier_init(&start, NULL, (unsigned)threads);
    pthread_t handles[threads];
    part parts[threads];
    for (int i = 0; i < threads; i++) {
        parts[i] = (part){
            0, 0, loop, memory + (size_t)i * each, each, &start, parts, meet ? threads : 0, 0, 0};
    }
    for (int i = 0; i < threads; i++) pthread_create(&handles[i], NULL, run_part, &parts[i]);
    double began = 1e300, ended = 0;
    for (int i = 0; i < threads; i++) {
        pthread_join(handles[i], NULL);
        if (parts[i].began < began) began = parts[i].began;
        if (parts[i].ended > ended) ended = parts[i].ended;
    }
    pthread_barrier_destroy(&start);
    return (double)(each * repeats_of(each)) * threads / (ended - began);
}
