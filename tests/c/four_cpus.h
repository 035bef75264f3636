/* Stands in for the C library's function, so that the pool starts several helpers on a small
 * machine. Needs _GNU_SOURCE. */
#ifdef __linux__
#include <sched.h>

int sched_getaffinity(pid_t process, size_t size, cpu_set_t *set) {
    (void)process;
    CPU_ZERO_S(size, set);
    for (size_t cpu = 0; cpu < 4; cpu++) CPU_SET_S(cpu, size, set);
    return 0;
}
#endif
