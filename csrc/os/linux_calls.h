/* The numbers of system calls that are newer than the oldest supported C library, glibc 2.17. */
#ifndef FF_LINUX_CALLS_H
#define FF_LINUX_CALLS_H

#include <sys/syscall.h>

#ifndef SYS_memfd_create
#if defined(__x86_64__)
#define SYS_memfd_create 319
#elif defined(__aarch64__)
#define SYS_memfd_create 279
#endif
#endif

#ifndef SYS_membarrier
#if defined(__x86_64__)
#define SYS_membarrier 324
#elif defined(__aarch64__)
#define SYS_membarrier 283
#endif
#endif

#endif
