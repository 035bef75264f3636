/* The pool's one lock, its limit, and its totals. */
#ifndef FF_LEDGER_H
#define FF_LEDGER_H

#include "../os/os.h"

/* By default the cache holds at most one part in this many of what the process can have. */
#define FF_MEMORY_SHARES 16

typedef struct ff_ledger_state {
    ff_mutex mutex;       /* guards the rest, the large cache, and the roll of thread caches */
    _Atomic size_t limit; /* on cached bytes; may be read without the lock */
    size_t default_limit; /* what memory and the container allow; 0 once the program sets a limit */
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

/* Brings a default limit in line with the process's limits on address space and data, which a
 * program may change at any time. `incoming` bytes are about to be cached. Makes system calls. */
FF_INTERNAL void ff_ledger_review_limit(size_t incoming);

/* Live bytes moved by `change`, and on the way were as much as `highest` above their start. */
FF_INTERNAL void ff_ledger_record(int64_t change, int64_t highest);

#endif
