/* Every kernel that this CPU has, the portable one included, against a byte-by-byte model. */
#include "../../csrc/fill/kernel.h"
#include "check.h"

#define GUARD 256
#define CANARY 0xA5
#define ARENA (9 * FF_MIB)
#define MAX_ELEMENT 9000

/* Low enough that both sides of the streaming threshold fit the arena. */
#define PRETENDED_CACHE (2 * FF_MIB)

static unsigned char *arena, *model;
static uint64_t seed = 1;

typedef enum { RANDOM, ZERO, ONE_BYTE, KINDS } element_kind;

static void check_fill(size_t offset, size_t count, size_t size, element_kind kind) {
    unsigned char element[MAX_ELEMENT], canary = CANARY;
    draw_bytes(&seed, element, size);
    if (kind != RANDOM) memset(element, kind == ZERO ? 0 : 0x3C, size);
    size_t before = GUARD + offset, bytes = count * size;
    memset(arena, CANARY, before + bytes + GUARD);
    CHECK(fastfill_fill(arena + before, count, element, size) == FASTFILL_OK);
    CHECK(repeats(arena, before, &canary, 1));
    CHECK(repeats(arena + before, bytes, element, size));
    CHECK(repeats(arena + before + bytes, GUARD, &canary, 1));
}

static void check_short_fills(void) {
    static const size_t sizes[] = {1, 2, 3, 4, 5, 7, 8, 12, 16, 24, 32, 48, 64, 65, 100};
    for (size_t offset = 0; offset < FF_LINE; offset++)
        for (size_t i = 0; i < COUNT(sizes); i++)
            for (size_t count = 0; count * sizes[i] < 10 * FF_LINE; count += 1 + count / 160)
                check_fill(offset, count, sizes[i], count % 7 ? RANDOM : ZERO);
    for (size_t lines = 10; lines < 700; lines++) /* each way that a loop can divide them */
        check_fill(0, lines * FF_LINE / 16, 16, RANDOM);
}

static void check_thresholds(void) {
    static const size_t sizes[] = {1, 3, 4, 8, 16, 24, MAX_ELEMENT};
    const ff_kernel *kernel = &ff_active_kernel;
    size_t thresholds[] = {FF_KIB,     8 * FF_KIB,          kernel->share_from,  FF_HUGE_PAGE,
                           8 * FF_MIB, kernel->string.from, kernel->stream.from, kernel->zero.from};
    for (size_t t = 0; t < COUNT(thresholds); t++)
        for (size_t i = 0; thresholds[t] && i < COUNT(sizes); i++)
            for (size_t above = 0; above < 2; above++)
                for (element_kind kind = RANDOM; kind < KINDS; kind++)
                    check_fill(draw(&seed, FF_LINE), (thresholds[t] - 1) / sizes[i] + above,
                               sizes[i], kind);
    for (size_t t = 5; t < COUNT(thresholds); t++) /* each special loop, at every offset */
        for (size_t offset = 0; thresholds[t] && offset < FF_LINE; offset++)
            check_fill(offset, thresholds[t] / 8 + offset, 8, t == 7 ? ZERO : RANDOM);
}

static void model_fill(unsigned char *at, int ndim, const ptrdiff_t *shape,
                       const ptrdiff_t *strides, const unsigned char *element, size_t size) {
    if (!ndim) memcpy(at, element, size);
    for (ptrdiff_t i = 0; ndim && i < *shape; i++)
        model_fill(at + i * *strides, ndim - 1, shape + 1, strides + 1, element, size);
}

/* Nested axes with random gaps, then reversed and shuffled. */
static void check_random_view(size_t budget) {
    static const size_t sizes[] = {1, 1, 2, 3, 4, 4, 8, 8, 12, 16, 31, 70};
    unsigned char element[70];
    size_t size = sizes[draw(&seed, COUNT(sizes))], extent = size;
    size_t origin = GUARD + draw(&seed, FF_LINE);
    draw_bytes(&seed, element, size);
    int ndim = (int)draw(&seed, 5);
    ptrdiff_t shape[4], strides[4];
    for (int i = 0; i < ndim; i++) {
        size_t stride = extent + (draw(&seed, 2) ? 0 : draw(&seed, 2) ? size : draw(&seed, 40));
        size_t most = ff_max(budget / stride, 1);
        size_t count = 1 + draw(&seed, draw(&seed, 2) ? ff_min(most, 5) : most);
        bool reversed = draw(&seed, 2), broadcast = !draw(&seed, 10);
        size_t place = draw(&seed, (size_t)i + 1);
        shape[i] = place < (size_t)i ? shape[place] : 0;
        strides[i] = place < (size_t)i ? strides[place] : 0;
        shape[place] = broadcast ? 2 : (ptrdiff_t)count;
        strides[place] = broadcast ? 0 : reversed ? -(ptrdiff_t)stride : (ptrdiff_t)stride;
        if (broadcast) continue;
        if (reversed) origin += (count - 1) * stride;
        extent = count * stride;
    }
    size_t total = extent + 2 * GUARD + FF_LINE;
    memset(arena, CANARY, total);
    memset(model, CANARY, total);
    model_fill(model + origin, ndim, shape, strides, element, size);
    CHECK(fastfill_fill_strided(arena + origin, ndim, shape, strides, element, size) ==
          FASTFILL_OK);
    CHECK(memcmp(arena, model, total) == 0);
}

