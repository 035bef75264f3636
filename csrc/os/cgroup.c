#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "cgroup.h"

#ifdef __linux__
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PATH_BYTES 1024
#define PATH_FIELD "%1023s"

/* The field'th number in a file, or 0 if there is none or it means "no limit" (max, -1). */
static uint64_t read_limit(const char *directory, const char *name, int field) {
    char path[3 * PATH_BYTES];
    snprintf(path, sizeof path, "%s/%s", directory, name);
    FILE *file = fopen(path, "re");
    if (!file) return 0;
    long long numbers[2] = {0, 0};
    int found = fscanf(file, "%lld %lld", &numbers[0], &numbers[1]);
    fclose(file);
    return found > field && numbers[field] > 0 ? (uint64_t)numbers[field] : 0;
}

static void restrict_memory(ff_machine *machine, uint64_t bytes) {
    if (bytes && bytes < machine->memory_bytes) machine->memory_bytes = bytes;
}

/* Rounded down: a thread too many gets the whole group throttled. */
static void restrict_cpus(ff_machine *machine, uint64_t quota, uint64_t period) {
    if (quota && period && quota / period < machine->cpu_quota)
        machine->cpu_quota = ff_max((size_t)(quota / period), 1);
}

static void restrict_to_group(ff_machine *machine, const char *group) {
    restrict_memory(machine, read_limit(group, "memory.max", 0));
    restrict_memory(machine, read_limit(group, "memory.high", 0));
    restrict_memory(machine, read_limit(group, "memory.limit_in_bytes", 0));
    restrict_cpus(machine, read_limit(group, "cpu.max", 0), read_limit(group, "cpu.max", 1));
    restrict_cpus(machine, read_limit(group, "cpu.cfs_quota_us", 0),
                  read_limit(group, "cpu.cfs_period_us", 0));
}

static bool lists(const char *names, const char *name) {
    size_t length = strlen(name);
    for (const char *at = names; (at = strstr(at, name)); at += length) {
        if ((at == names || at[-1] == ',') && (at[length] == ',' || !at[length])) return true;
    }
    return false;
}

/* A mount shows the hierarchy from `root` down; a container's own group is often that root. */
static void restrict_to_ancestry(ff_machine *machine, const char *mount_point, const char *root,
                                 const char *group) {
    size_t hidden = strcmp(root, "/") == 0 ? 0 : strlen(root);
    bool visible = strncmp(group, root, hidden) == 0 && (group[hidden] == '/' || !group[hidden]);
    char directory[2 * PATH_BYTES];
    snprintf(directory, sizeof directory, "%s%s", mount_point, visible ? group + hidden : "");
    for (;;) {
        restrict_to_group(machine, directory);
        char *slash = strrchr(directory + strlen(mount_point), '/');
        if (!slash) return;
        *slash = '\0';
    }
}

/* `controller` is NULL for the v2 hierarchy. */
static void restrict_to_mounts(ff_machine *machine, const char *mounts_path, const char *controller,
                               const char *group) {
    FILE *mounts = fopen(mounts_path, "re");
    if (!mounts) return;
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, mounts) > 0;) {
        char root[PATH_BYTES], mount_point[PATH_BYTES], options[PATH_BYTES];
        const char *type = strstr(line, controller ? " - cgroup " : " - cgroup2 ");
        if (type && sscanf(line, "%*s %*s %*s " PATH_FIELD PATH_FIELD, root, mount_point) == 2 &&
            sscanf(type, " - %*s %*s " PATH_FIELD, options) == 1 &&
            (!controller || lists(options, controller)))
            restrict_to_ancestry(machine, mount_point, root, group);
    }
    free(line);
    fclose(mounts);
}

void ff_cgroup_restrict(ff_machine *machine, const char *groups_path, const char *mounts_path) {
    FILE *groups = fopen(groups_path, "re");
    if (!groups) return;
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, groups) > 0;) {
        char *group = line; /* each line is id:controllers:path */
        strsep(&group, ":");
        const char *controllers = strsep(&group, ":");
        if (!group) continue;
        group[strcspn(group, "\n")] = '\0';
        if (!*controllers) restrict_to_mounts(machine, mounts_path, NULL, group);
        if (lists(controllers, "memory")) restrict_to_mounts(machine, mounts_path, "memory", group);
        if (lists(controllers, "cpu")) restrict_to_mounts(machine, mounts_path, "cpu", group);
    }
    free(line);
    fclose(groups);
}

#endif
