/* Starts a tool's GPUs while it reads, or waits for the tool before it. */
#ifndef ADIT_CLI_GPUS_H
#define ADIT_CLI_GPUS_H

#include <unistd.h>

#include "kernels/offload.h"
#include "lib/cli/cli.h"

/* Only if the options ask for them, since nothing else is known of the job yet. */
static inline void cli_start_gpus(void)
{
    if (gpu_need(&cli.device, false, false))
        devices_start(&cli.device);
}

/* For main's result, once the output is whole. CUDA's exit handlers would wait for its start. */
static inline int cli_leave_gpus(int status)
{
    if (devices_are_starting())
        _exit(status);
    return status;
}

#endif
