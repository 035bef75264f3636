/* Fails each system call of a workload in turn: once, and then from that call on. Every result
 * must be NULL or right, and nothing may leak. Linked with --wrap for each function below. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"

enum { MAP, REMAP, ADVISE, MEMFD, WRITE, THREAD, HEAP, RESIDENCY, THREAD_KEY, DESCRIPTOR, CALLS };
static const char *const call_names[CALLS] = {"mmap",   "mremap",  "madvise",
                                              "memfd",  "pwrite",  "pthread_create",
                                              "malloc", "mincore", "pthread_setspecific",
                                              "fcntl"};

static int failing_call = -1;
static long first_failure, last_failure;
static _Atomic long calls_made, mapped_bytes, heap_blocks;
static _Thread_local bool counts_heap = true;

static bool fails(int call) {
    if (call != failing_call) return false;
    long index = calls_made++;
    errno = ENOMEM;
    return index >= first_failure && index <= last_failure;
}

#define WRAP(result, name, parameters)                                                             \
    result __real_##name parameters;                                                               \
    result __wrap_##name parameters

WRAP(void *, mmap, (void *at, size_t length, int access, int flags, int file, off_t offset)) {
    if (fails(MAP)) return MAP_FAILED;
    void *result = __real_mmap(at, length, access, flags, file, offset);
    if (result != MAP_FAILED && !(flags & MAP_FIXED)) mapped_bytes += (long)length;
    return result;
}

WRAP(int, munmap, (void *at, size_t length)) {
    mapped_bytes -= (long)length;
    return __real_munmap(at, length);
}

WRAP(void *, mremap, (void *at, size_t length, size_t new_length, int flags)) {
    void *result = fails(REMAP) ? MAP_FAILED : __real_mremap(at, length, new_length, flags);
    if (result != MAP_FAILED) mapped_bytes += (long)new_length - (long)length;
    return result;
}

WRAP(int, madvise, (void *at, size_t length, int advice)) {
    return fails(ADVISE) ? -1 : __real_madvise(at, length, advice);
}

WRAP(int, mincore, (void *at, size_t length, unsigned char *states)) {
    return fails(RESIDENCY) ? -1 : __real_mincore(at, length, states);
}

/* The workload makes no other call in this way. */
WRAP(long, syscall, (long number, long first, long second, long third)) {
    return fails(MEMFD) ? -1 : __real_syscall(number, first, second, third);
}

WRAP(int, fcntl, (int file, int command, int least)) {
    return fails(DESCRIPTOR) ? -1 : __real_fcntl(file, command, least);
}

WRAP(ssize_t, pwrite, (int file, const void *bytes, size_t size, off_t at)) {
    return fails(WRITE) ? -1 : __real_pwrite(file, bytes, size > 50001 ? 50001 : size, at);
}

WRAP(int, pthread_create,
     (pthread_t * thread, const pthread_attr_t *options, void *(*run)(void *), void *argument)) {
    return fails(THREAD) ? EAGAIN : __real_pthread_create(thread, options, run, argument);
}

WRAP(int, pthread_setspecific, (pthread_key_t key, const void *value)) {
    return fails(THREAD_KEY) ? ENOMEM : __real_pthread_setspecific(key, value);
}

static void *counted(void *block) {
    heap_blocks += block != NULL;
    return block;
}

WRAP(void *, malloc, (size_t size)) { return fails(HEAP) ? NULL : counted(__real_malloc(size)); }

WRAP(void *, calloc, (size_t count, size_t size)) {
    return fails(HEAP) ? NULL : counted(__real_calloc(count, size));
}

WRAP(void, free, (void *block)) {
    heap_blocks -= block && counts_heap;
    __real_free(block);
}

static void use_block(size_t size, const char *element, fastfill_paging paging) {
    char *block = fastfill_allocate_filled(size / 3, element, 3, 0, paging);
    CHECK(block || failing_call == HEAP); /* everything else has a slower way */
    if (!block) return;
    CHECK(repeats(block, size, element, 3));
    CHECK(fastfill_fill(block, size / 3, "xyz", 3) == FASTFILL_OK);
    for (size_t kept = size, wanted = 2 * size; wanted > size / 3; wanted /= 4) {
        char *resized = fastfill_reallocate(block, wanted);
        CHECK(resized || failing_call == HEAP);
        if (resized) block = resized, kept = ff_min(kept, wanted);
        CHECK(repeats(block, kept, "xyz", 3));
    }
    fastfill_free(block);
}

static void *workload(void *unused) {
    static const size_t sizes[] = {300, 600000, 9000000};
    for (size_t i = 0; i < COUNT(sizes); i++) {
        use_block(sizes[i], "abc", FASTFILL_PAGING_AUTO);
        use_block(sizes[i], "\0\0", FASTFILL_PAGING_AUTO);
        use_block(sizes[i], "\0\0", FASTFILL_PAGING_LAZY);
    }
    use_block(3000000, "abc", FASTFILL_PAGING_LAZY);
    return unused;
}

static int lowest_free_descriptor(void) {
    int descriptor = dup(STDERR_FILENO);
    close(descriptor);
    return descriptor;
}

/* In a new process. Returns whether the workload got as far as the failure. */
static bool run_with_failure(int call, long first, long last) {
    pid_t child = fork();
    if (child == 0) {
        counts_heap = false; /* start-up frees lines that the C library allocated */
        fastfill_start();
        counts_heap = true;
        int descriptor = lowest_free_descriptor();
        failing_call = call, first_failure = first, last_failure = last;
        pthread_t thread;
        CHECK(__real_pthread_create(&thread, NULL, workload, NULL) == 0);
        pthread_join(thread, NULL);
        fastfill_trim();
        CHECK(fastfill_get_stats().live_bytes == 0 && fastfill_get_stats().cached_bytes == 0);
        CHECK(mapped_bytes == 0 && heap_blocks == 0 && lowest_free_descriptor() == descriptor);
        _exit(calls_made > first ? 0 : 2);
    }
    int status;
    CHECK(waitpid(child, &status, 0) == child);
    if (!WIFEXITED(status) || WEXITSTATUS(status) == 1) {
        fprintf(stderr, "with %s failing from call %ld to %ld\n", call_names[call], first, last);
        _Exit(1);
    }
    return WEXITSTATUS(status) == 0;
}

int main(void) {
    printf("faults:");
    for (int call = 0; call < CALLS; call++) {
        long index = 0;
        for (; run_with_failure(call, index, index); index++)
            run_with_failure(call, index, 1000000);
        CHECK(index > 0);
        printf(" %s %ld", call_names[call], index);
    }
    puts("");
    return 0;
}
