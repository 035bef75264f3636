/* The memory features that only Linux has. Callers copy, or fill eagerly, instead. */
#include "os.h"

#ifndef __linux__

char *ff_os_remap(char *address, size_t length, size_t new_length) {
    (void)address, (void)length, (void)new_length;
    return NULL;
}

char *ff_os_map_huge(char *address, size_t length) {
    (void)address, (void)length;
    return NULL;
}

bool ff_os_map_tile(char *address, size_t length, ff_tile *tile, size_t tile_length,
                    const char *seed, size_t seed_length) {
    (void)address, (void)length, (void)tile, (void)tile_length, (void)seed, (void)seed_length;
    return false;
}

void ff_os_close_tile(ff_tile *tile) { (void)tile; }

size_t ff_os_address_room(void) { return SIZE_MAX; }

void ff_os_advise_huge_pages(char *address, size_t length, bool wanted) {
    (void)address, (void)length, (void)wanted;
}

void ff_os_populate(char *address, size_t length) { (void)address, (void)length; }

#endif
