// The stand-in's own test program: `faults CASE` runs one case, and tests/cuda-stand-in.bats says
// how each must end. A wrong result or a failed call exits with status 1.
#include <string.h>

#include "cases/host_bugs.cuh"
#include "cases/kernel_bugs.cuh"
#include "cases/kernels.cuh"
#include "cases/runtime.cuh"

struct test_case {
    const char *name;
    void (*run)();
};

#define CASE(name) (test_case{#name, name})

static const test_case cases[] = {
    CASE(barriers),
    CASE(shuffles),
    CASE(ballots),
    CASE(arithmetic),
    CASE(atomics),
    CASE(print_order),

    CASE(streams),
    CASE(default_stream),
    CASE(pageable_copies),
    CASE(events),
    CASE(several_devices),
    CASE(launch_limits),
    CASE(out_of_memory),
    CASE(print_machine),
    CASE(print_statuses),

    CASE(missing_syncthreads),
    CASE(missing_syncwarp),
    CASE(missing_atomic),
    CASE(global_overrun),
    CASE(guard_page_overrun),
    CASE(global_underrun),
    CASE(shared_overrun),
    CASE(uninitialised_global),
    CASE(uninitialised_shared),
    CASE(divergent_barrier),
    CASE(abandoned_barrier),
    CASE(divergent_shuffle),
    CASE(wrong_mask),

    CASE(host_pointer),
    CASE(freed_pointer),
    CASE(foreign_pointer),
    CASE(foreign_pointer_in_struct),
    CASE(host_reads_device),
    CASE(copy_overrun),
    CASE(copy_backwards),
    CASE(double_free),
    CASE(destroyed_stream),
    CASE(missing_stream_sync),
    CASE(event_recorded_early),
    CASE(pinned_source_reused),
    CASE(upload_overtaken),
};

int main(int argc, char **argv)
{
    for (const test_case &candidate : cases) {
        if (argc == 2 && strcmp(argv[1], candidate.name) == 0) {
            candidate.run();
            return 0;
        }
    }
    fputs("usage: faults CASE, which is one of:\n", stderr);
    for (const test_case &candidate : cases)
        fprintf(stderr, "  %s\n", candidate.name);
    return 2;
}
