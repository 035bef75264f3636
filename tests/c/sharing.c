/* The decision to share a fill, row by row. */
#include "../../csrc/fill/sharing.h"
#include "check.h"

#define M FF_MIB
#define CACHE (32 * M)

static const struct row {
    const char *rule;
    ff_sharing before;
    size_t cost;
    uint64_t gap;
    ff_sharing after;
} rows[] = {
    {"a lone fill that fits the cache", {0, 0, 0}, 31 * M, 900000, {0, 0, false}},
    {"a lone fill that outgrows it", {0, 0, 0}, 32 * M, 900000, {0, 0, true}},
    {"a series that is still short", {6 * M, 0, 0}, M, 100, {7 * M, 0, false}},
    {"a series that repays waking", {7 * M, 0, 0}, M, 100, {8 * M, 0, true}},
    {"the longest gap in a series", {8 * M, 0, 1}, M, 4096, {9 * M, 0, true}},
    {"time enough to use the array", {8 * M, 0, 1}, M, 4097, {0, 1, false}},
    {"the helper would be asleep", {M, 0, 0}, 7 * M, 20001, {0, 0, false}},
    {"but a large fill repays that", {0, 0, 0}, 8 * M, 20001, {8 * M, 0, true}},
    {"an unshared series is not counted", {7 * M, 2, 0}, M, 900000, {0, 2, false}},
    {"three short series are forgiven", {7 * M, 3, 0}, M, 100, {8 * M, 3, true}},
    {"four are not", {126 * M, 4, 0}, M, 100, {127 * M, 4, false}},
    {"until a series is long", {127 * M, 4, 0}, 2 * M, 100, {128 * M, 4, true}},
    {"which clears the count", {128 * M, 4, 1}, M, 900000, {0, 0, false}},
    {"as does a long pause", {9 * M, 4, 0}, M, 1000000001, {0, 0, false}},
};

int main(void) {
    for (const struct row *row = rows; row < rows + COUNT(rows); row++) {
        ff_sharing after = ff_decide_sharing(row->before, row->cost, row->gap, CACHE);
        fprintf(stderr, "%s\n", row->rule);
        CHECK(after.series_cost == row->after.series_cost);
        CHECK(after.short_series == row->after.short_series);
        CHECK(after.is_shared == row->after.is_shared);
    }
    CHECK(!ff_decide_sharing((ff_sharing){0}, 7 * M, 900000, M).is_shared); /* a tiny cache */
    puts("sharing: every rule holds");
    return 0;
}
