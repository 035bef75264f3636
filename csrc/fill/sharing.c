#include "sharing.h"

/* Waking a sleeping helper costs the caller about 11 us, which filling this many bytes repays. So
 * it is the least series, and the least lone fill, that is shared. */
#define WAKE_FROM (8 * FF_MIB)

/* No program reads memory faster than this. So if the gap between two fills is too short to read
 * the array at this speed, the array was not used, and the fills form a series. */
#define READ_BYTES_PER_NANOSECOND 256

/* When a series starts or stops being shared, its arrays move between cores, and only a series of
 * this many bytes repays that. If shorter ones are shared, a program with varying sizes drops
 * from 1.3 to 0.8 times NumPy's speed. */
#define REPAYING_SERIES (128 * FF_MIB)

/* After this many short series in a row, sharing waits until a series is long enough to repay it.
 * One short series proves nothing, since an interrupt can cut a long one in two. */
#define MAX_SHORT_SERIES 4

/* After a pause of a second the program is probably doing something else. */
#define FORGET_AFTER_NANOSECONDS 1000000000

ff_sharing ff_decide_sharing(ff_sharing before, size_t cost, uint64_t gap, size_t cache_bytes) {
    ff_sharing after = {.short_series = before.short_series};
    bool is_helper_cheap = gap <= FF_SPIN_NANOSECONDS || cost >= WAKE_FROM;
    if (gap <= cost / READ_BYTES_PER_NANOSECOND && is_helper_cheap)
        after.series_cost = ff_min(before.series_cost + cost, REPAYING_SERIES);
    else if (gap > FORGET_AFTER_NANOSECONDS || before.series_cost == REPAYING_SERIES)
        after.short_series = 0;
    else if (before.series_cost >= WAKE_FROM)
        after.short_series++;
    size_t needed = after.short_series < MAX_SHORT_SERIES ? WAKE_FROM : REPAYING_SERIES;
    after.is_shared = after.series_cost >= needed || cost >= ff_max(WAKE_FROM, cache_bytes);
    return after;
}
