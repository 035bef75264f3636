#include "ledger.h"

ff_ledger_state ff_ledger = {.mutex = FF_MUTEX_INIT};

size_t ff_ledger_room(void) {
    size_t limit = FF_LOAD(ff_ledger.limit);
    return limit - ff_min(ff_ledger.claimed, limit);
}

void ff_ledger_review_limit(size_t incoming) {
    if (!ff_ledger.default_limit) return;
    size_t room = ff_os_address_room();
    size_t share = room / FF_MEMORY_SHARES + (ff_ledger.claimed + incoming) / FF_MEMORY_SHARES;
    FF_STORE(ff_ledger.limit, ff_min(ff_ledger.default_limit, room == SIZE_MAX ? room : share));
}

void ff_ledger_record(int64_t change, int64_t highest) {
    if (ff_ledger.live + highest > ff_ledger.peak) ff_ledger.peak = ff_ledger.live + highest;
    ff_ledger.live += change;
}
