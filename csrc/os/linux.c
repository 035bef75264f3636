/* What only Linux has. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "os.h"

#ifdef __linux__
#include <sched.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "cgroup.h"

/* Kernel ABI values that the headers of older systems lack. */
enum { ADVISE_POPULATE_WRITE = 23, BARRIER_EXPEDITED = 8, BARRIER_REGISTER_EXPEDITED = 16 };

char *ff_os_remap(char *address, size_t length, size_t new_length) {
    char *moved = mremap(address, length, new_length, new_length > length ? MREMAP_MAYMOVE : 0);
    return moved == MAP_FAILED ? NULL : moved;
}

static bool write_tile(int file, size_t length, const char *seed, size_t seed_length) {
    for (size_t done = 0; done < length;) {
        size_t phase = done % seed_length;
        ssize_t written = write(file, seed + phase, ff_min(seed_length - phase, length - done));
        if (written <= 0) return false;
        done += (size_t)written;
    }
    return true;
}

bool ff_os_map_tiles(char *address, size_t length, size_t tile_length, const char *seed,
                     size_t seed_length) {
    /* Writing past this limit raises a signal that kills by default. */
    struct rlimit file_size;
    if (getrlimit(RLIMIT_FSIZE, &file_size) != 0 || file_size.rlim_cur < tile_length) return false;
    int file = memfd_create("fastfill", MFD_CLOEXEC);
    if (file < 0) return false;
    bool mapped = write_tile(file, tile_length, seed, seed_length);
    for (size_t done = 0; mapped && done < length; done += tile_length) {
        mapped = mmap(address + done, ff_min(tile_length, length - done), PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_FIXED, file, 0) != MAP_FAILED;
    }
    close(file);
    return mapped;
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
