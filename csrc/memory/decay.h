/* The thread that gives cached pages back as they age. It exists only while there are some. */
#ifndef FF_DECAY_H
#define FF_DECAY_H

#include "../common.h"

FF_INTERNAL void ff_decay_init(void);

/* Starts the thread if need be. Cache nothing if this fails, as it might stay for ever. Needs the
 * ledger's lock. */
FF_INTERNAL bool ff_decay_ensure(void);

/* Pausing ends the thread, and it cannot start until resuming. Empty the cache in between, as
 * nothing else will. One thread at a time. */
FF_INTERNAL void ff_decay_pause(void);
FF_INTERNAL void ff_decay_resume(void);

#endif
