#include "lib/base/cgroup.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Without a limit the file is absent, or says "max". */
static double read_limit(const char *path)
{
    FILE *file = fopen(path, "re");
    char line[32];

    if (!file)
        return INFINITY;
    double bytes = fgets(line, sizeof line, file) ? strtod(line, NULL) : 0;
    fclose(file);
    return bytes > 0 ? bytes : INFINITY;
}

/* The line is "0::PATH", or in the first version "N:memory:PATH". The groups above it bind too. */
static double limit_of_group(const char *line, const char *mount)
{
    const char *first_version = strstr(line, ":memory:");
    const char *group = strchr(line, '/');
    double least = INFINITY;

    if (!group || (!first_version && strncmp(line, "0::", 3) != 0))
        return least;
    for (int length = (int)strcspn(group, "\n"); length >= 0; length--) {
        char path[PATH_MAX];
        if (!strchr("/\n", group[length]))
            continue;
        snprintf(path, sizeof path,
                 first_version ? "%s/memory%.*s/memory.limit_in_bytes" : "%s%.*s/memory.max", mount,
                 length, group);
        least = fmin(least, read_limit(path));
    }
    return least;
}

double cgroup_memory_limit(const char *membership, const char *mount)
{
    FILE *groups = fopen(membership, "re");
    double least = INFINITY;

    if (!groups)
        return least;
    for (char line[PATH_MAX]; fgets(line, sizeof line, groups);)
        least = fmin(least, limit_of_group(line, mount));
    fclose(groups);
    return least;
}
