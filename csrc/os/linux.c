/* What only Linux has. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "os.h"

#ifdef __linux__
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "cgroup.h"
#include "linux_calls.h"

/* Kernel ABI values that the headers of older systems lack. */
enum { ADVISE_KEEP_ON_FORK = 19, ADVISE_POPULATE_WRITE = 23, MAP_ONLY_IF_VACANT = 0x100000 };
enum { BARRIER_EXPEDITED = 8, BARRIER_REGISTER_EXPEDITED = 16 };

char *ff_os_remap(char *address, size_t length, size_t new_length) {
    char *moved = mremap(address, length, new_length, new_length > length ? MREMAP_MAYMOVE : 0);
    return moved == MAP_FAILED ? NULL : moved;
}

char *ff_os_map_huge(char *address, size_t length) {
    size_t spare = address ? 0 : FF_HUGE_PAGE - ff_os_page_size();
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | (address ? MAP_ONLY_IF_VACANT : 0);
    char *region = mmap(address, length + spare, PROT_READ | PROT_WRITE, flags, -1, 0);
    if (region == MAP_FAILED) return NULL;
    if (address && region != address) { /* kernels before 4.17 take the address as a hint */
        munmap(region, length);
        return NULL;
    }
    size_t before = address ? 0 : ff_gap_to(region, FF_HUGE_PAGE);
    if (before) munmap(region, before);
    if (spare > before) munmap(region + before + length, spare - before);
    ff_os_advise_huge_pages(region + before, length, true);
    return region + before;
}

/* msync fails on locked pages. They are not unlocked, as the program may lock all of its pages. */
bool ff_os_reset(char *address, size_t length) {
    return mprotect(address, length, PROT_READ | PROT_WRITE) == 0 &&
           msync(address, length, MS_ASYNC | MS_INVALIDATE) == 0 &&
           madvise(address, length, MADV_DOFORK) == 0 &&
           madvise(address, length, MADV_DODUMP) == 0 &&
           (madvise(address, length, ADVISE_KEEP_ON_FORK) == 0 || errno == EINVAL);
}

void ff_os_discard(char *address, size_t length) { madvise(address, length, MADV_DONTNEED); }

static size_t room_under(rlim_t limit, size_t used_pages) {
    if (limit == RLIM_INFINITY || limit > SIZE_MAX) return SIZE_MAX;
    return (size_t)limit - ff_min(used_pages * ff_os_page_size(), (size_t)limit);
}

size_t ff_os_address_room(void) {
    struct rlimit space, data;
    if (getrlimit(RLIMIT_AS, &space) != 0 || getrlimit(RLIMIT_DATA, &data) != 0 ||
        (space.rlim_cur == RLIM_INFINITY && data.rlim_cur == RLIM_INFINITY))
        return SIZE_MAX;
    char text[128] = ""; /* read without stdio, which would allocate */
    size_t space_pages = 0, data_pages = 0;
    int file = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    if (file >= 0 && read(file, text, sizeof text - 1) > 0)
        sscanf(text, "%zu %*u %*u %*u %*u %zu", &space_pages, &data_pages);
    if (file >= 0) close(file);
    return ff_min(room_under(space.rlim_cur, space_pages), room_under(data.rlim_cur, data_pages));
}

void ff_os_advise_huge_pages(char *address, size_t length, bool wanted) {
    madvise(address, length, wanted ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
}

void ff_os_populate(char *address, size_t length) {
    madvise(address, length, ADVISE_POPULATE_WRITE);
}

bool ff_os_fence_all_threads(void) {
    return syscall(SYS_membarrier, BARRIER_REGISTER_EXPEDITED, 0, 0) == 0 &&
           syscall(SYS_membarrier, BARRIER_EXPEDITED, 0, 0) == 0;
}

/* Not sysconf, which on AMD adds up caches that this core cannot use. */
static size_t last_level_bytes(void) {
    size_t largest = 0;
    for (int index = 0;; index++) {
        char path[80];
        snprintf(path, sizeof path, "/sys/devices/system/cpu/cpu0/cache/index%d/size", index);
        FILE *file = fopen(path, "re");
        if (!file) return largest;
        size_t kibibytes;
        if (fscanf(file, "%zuK", &kibibytes) == 1) largest = ff_max(largest, kibibytes * FF_KIB);
        fclose(file);
    }
}

ff_machine ff_os_machine(void) {
    ff_machine machine = {
        .memory_bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * ff_os_page_size(),
        .cpu_quota = SIZE_MAX,
        .last_level_bytes = last_level_bytes(),
    };
    ff_cgroup_restrict(&machine, "/proc/self/cgroup", "/proc/self/mountinfo");
    return machine;
}

size_t ff_os_cpu_count(void) {
    cpu_set_t sets[8]; /* the kernel refuses a mask with fewer bits than it has CPUs */
    if (sched_getaffinity(0, sizeof sets, sets) != 0) return 1;
    return (size_t)CPU_COUNT_S(sizeof sets, sets);
}

#endif
