/* What macOS does in its own way. */
#include "os.h"

#ifdef __APPLE__
#include <errno.h>
#include <mach/vm_inherit.h>
#include <sys/mman.h>
#include <sys/sysctl.h>

/* MADV_DONTNEED frees nothing here. This advice does, but pages that got it must be given
 * MADV_FREE_REUSE before their next use. So it is never given to the heap's pages, whose next user
 * would not know. */
void ff_os_discard(char *address, size_t length) {
    while (madvise(address, length, MADV_FREE_REUSABLE) != 0 && errno == EAGAIN) continue;
}

bool ff_os_reset(char *address, size_t length) {
    return mprotect(address, length, PROT_READ | PROT_WRITE) == 0 &&
           minherit(address, length, VM_INHERIT_COPY) == 0;
}

/* The values are 32 or 64 bits wide, and both of Apple's CPU families are little-endian. */
static uint64_t system_number(const char *name) {
    uint64_t value = 0;
    size_t size = sizeof value;
    return sysctlbyname(name, &value, &size, NULL, 0) == 0 ? value : 0;
}

ff_machine ff_os_machine(void) {
    return (ff_machine){
        .memory_bytes = system_number("hw.memsize"),
        .cpu_quota = SIZE_MAX,
        .last_level_bytes =
            ff_max(system_number("hw.l3cachesize"), system_number("hw.l2cachesize")),
    };
}

size_t ff_os_cpu_count(void) { return ff_max(system_number("hw.activecpu"), 1); }

bool ff_os_fence_all_threads(void) { return false; }

#endif
