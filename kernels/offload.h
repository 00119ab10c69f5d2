/* Applies --device to the items of a pipeline: each goes to the GPUs, or is left for the CPU. */
#ifndef ADIT_KERNELS_OFFLOAD_H
#define ADIT_KERNELS_OFFLOAD_H

#include <pthread.h>

#include "kernels/device.h"
#include "lib/base/pipeline.h"

/* Start with a zeroed one and the first five members. */
struct offload {
    const struct device_request *request;
    struct residents residents;
    void *context;

    /*
     * About the seconds that the GPUs would save one core on this item. The size of a stream is
     * unknown, so `auto` turns to them once the items so far would have paid for starting them, or
     * at once if --gpus named any. So that reruns are identical, it must depend on the input alone.
     */
    double (*weigh)(void *context, size_t slot);
    bool (*submit)(void *context, size_t slot, struct devices *devices, struct ticket *ticket);

    struct devices *devices;
    struct ticket *tickets; /* for each slot */
    _Atomic size_t lag;
    double seconds;
    bool given_up;
    pthread_mutex_t lock;
};

/* Under `gpu`, opens the devices, so that a job fails before it starts if it cannot have them. */
bool offload_begin(struct offload *offload);

/*
 * Adds a step that submits items,
 * and one that collects them while later ones keep the GPUs busy.
 */
void offload_add_steps(struct offload *offload, struct pipeline *pipeline);

/* For a later step: whether the item's results are in. If not, the CPU must do it. */
static inline bool offload_did(const struct offload *offload, size_t slot)
{
    return offload->tickets[slot].submitted && !offload->tickets[slot].pending;
}

void offload_end(struct offload *offload);

#endif
