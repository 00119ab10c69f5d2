/* The limit that a container or a scheduler has set on memory, through Linux's control groups. */
#ifndef ADIT_BASE_CGROUP_H
#define ADIT_BASE_CGROUP_H

/*
 * In bytes, or infinity. `membership` lists the process's groups as /proc/self/cgroup does, and
 * `mount` is the folder of their trees. It does not mind a lack of memory.
 */
double cgroup_memory_limit(const char *membership, const char *mount);

#endif
