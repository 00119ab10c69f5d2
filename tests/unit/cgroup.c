/* Prints the limits on bytes and CPUs that the file `groups` and the folder `mount` set. */
#include <stdio.h>

#include "lib/base/cgroup.h"

int main(void)
{
    struct cgroup_limits limits = cgroup_limits_read("groups", "mount");

    printf("%.0f %g\n", limits.bytes, limits.cpus);
    return 0;
}
