#include "density.h"

#include "../os/os.h"

/* glibc too clears reused memory for zeros below the first size, and keeps up to the second for
 * reuse. Within both, clearing "on trust", with no evidence, is about as lazy as NumPy. */
#define TRUSTED_BELOW (32 * FF_MIB)
#define MAX_TRUSTED_BYTES (64 * FF_MIB)

/* The use of zeros is seen only when they are freed. Each dense block allows this many more to be
 * cleared, so a program that turns sparse and keeps its arrays soon gets lazy ones again. */
#define ZEROS_PER_DENSE_FREE 4

/* Zeros count as dense if nearly all samples of them hold a byte that is not zero. There are few
 * samples, so that the check is far cheaper than the clearing. */
#define SAMPLES 16
#define MAX_UNUSED_SAMPLES 2

/* A sample of huge pages is wide enough to catch one write in each row of a large matrix, which
 * makes every huge page resident. A sample of small pages is one page. */
#define WIDE_SAMPLE_BYTES (64 * FF_KIB)

/* After one block with unspecified contents was written in full, later ones get huge pages until
 * they could have wasted this much. Then one is watched again. */
#define HUGE_PAGE_CREDIT (16 * FF_MIB)

/* The flags of a note. Its high half holds the bytes that count as trusted. */
enum { SAMPLED_WHEN_FREED = 1, CLEARED = 2, FOUND_DENSE = 4, TRUSTED_SHIFT = 32 };

/* What is known of the sizes between one power of two and the next. */
typedef struct evidence {
    size_t clearable_zeros, huge_page_credit;
    const char *watched; /* the data of a block, which is never read and may be gone */
    size_t watched_size;
} evidence;

static size_t trusted_bytes; /* of live blocks */

static evidence *evidence_for(size_t size) {
    static evidence by_power[sizeof(size_t) * 8];
    evidence *found = by_power;
    for (size /= FF_SMALL_MAX; size > 1; size /= 2) found++;
    return found;
}

static size_t draw(uint64_t *random, size_t bound) {
    *random = *random * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (size_t)((*random >> 16) % bound);
}

/* Reading a page that is absent would fault, so unless the block was cleared each sample starts
 * with a system call. Then an unused first sample settles the matter: a dense block that is
 * misjudged costs only one more new mapping. */
static bool were_zeros_dense(const char *data, size_t size, bool was_cleared) {
    bool is_huge = ff_use_huge_pages && FF_LOAD(ff_huge_zeros) && size >= FF_HUGE_FROM;
    size_t part = size / SAMPLES;
    size_t width = ff_min(part / 2, is_huge ? WIDE_SAMPLE_BYTES : ff_os_page_size());
    if (!width) return false;
    uint64_t random = ff_os_nanoseconds(); /* fixed places could fall in step with sparse writes */
    for (size_t i = 0, unused = 0, first = draw(&random, SAMPLES); i < SAMPLES; i++) {
        const char *sample = data + (first + i) % SAMPLES * part + draw(&random, part - width);
        if ((was_cleared || ff_os_is_resident(sample)) &&
            (sample[0] || memcmp(sample, sample + 1, width - 1) != 0))
            continue;
        if (++unused > MAX_UNUSED_SAMPLES || (i == 0 && !was_cleared)) return false;
    }
    return true;
}

bool ff_density_inspect(ff_block *block) {
    if (!(block->note & SAMPLED_WHEN_FREED)) return true;
    if (were_zeros_dense(ff_data(block), block->size, block->note & CLEARED))
        block->note |= FOUND_DENSE;
    return block->note & FOUND_DENSE;
}

static bool is_trusted(size_t size) {
    return size < TRUSTED_BELOW && trusted_bytes + size <= MAX_TRUSTED_BYTES;
}

bool ff_density_may_clear(size_t size) {
    return is_trusted(size) || evidence_for(size)->clearable_zeros;
}

uint64_t ff_density_note_zeros(size_t size, bool is_cleared) {
    if (is_trusted(size)) {
        trusted_bytes += size;
        return (uint64_t)size << TRUSTED_SHIFT;
    }
    evidence_for(size)->clearable_zeros -= is_cleared;
    return SAMPLED_WHEN_FREED | (is_cleared ? CLEARED : 0);
}

/* A watched block has small pages at least at its ends, so there residency shows use. The first
 * sample lies past the header's page. */
static bool judge_watched(evidence *known) {
    size_t size = known->watched_size;
    const size_t offsets[] = {size - 1, WIDE_SAMPLE_BYTES, size / 4, size / 2, size - size / 4};
    bool is_written = known->watched != NULL;
    for (size_t i = 0; is_written && i < sizeof offsets / sizeof *offsets; i++)
        is_written = ff_os_is_resident(known->watched + offsets[i]);
    if (is_written) known->huge_page_credit = HUGE_PAGE_CREDIT;
    known->watched = NULL;
    return is_written;
}

bool ff_density_expects_writes(size_t size) {
    evidence *known = evidence_for(size);
    judge_watched(known);
    /* NumPy's larger arrays have huge pages too, except for one at each end. */
    size_t at_risk = ff_min(ff_round_up(size, FF_HUGE_PAGE), 2 * FF_HUGE_PAGE);
    if (known->huge_page_credit < at_risk) return false;
    known->huge_page_credit -= at_risk;
    return true;
}

void ff_density_watch(ff_block *block) {
    evidence *known = evidence_for(block->size);
    known->watched = ff_data(block);
    known->watched_size = block->size;
}

bool ff_density_was_left_unwritten(ff_block *block) {
    evidence *known = evidence_for(block->size);
    return known->watched == ff_data(block) && !judge_watched(known);
}

void ff_density_settle(ff_block *block) {
    evidence *known = evidence_for(block->size);
    trusted_bytes -= (size_t)(block->note >> TRUSTED_SHIFT);
    if (block->note & FOUND_DENSE)
        known->clearable_zeros = ZEROS_PER_DENSE_FREE;
    else if (block->note & CLEARED)
        known->clearable_zeros = 0;
    if (known->watched == ff_data(block)) judge_watched(known);
}
