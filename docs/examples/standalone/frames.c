/* Makes a cleared depth buffer for each frame of an animation, with malloc and with fastfill. */
#include <fastfill.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { PIXELS = 4096 * 4096, FRAMES = 20 };
static const float far = 1e9f;

static void *with_malloc(void) {
    float *depths = malloc(PIXELS * sizeof far);
    for (size_t i = 0; depths && i < PIXELS; i++) depths[i] = far;
    return depths;
}

static void *with_fastfill(void) {
    return fastfill_allocate_filled(PIXELS, &far, sizeof far, 0, FASTFILL_PAGING_AUTO);
}

static double seconds_for(void *(*make)(void), void (*release)(void *)) {
    struct timespec start, end;
    timespec_get(&start, TIME_UTC);
    for (size_t frame = 0; frame < FRAMES; frame++) {
        float *volatile depths = make();
        if (!depths || depths[frame * 4097] != far) exit(1);
        release(depths);
    }
    timespec_get(&end, TIME_UTC);
    return (double)(end.tv_sec - start.tv_sec) + (double)(end.tv_nsec - start.tv_nsec) / 1e9;
}

int main(void) {
    double ratio = seconds_for(with_malloc, free) / seconds_for(with_fastfill, fastfill_free);
    printf("A frame is cleared %.1f times as fast as with malloc and a loop.\n", ratio);
    return 0;
}
