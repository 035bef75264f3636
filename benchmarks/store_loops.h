/* The hardware's limit: each thread stores to its own part of resident memory again and again,
 * with no allocation, no call overhead and no waiting for the others. Shares no code with the
 * product. */
#include <pthread.h>
#include <stdint.h>
#include <string.h>
#include <time.h>

#define BYTES_PER_RUN ((size_t)1 << 30)

/* The CPU's widest: GCC splits a wider one through the stack, at under a third of the speed. */
typedef uint32_t vector __attribute__((vector_size(__BIGGEST_ALIGNMENT__)));
typedef void store_loop(char *at, size_t size);

static void by_memset(char *at, size_t size) { memset(at, 1, size); }

static void by_vectors(char *at, size_t size) {
#pragma GCC unroll 4
    for (size_t i = 0; i < size / sizeof(vector); i++) ((vector *)at)[i] = (vector){0} + 0x3F800000;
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

static store_loop *const loops[] = {by_memset, by_vectors, by_string, by_streaming};
#else
static store_loop *const loops[] = {by_memset, by_vectors};
#endif

typedef struct {
    store_loop *volatile loop;
    char *at;
    size_t size;
    pthread_barrier_t *start;
    double began, ended;
} part;

static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static size_t repeats_of(size_t size) { return BYTES_PER_RUN / size + 1; }

static void *run_part(void *argument) {
    part *own = argument;
    own->loop(own->at, own->size);
    pthread_barrier_wait(own->start);
    own->began = seconds();
    for (size_t i = repeats_of(own->size); i; i--) own->loop(own->at, own->size);
    own->ended = seconds();
    return NULL;
}

static double bandwidth(store_loop *loop, char *memory, size_t size, int threads) {
    size_t each = size / (size_t)threads / 64 * 64;
    pthread_barrier_t start;
    pthread_barrier_init(&start, NULL, (unsigned)threads);
    pthread_t handles[threads];
    part parts[threads];
    for (int i = 0; i < threads; i++) {
        parts[i] = (part){loop, memory + (size_t)i * each, each, &start, 0, 0};
        pthread_create(&handles[i], NULL, run_part, &parts[i]);
    }
    double began = 1e300, ended = 0;
    for (int i = 0; i < threads; i++) {
        pthread_join(handles[i], NULL);
        if (parts[i].began < began) began = parts[i].began;
        if (parts[i].ended > ended) ended = parts[i].ended;
    }
    pthread_barrier_destroy(&start);
    return (double)(each * repeats_of(each)) * threads / (ended - began);
}

static double best_bandwidth(char *memory, size_t size, int threads) {
    double best = 0;
    for (size_t kind = 0; kind < sizeof loops / sizeof *loops; kind++) {
        double speed = bandwidth(loops[kind], memory, size, threads);
        if (speed > best) best = speed;
    }
    return best;
}
