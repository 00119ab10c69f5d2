/* The limits that containers and schedulers set through Linux's control groups. */
#ifndef ADIT_BASE_CGROUP_H
#define ADIT_BASE_CGROUP_H

/* Each is infinity if there is no such limit. */
struct cgroup_limits {
    double bytes; /* above which the process is throttled or killed */
    double cpus;  /* whose time it may use, which may be a fraction */
};

/* `membership` lists the groups as /proc/self/cgroup does; `mount` is the folder of their trees. */
struct cgroup_limits cgroup_limits_read(const char *membership, const char *mount);

/* Those of this process. */
struct cgroup_limits cgroup_limits(void);

#endif
