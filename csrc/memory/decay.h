/* The thread that gives cached pages back as they age. It also trims a heap that was tuned to keep
 * freed memory, when the program goes idle. It exists only while it has either to do. */
#ifndef FF_DECAY_H
#define FF_DECAY_H

#include "../common.h"

FF_INTERNAL void ff_decay_init(void);

/* Starts the thread if need be. Cache nothing if this fails, as it might stay for ever. Needs the
 * ledger's lock. */
FF_INTERNAL bool ff_decay_ensure(void);

/* Set while the heap is tuned and the thread is not watching it. */
FF_INTERNAL extern _Atomic bool ff_heap_is_unwatched;
FF_INTERNAL void ff_decay_watch_heap(void);

/* Called on a sign that the program is at work. */
static inline void ff_decay_note_activity(void) {
    if (FF_UNLIKELY(FF_LOAD(ff_heap_is_unwatched))) ff_decay_watch_heap();
}

/* Pausing ends the thread, and it cannot start until resuming. Empty the cache in between, as
 * nothing else will. One thread at a time. */
FF_INTERNAL void ff_decay_pause(void);
FF_INTERNAL void ff_decay_resume(void);

#endif
