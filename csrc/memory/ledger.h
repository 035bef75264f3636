/* The pool's one lock, its limit, and its totals. */
#ifndef FF_LEDGER_H
#define FF_LEDGER_H

#include "../os/os.h"

typedef struct ff_ledger_state {
    ff_mutex mutex;       /* guards the rest, the large cache, and the roll of thread caches */
    _Atomic size_t limit; /* on cached bytes; may be read without the lock */
    size_t claimed;       /* the large cache's bytes, plus what threads are allowed to cache */
    int64_t live, peak;   /* without what threads have yet to report */
    uint64_t hits, misses;
} ff_ledger_state;

FF_INTERNAL extern ff_ledger_state ff_ledger;

static inline void ff_ledger_lock(void) { ff_os_lock(&ff_ledger.mutex); }
static inline void ff_ledger_unlock(void) { ff_os_unlock(&ff_ledger.mutex); }

/* The following need the lock. */

/* Bytes that may still be claimed. */
FF_INTERNAL size_t ff_ledger_room(void);

/* Live bytes moved by `change`, and on the way were as much as `highest` above their start. */
FF_INTERNAL void ff_ledger_record(int64_t change, int64_t highest);

#endif
