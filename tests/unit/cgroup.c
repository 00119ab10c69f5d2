/* Prints the limit that the file `groups` and the folder `mount` set. */
#include "lib/base/cgroup.h"

#include <stdio.h>

int main(void)
{
    printf("%.0f\n", cgroup_memory_limit("groups", "mount"));
    return 0;
}
