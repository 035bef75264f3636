/* Wrong on purpose: AddressSanitizer must stop it. Usage: misuse overflow|freed|none size */
#include "check.h"

int main(int argc, char **argv) {
    CHECK(argc == 3);
    size_t size = (size_t)atol(argv[2]);
    fastfill_free(fastfill_allocate(size, 0));
    volatile char *block = fastfill_allocate(size, 0);
    CHECK(fastfill_get_stats().hits == 1); /* the block comes from the pool */
    block[size - 1] = 1;
    if (!strcmp(argv[1], "overflow")) block[size] = 1;
    fastfill_free((void *)block);
    if (!strcmp(argv[1], "freed")) block[size / 2] = 1;
    return 0;
}
