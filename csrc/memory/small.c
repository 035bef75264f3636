#include "small.h"

#include <stdlib.h>

#include "../os/os.h"
#include "slab.h"

char *ff_small_create(ff_size_class size_class, bool zeroed) {
    if (size_class.lines <= FF_MAX_SLAB_LINES) return ff_slab_take(size_class);
    size_t total = (size_class.lines + 1) * FF_LINE;
    ff_os_teach_heap(total); /* now, because a thread's list may keep the block from free() */
    char *base = zeroed ? calloc(1, total) : malloc(total);
    if (!base) return NULL;
    char *block = base + sizeof(ff_tag);
    block += ff_gap_to_start(block, ff_class_align(size_class.index));
    *ff_tag_of(block) = (ff_tag){.lines = (uint16_t)size_class.lines,
                                 .size_class = (uint8_t)size_class.index,
                                 .place = (uint8_t)(block - base)};
    FF_FORBID(block, total - (size_t)(block - base));
    return block;
}

void ff_small_destroy(char *block) {
    if (ff_tag_of(block)->lines <= FF_MAX_SLAB_LINES)
        ff_slab_give_back(block);
    else
        free(block - ff_tag_of(block)->place);
}

void ff_small_destroy_all(char *list) {
    while (list) {
        char *block = list;
        list = ff_next_free(block);
        ff_small_destroy(block);
    }
}
