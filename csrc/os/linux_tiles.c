/* Tiles, as Linux's anonymous files. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "os.h"

#ifdef __linux__
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "linux_calls.h"

enum { CLOSE_ON_EXEC = 1 }; /* MFD_CLOEXEC */

/* A program may close descriptors that it did not open, as daemons do. */
static bool is_open(const ff_tile *tile) {
    struct stat status;
    return tile->length && fstat(tile->descriptor, &status) == 0 && status.st_dev == tile->device &&
           status.st_ino == tile->inode;
}

static bool open_tile(ff_tile *tile) {
    int first = (int)syscall(SYS_memfd_create, "fastfill", CLOSE_ON_EXEC);
    if (first < 0) return false;
    /* In the place of a closed standard stream, the file would receive the program's output. */
    int file = fcntl(first, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(first);
    struct stat status;
    if (file >= 0 && fstat(file, &status) == 0) {
        *tile = (ff_tile){0, file, status.st_dev, status.st_ino};
        return true;
    }
    if (file >= 0) close(file);
    return false;
}

/* A forked child may be growing the same file, but it writes the same bytes to the same places. */
static bool grow(ff_tile *tile, size_t length, const char *seed, size_t seed_length) {
    /* Writing past this limit raises a signal that kills by default. */
    struct rlimit file_size;
    if (getrlimit(RLIMIT_FSIZE, &file_size) != 0 || file_size.rlim_cur < length) return false;
    for (size_t done = tile->length; done < length;) {
        size_t phase = done % seed_length, size = ff_min(seed_length - phase, length - done);
        ssize_t written = pwrite(tile->descriptor, seed + phase, size, (off_t)done);
        if (written <= 0) return false;
        done += (size_t)written;
    }
    tile->length = length;
    return true;
}

bool ff_os_map_tile(char *address, size_t length, ff_tile *tile, size_t tile_length,
                    const char *seed, size_t seed_length) {
    if (!is_open(tile) && !open_tile(tile)) return false;
    if (tile->length < tile_length && !grow(tile, tile_length, seed, seed_length)) {
        if (!tile->length) close(tile->descriptor);
        return false;
    }
    for (size_t done = 0; done < length; done += tile->length) {
        if (mmap(address + done, ff_min(tile->length, length - done), PROT_READ | PROT_WRITE,
                 MAP_PRIVATE | MAP_FIXED, tile->descriptor, 0) == MAP_FAILED)
            return false;
    }
    return true;
}

void ff_os_close_tile(ff_tile *tile) {
    if (is_open(tile)) close(tile->descriptor);
    tile->length = 0;
}

#endif
