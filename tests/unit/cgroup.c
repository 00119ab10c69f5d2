/* Prints the limit that the file `groups` and the folder `mount` set. */
#include <stdio.h>

#include "lib/base/memory.h"

int main(void)
{
    printf("%.0f\n", cgroup_memory_limit("groups", "mount"));
    return 0;
}
