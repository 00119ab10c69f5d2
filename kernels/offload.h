/* What --device means: when work goes to the GPUs, and when the CPU may take it over. */
#ifndef ADIT_KERNELS_OFFLOAD_H
#define ADIT_KERNELS_OFFLOAD_H

#include <pthread.h>

#include "kernels/device.h"
#include "lib/base/pipeline.h"

/* What starting and ending CUDA adds to a process, as docs/benchmarks.md measures it. */
#define GPU_START_SECONDS 0.4

/* In one core's seconds. The real number of threads must not count, as it would change scores. */
#define TYPICAL_CORES 10
#define WORTH_A_GPU (TYPICAL_CORES * GPU_START_SECONDS)

enum gpu_need { GPU_UNNEEDED, GPU_WORTHWHILE, GPU_REQUESTED, GPU_REQUIRED };

/* `asked` says that an option of the tool's own calls for a GPU, as --gpus does. */
enum gpu_need gpu_need(const struct device_request *request, bool asked, bool worthwhile);

/* After devices failed to open, or failed at work: says whether the CPU may take over. */
bool gpu_fall_back(enum gpu_need need);
bool gpu_close_and_fall_back(const struct device_request *request, struct devices **devices);

/*
 * Gives each item of a pipeline to the GPUs, or leaves it for the CPU. Start with a zeroed one and
 * the first six members.
 */
struct offload {
    const struct device_request *request;
    struct residents residents;
    void *context;

    /*
     * About the seconds that the GPUs would save one core on this item. The size of a stream is
     * unknown, so `auto` turns to them once the items so far would have paid for starting them, or
     * at once if --gpus named any. So that reruns are identical, it must depend on the input alone.
     */
    double (*estimate_saving)(void *context, size_t slot);
    bool (*submit)(void *context, size_t slot, struct devices *devices, struct fence *fence);

    /*
     * About the share of the whole job that ends with this item, or 0 if that is unknown. If the
     * job will pay for the GPUs at this rate, they start in the background. That changes no result.
     */
    double (*share_done)(void *context, size_t slot);

    struct devices *devices;
    struct fence *fences; /* for each slot */
    _Atomic size_t lag;
    double seconds, share;
    bool given_up;
    pthread_mutex_t lock;
};

/* Under `gpu`, opens the devices, so that a job fails before it starts if it cannot have them. */
bool offload_begin(struct offload *offload);

/* Adds a step that submits items, and one that collects them while the GPUs work on later ones. */
void offload_add_steps(struct offload *offload, struct pipeline *pipeline);

/* For a later step: whether the item's results are in. If not, the CPU must do it. */
static inline bool offload_is_done(const struct offload *offload, size_t slot)
{
    return offload->fences[slot].submitted && !offload->fences[slot].pending;
}

void offload_end(struct offload *offload);

#endif
