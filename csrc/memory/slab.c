#include "slab.h"

#include <stdlib.h>

/* One live block keeps its whole slab, so a slab is small. Its own overhead is 2%. */
#define SLAB_LINES 128

/* Starts a cache line. The first slot's tag follows it, in the same line or the next. */
typedef struct slab {
    struct slab *previous, *next; /* among those of its class that have a free slot */
    char *free_slots;
    size_t live;
    void *allocation;
} slab;

ff_mutex ff_slabs_mutex = FF_MUTEX_INIT;
static slab *with_room[2 * FF_MAX_SLAB_LINES];

static size_t data_offset(ff_tag tag) {
    return FF_LINE + ff_class_align(tag.size_class) % FF_LINE + tag.place * (tag.lines * FF_LINE);
}

static void link_slab(slab **list, slab *added) {
    added->previous = NULL;
    added->next = *list;
    if (*list) (*list)->previous = added;
    *list = added;
}

static void unlink_slab(slab **list, slab *removed) {
    *(removed->previous ? &removed->previous->next : list) = removed->next;
    if (removed->next) removed->next->previous = removed->previous;
}

static slab *create(ff_size_class size_class) {
    size_t slots = SLAB_LINES / size_class.lines;
    char *allocation = malloc((slots * size_class.lines + 2) * FF_LINE + FF_HALF_LINE);
    if (!allocation) return NULL;
    slab *made = (slab *)(allocation + ff_gap_to(allocation, FF_LINE));
    *made = (slab){.allocation = allocation};
    while (slots--) {
        ff_tag tag = {0, (uint16_t)size_class.lines, (uint8_t)size_class.index, (uint8_t)slots};
        char *block = (char *)made + data_offset(tag);
        *ff_tag_of(block) = tag;
        ff_push_free(&made->free_slots, block);
        FF_FORBID(block, ff_slot_bytes(block) - sizeof tag);
    }
    return made;
}

char *ff_slab_take(ff_size_class size_class) {
    slab **list = &with_room[size_class.index];
    ff_os_lock(&ff_slabs_mutex);
    if (!*list) *list = create(size_class);
    slab *first = *list;
    char *block = first ? first->free_slots : NULL;
    if (block) {
        first->free_slots = ff_next_free(block);
        first->live++;
        if (!first->free_slots) unlink_slab(list, first);
    }
    ff_os_unlock(&ff_slabs_mutex);
    return block;
}

void ff_slab_give_back(char *block) {
    slab *home = (slab *)(block - data_offset(*ff_tag_of(block)));
    slab **list = &with_room[ff_tag_of(block)->size_class];
    ff_os_lock(&ff_slabs_mutex);
    if (!home->free_slots) link_slab(list, home);
    ff_push_free(&home->free_slots, block);
    bool is_empty = --home->live == 0;
    if (is_empty) unlink_slab(list, home);
    ff_os_unlock(&ff_slabs_mutex);
    if (is_empty) free(home->allocation);
}
