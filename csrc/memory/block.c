#include "block.h"

#include <stdlib.h>

#include "../os/os.h"

/* Arrays that start at the same offset in a page compete for the CPU's cache sets. Adding two 4 MiB
 * arrays into a third takes 130 us then, and 103 us if their starts are about this far apart. */
#define STAGGER_BYTES (22 * FF_LINE)
#define STAGGER_RANGE (4 * FF_KIB - 3 * FF_LINE)

/* The system puts mappings side by side. If their length were close to a multiple of the huge page,
 * all would lie alike across its boundaries, and by bad luck all could start or end on one. A
 * length that misses such a multiple by this much spreads them out. */
#define DRIFT_BYTES (128 * FF_KIB)

bool ff_use_huge_pages = true;
_Atomic bool ff_huge_zeros = true;

static ff_block *lay_out(ff_range range, size_t skipped, size_t size, size_t align,
                         ff_source source) {
    char *data = range.start + skipped + sizeof(ff_block);
    data += ff_gap_to_start(data, align);
    ff_block *block = ff_block_of(data);
    FF_ALLOW(block, sizeof *block + size);
    *block = (ff_block){.size = size,
                        .length = range.length,
                        .offset = (uint32_t)(data - range.start),
                        .source = (uint8_t)source,
                        .tag.size_class = FF_NOT_SMALL};
    while (ff_align_of(block) < align) block->align_shift++;
    FF_FORBID(data + size, range.length - block->offset - size);
    return block;
}

size_t ff_block_length(size_t size, size_t align) {
    size_t page = ff_os_page_size();
    return ff_round_up(size + FF_RED_ZONE, page) + ff_max(align, page);
}

ff_block *ff_block_in_pages(ff_range pages, size_t size, size_t align, ff_source source) {
    static _Atomic size_t turn;
    size_t page = ff_os_page_size(), skipped = page - sizeof(ff_block);
    if (source == FF_LAZY) return lay_out(pages, skipped, size, align, source);
    skipped = atomic_fetch_add_explicit(&turn, 1, memory_order_relaxed) * STAGGER_BYTES;
    return lay_out(pages, skipped % STAGGER_RANGE, size, align, source);
}

ff_block *ff_block_from_heap(size_t size, size_t align, bool zeroed) {
    size_t length = sizeof(ff_block) + ff_max(align, FF_LINE) + size + FF_RED_ZONE;
    char *start = length > FF_MAX_SIZE ? NULL : zeroed ? calloc(1, length) : malloc(length);
    return start ? lay_out((ff_range){start, length}, 0, size, align, FF_HEAP) : NULL;
}

/* The system gives a huge page only where the advice covers all of it. The advice leaves out the
 * header's page, as NumPy's does, so the two ends of the array get small pages. */
ff_block *ff_block_map(size_t size, size_t align, bool advises_huge_pages) {
    size_t length = ff_block_length(size, align), page = ff_os_page_size();
    bool huge = advises_huge_pages && ff_use_huge_pages && size >= FF_HUGE_FROM;
    if (huge && (length + DRIFT_BYTES) % FF_HUGE_PAGE < 2 * DRIFT_BYTES) length += 2 * DRIFT_BYTES;
    char *start = ff_os_map(length);
    if (!start) return NULL;
    ff_block *block = ff_block_in_pages((ff_range){start, length}, size, align, FF_MAPPED);
    size_t header_end = ff_round_up(block->offset, page);
    if (huge) ff_os_advise_huge_pages(start + header_end, size / page * page, true);
    return block;
}

ff_block *ff_block_remap(ff_block *block, size_t size) {
    ff_range old = ff_range_of(block);
    size_t offset = block->offset, page = ff_os_page_size();
    size_t length = ff_round_up(offset + size + FF_RED_ZONE, page);
    if (length > old.length && ff_align_of(block) > page) return NULL;
    /* Only pages with the same advice can grow as one mapping. */
    if (length > old.length && block->source == FF_MAPPED && ff_use_huge_pages &&
        size >= FF_HUGE_FROM)
        ff_os_advise_huge_pages(old.start, old.length, true);
    FF_ALLOW(old.start, old.length);
    char *start = ff_os_remap(old.start, old.length, length);
    if (!start) {
        FF_FORBID(ff_data(block) + block->size, old.length - offset - block->size);
        return NULL;
    }
    block = ff_block_of(start + offset);
    block->length = length;
    FF_FORBID(ff_data(block) + size, length - offset - size);
    return block;
}

void ff_range_unmap(ff_range pages) {
    FF_ALLOW(pages.start, pages.length);
    ff_os_unmap(pages.start, pages.length);
}

void ff_block_destroy(ff_block *block) {
    if (block->source == FF_HEAP)
        free(ff_range_of(block).start);
    else
        ff_range_unmap(ff_range_of(block));
}
