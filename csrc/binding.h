/* What the Python binding uses beyond fastfill.h. None of it is public. The same rules on threads
 * apply, but the arguments are trusted. */
#ifndef FF_BINDING_H
#define FF_BINDING_H

#include "fastfill.h"

/* A kind of paging for a block that the caller is about to write in full. */
#define FF_PAGING_WRITTEN ((fastfill_paging)3)

/* As fastfill_allocate_filled, but `align` is at least 32. That least value asks for the middle of
 * a cache line: an address that is a multiple of 32 and not of 64. */
FASTFILL_HIDDEN void *ff_allocate(size_t count, const void *element, size_t element_size,
                                  size_t align, fastfill_paging paging);

/* Whether large lazy zeros ask for huge pages, as they do at first. */
FASTFILL_HIDDEN void ff_set_huge_zeros(bool wanted);

/* Has glibc's heap keep more of what the program frees, so that other libraries' scratch memory
 * is not faulted in again and again; and gives that memory back whenever the program goes idle. */
FASTFILL_HIDDEN void ff_decay_tune_heap(bool wanted);

/* For tests. Stops the clock by which cached memory ages, and then moves it on by hand. */
FASTFILL_HIDDEN void ff_decay_advance(unsigned milliseconds);

#endif
