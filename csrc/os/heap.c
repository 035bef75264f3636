/* Steering the C library's heap, on every system. */
#include "os.h"

#include <stdlib.h>

#if defined(__GLIBC__)
#include <malloc.h>

/* glibc maps each block above a threshold afresh. The threshold starts at the first size, and
 * rises to that of each such block that is freed, if it is under the second. */
#define FIRST_THRESHOLD (128 * FF_KIB)
#define MAX_THRESHOLD (32 * FF_MIB)

void ff_os_teach_heap(size_t size) {
    static _Atomic size_t taught = FIRST_THRESHOLD;
    if (size <= FF_LOAD(taught) || size >= MAX_THRESHOLD - 2 * ff_os_page_size()) return;
    FF_STORE(taught, size);
    void *volatile block = malloc(size); /* volatile, or the compiler drops both calls */
    free(block);
}

/* Once set, the thresholds no longer adapt. The lesser pair is where they would end by themselves.
 */
bool ff_os_tune_heap(bool keeps_much) {
    return mallopt(M_MMAP_THRESHOLD, (int)MAX_THRESHOLD) &&
           mallopt(M_TRIM_THRESHOLD, (int)((keeps_much ? 8 : 2) * MAX_THRESHOLD));
}

void ff_os_trim_heap(void) { malloc_trim(0); }

#else
#if defined(__APPLE__)
#include <malloc/malloc.h>
#elif defined(_WIN32)
#include <malloc.h>
#endif

void ff_os_teach_heap(size_t size) { (void)size; }

bool ff_os_tune_heap(bool keeps_much) {
    (void)keeps_much;
    return false;
}

void ff_os_trim_heap(void) {
#if defined(__APPLE__)
    malloc_zone_pressure_relief(NULL, 0);
#elif defined(_WIN32)
    _heapmin();
#endif
}

#endif
