/* The state that every public function consults. */
#ifndef FF_RUNTIME_H
#define FF_RUNTIME_H

#include "common.h"

FF_INTERNAL extern _Atomic bool ff_started, ff_poison;

static inline void ff_ensure_started(void) {
    if (!atomic_load_explicit(&ff_started, memory_order_acquire)) fastfill_start();
}

#endif
