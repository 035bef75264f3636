#include "block.h"

#include <stdlib.h>

#include "../os/os.h"
#include "sanitizer.h"

/* Arrays that start at the same offset in a page compete for cache sets: adding two 4 MiB
 * arrays into a third took 130 us so, and 103 us with starts about this far apart. */
#define STAGGER_BYTES (22 * FF_LINE)
#define STAGGER_PERIOD (4 * FF_KIB)
#define STAGGER_RANGE (STAGGER_PERIOD - FF_LINE)

/* A last huge page faults far faster than its small pages, and may waste one part in this many. */
#define WASTE_SHARES 8

#define MIN_ALIGN_SHIFT 6
_Static_assert(1 << MIN_ALIGN_SHIFT == FASTFILL_MIN_ALIGN, "the shift gives the least alignment");

bool ff_use_huge_pages = true;

static char *base_of(ff_block *block) { return ff_data(block) - block->offset; }

static ff_block *write_header(char *base, size_t offset, size_t capacity, size_t align,
                              ff_source source) {
    ff_block *block = ff_block_of(base + offset);
    *block = (ff_block){.capacity = capacity,
                        .offset = (uint32_t)offset,
                        .source = (uint8_t)source,
                        .size_class = FF_UNCLASSED,
                        .align_shift = MIN_ALIGN_SHIFT};
    while (ff_align_of(block) < align) block->align_shift++;
    return block;
}

static size_t staggered_offset(size_t align) {
    static _Atomic size_t turn;
    size_t step = atomic_fetch_add_explicit(&turn, 1, memory_order_relaxed);
    return ff_round_up(FF_LINE + step * STAGGER_BYTES % STAGGER_RANGE, align);
}

ff_block *ff_block_from_heap(size_t size, size_t align, bool zeroed) {
    size_t capacity = size < FF_MAPPED_FROM ? ff_classify(size).capacity : size;
    size_t period = size > FF_SMALL_MAX ? ff_max(align, STAGGER_PERIOD) : align;
    size_t total = sizeof(ff_block) + period + capacity + FF_RED_ZONE;
    char *base = zeroed ? calloc(1, total) : malloc(total);
    if (!base) return NULL;
    size_t stagger = period > align ? staggered_offset(align) : 0;
    size_t offset =
        sizeof(ff_block) + (ff_gap_to(base + sizeof(ff_block), period) + stagger) % period;
    FF_FORBID(base + offset + size, total - offset - size);
    return write_header(base, offset, capacity, align, FF_HEAP);
}

/* The data starts in a small page, with the header, and goes on from a huge-page boundary. */
ff_block *ff_block_map(size_t size, size_t align, bool lazy) {
    size_t page = ff_os_page_size();
    bool huge = ff_use_huge_pages && !lazy;
    size_t offset = lazy || align >= page ? page : staggered_offset(align);
    size_t body = ff_round_up(offset + size + FF_RED_ZONE, page) - page;
    if (huge && ff_round_up(body, FF_HUGE_PAGE) - body <= body / WASTE_SHARES)
        body = ff_round_up(body, FF_HUGE_PAGE);
    char *base = ff_os_map(page + body, huge ? FF_HUGE_PAGE : align);
    if (!base) return NULL;
    if (lazy) ff_os_advise_huge_pages(base, page + body, false);
    ff_block *block = write_header(base, offset, page + body - offset - FF_RED_ZONE, align,
                                   lazy ? FF_LAZY : FF_MAPPED);
    /* Only now, as a mapping that merged with its neighbour could give the header a huge page. */
    if (huge) ff_os_advise_huge_pages(base, page + body, true);
    FF_FORBID(ff_data(block) + size, block->capacity + FF_RED_ZONE - size);
    return block;
}

static size_t mapped_length(const ff_block *block) { return ff_footprint(block) + FF_RED_ZONE; }

static size_t length_to_hold(const ff_block *block, size_t size) {
    return ff_round_up(block->offset + size + FF_RED_ZONE, ff_os_page_size());
}

ff_block *ff_block_remap(ff_block *block, size_t size) {
    size_t offset = block->offset, old_length = mapped_length(block);
    size_t length = length_to_hold(block, size);
    if (length > old_length && ff_align_of(block) > ff_os_page_size()) return NULL;
    FF_ALLOW(ff_data(block) + block->size, old_length - offset - block->size);
    char *base = ff_os_remap(base_of(block), old_length, length);
    if (!base) {
        FF_FORBID(ff_data(block) + block->size, old_length - offset - block->size);
        return NULL;
    }
    block = ff_block_of(base + offset);
    block->capacity = length - offset - FF_RED_ZONE;
    FF_FORBID(ff_data(block) + size, length - offset - size);
    return block;
}

ff_remnant ff_block_cut(ff_block *block, size_t size) {
    if (!FF_OS_UNMAPS_PARTS || block->source != FF_MAPPED) return (ff_remnant){NULL, 0};
    size_t length = length_to_hold(block, size);
    ff_remnant remnant = {base_of(block) + length, mapped_length(block) - length};
    block->capacity -= remnant.length;
    return remnant;
}

bool ff_block_join(ff_block *block, ff_remnant remnant) {
    if (block->source != FF_MAPPED || base_of(block) + mapped_length(block) != remnant.start)
        return false;
    block->capacity += remnant.length;
    return true;
}

ff_block *ff_block_from_remnant(ff_remnant remnant) {
    ff_os_advise_huge_pages(remnant.start, remnant.length, false); /* for the header's sake */
    FF_ALLOW(remnant.start, FF_LINE);
    return write_header(remnant.start, FF_LINE, remnant.length - FF_LINE - FF_RED_ZONE, FF_LINE,
                        FF_MAPPED);
}

void ff_block_destroy(ff_block *block) {
    if (block->source == FF_HEAP) {
        free(base_of(block));
        return;
    }
    FF_ALLOW(base_of(block), mapped_length(block));
    ff_os_unmap(base_of(block), mapped_length(block));
}

static void discard_whole_pages(ff_block *block) {
    size_t page = ff_os_page_size(), skipped = ff_gap_to(ff_data(block), page);
    if (block->capacity >= skipped + page)
        ff_os_discard(ff_data(block) + skipped, (block->capacity - skipped) / page * page);
}

void ff_block_destroy_all(ff_block *list, bool to_system) {
    while (list) {
        ff_block *block = list;
        list = block->next;
        if (to_system && block->source == FF_HEAP) discard_whole_pages(block);
        ff_block_destroy(block);
    }
}
