#include "lib/base/cgroup.h"

#include <limits.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>

#include "lib/base/text.h"

/* The number that a word of the file gives, from word 0. No limit is "max", -1, or no file. */
static double read_limit(const char *folder, const char *name, int word)
{
    char path[2 * PATH_MAX];
    char line[64];
    double value = 0;

    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return INFINITY;
    for (char *at = fgets(line, sizeof line, file); at && word >= 0; word--)
        value = strtod(at, &at);
    fclose(file);
    return value > 0 ? value : INFINITY;
}

/*
 * A folder has the files of only one version of cgroups. Without a quota fmin gets NaN
 * or infinity.
 */
static void read_group(struct cgroup_limits *limits, const char *folder)
{
    static const char *const memory[] = {"memory.max", "memory.high", "memory.limit_in_bytes"};

    for (size_t i = 0; i < COUNT_OF(memory); i++)
        limits->bytes = fmin(limits->bytes, read_limit(folder, memory[i], 0));
    limits->cpus =
        fmin(limits->cpus, read_limit(folder, "cpu.max", 0) / read_limit(folder, "cpu.max", 1));
    limits->cpus = fmin(limits->cpus, read_limit(folder, "cpu.cfs_quota_us", 0) /
                                          read_limit(folder, "cpu.cfs_period_us", 0));
}

/* The groups above a group bind too. */
static void read_tree(struct cgroup_limits *limits, const char *mount, struct text controller,
                      struct text group)
{
    for (size_t length = 0; length <= group.length; length++) {
        char folder[PATH_MAX];
        if (length < group.length && group.at[length] != '/')
            continue;
        snprintf(folder, sizeof folder, "%s/%.*s%.*s", mount, TEXT_ARGS(controller), (int)length,
                 group.at);
        read_group(limits, folder);
    }
}

/* A line is "0::PATH", or in the first version "N:CONTROLLER,...:PATH", each with a tree. */
struct cgroup_limits cgroup_limits_read(const char *membership, const char *mount)
{
    struct cgroup_limits limits = {INFINITY, INFINITY};
    FILE *groups = fopen(membership, "re");

    if (!groups)
        return limits;
    for (char line[PATH_MAX]; fgets(line, sizeof line, groups);) {
        struct text group = {line, strcspn(line, "\n")};
        text_split(&group, ':');
        for (struct text rest = group.at ? text_split(&group, ':') : group; group.at && rest.at;) {
            struct text controller = text_split(&rest, ',');
            if (!controller.length || text_is(controller, "memory") || text_is(controller, "cpu"))
                read_tree(&limits, mount, controller, group);
        }
    }
    fclose(groups);
    return limits;
}

static struct cgroup_limits own;

static void read_own(void)
{
    own = cgroup_limits_read("/proc/self/cgroup", "/sys/fs/cgroup");
}

struct cgroup_limits cgroup_limits(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, read_own);
    return own;
}
