/* What the x86-64 kernels share: feature tests, and the stores that need no vector. */
#ifndef FF_X86_H
#define FF_X86_H

#include "kernel.h"

FF_INTERNAL bool ff_x86_has_avx2(void);
FF_INTERNAL bool ff_x86_has_avx512(void);

FF_INTERNAL bool ff_x86_is_zen(void);

/* AMD's cores before Zen 4, whose string stores and masked stores are slow. */
FF_INTERNAL bool ff_x86_is_early_zen(void);

/* Sets the string and zero loops that this CPU has. */
FF_INTERNAL void ff_x86_add_special_lines(ff_kernel *kernel, size_t cache_bytes);

#endif
