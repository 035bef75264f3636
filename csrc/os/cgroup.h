/* A Linux container's limits. */
#ifndef FF_CGROUP_H
#define FF_CGROUP_H

#include "os.h"

/* Lowers `machine` to the limits of the process's control groups (v1 and v2) and their
 * ancestors. The paths name files in the formats of /proc/self/cgroup and mountinfo. */
FF_INTERNAL void ff_cgroup_restrict(ff_machine *machine, const char *groups_path,
                                    const char *mounts_path);

#endif