static void check_refusals(void) {
    uint32_t value = 7;
    ptrdiff_t shape[] = {3, 2}, partly_overlapping[] = {6, 4}, sliding[] = {4, 4};
    ptrdiff_t negative[] = {-1, 2}, enormous[] = {PTRDIFF_MAX, PTRDIFF_MIN};
    memset(arena, 0, GUARD);
    CHECK(fastfill_fill(arena, SIZE_MAX / 2, &value, 4) == FASTFILL_INVALID);
    CHECK(fastfill_fill(NULL, 1, &value, 4) == FASTFILL_INVALID);
    CHECK(fastfill_fill_strided(arena, 2, shape, partly_overlapping, &value, 4) ==
          FASTFILL_OVERLAP);
    CHECK(fastfill_fill_strided(arena, 2, negative, sliding, &value, 4) == FASTFILL_INVALID);
    CHECK(fastfill_fill_strided(arena, 2, shape, enormous, &value, 4) == FASTFILL_INVALID);
    CHECK(fastfill_fill_strided(arena, 65, shape, sliding, &value, 4) == FASTFILL_INVALID);
    CHECK(repeats(arena, GUARD, "", 1));
    CHECK(fastfill_fill_strided(arena, 2, shape, sliding, &value, 4) == FASTFILL_OK);
    CHECK(repeats(arena, 16, &value, 4) && repeats(arena + 16, 16, "", 1));
    CHECK(!fastfill_allocate(SIZE_MAX, 0) && !fastfill_allocate(1, 48));
    CHECK(!fastfill_allocate(1, 2 * FASTFILL_MAX_ALIGN));
    CHECK(!fastfill_allocate_filled(SIZE_MAX / 2 + 2, &value, 2, 0, FASTFILL_PAGING_AUTO));
}

/* Fresh and recycled blocks take different paths. */
static void check_new_blocks(void) {
    static const size_t sizes[] = {
        3, 63, 66, 1023, 1026, 16 * FF_KIB, 256 * FF_KIB, 300 * FF_KIB, 4 * FF_MIB, 33 * FF_MIB};
    for (size_t i = 0; i < COUNT(sizes); i++) {
        fastfill_trim();
        for (size_t round = 0; round < 4; round++) {
            size_t period = round % 2 ? 2 : 3, count = sizes[i] / period;
            char *zeros = fastfill_allocate_zeroed(sizes[i], 0);
            CHECK(zeros && repeats(zeros, sizes[i], "", 1));
            memset(zeros, 0xEE, sizes[i]);
            fastfill_free(zeros);
            if (round == 2) fastfill_trim();
            char *filled = fastfill_allocate_filled(count, "abc", period, 0, FASTFILL_PAGING_AUTO);
            CHECK(filled && repeats(filled, count * period, "abc", period));
            fastfill_free(filled);
        }
    }
}

int main(void) {
    static const char *const names[] = {"portable", "avx2", "avx512", "neon"};
    arena = fastfill_allocate(ARENA, 0);
    model = malloc(ARENA);
    CHECK(arena && model);
    printf("fills: chose %s; checked", fastfill_get_settings().kernel);
    for (size_t i = 0; i < COUNT(names); i++) {
        if (!ff_kernel_choose(names[i], PRETENDED_CACHE)) continue;
        check_short_fills();
        check_thresholds();
        for (int round = 0; round < 4000; round++) check_random_view(4 * FF_KIB);
        for (int round = 0; round < 80; round++) check_random_view(ARENA - FF_MIB / 8);
        check_refusals();
        check_new_blocks();
        printf(" %s", names[i]);
    }
    puts("");
    fastfill_free(arena);
    free(model);
    return 0;
}
