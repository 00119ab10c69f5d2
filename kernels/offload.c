#include "kernels/offload.h"

#include "kernels/device_policy.h"
#include "lib/base/error.h"
#include "lib/base/memory.h"

/* In one core's seconds. The real number of threads must not count, as it would change scores. */
#define TYPICAL_CORES 10
#define WORTH_A_GPU (TYPICAL_CORES * GPU_START_SECONDS)

static bool open_devices(struct offload *offload)
{
    offload->devices = devices_open(offload->request, &offload->residents);
    offload->given_up = !offload->devices;
    if (offload->devices)
        offload->lag = MIN(devices_lanes(offload->devices), pipeline_slots()) - 1;
    return offload->devices;
}

bool offload_begin(struct offload *offload)
{
    ALLOCATE(offload->tickets, pipeline_slots());
    pthread_mutex_init(&offload->lock, NULL);
    offload->given_up = offload->request->choice == DEVICE_CPU;
    return offload->request->choice != DEVICE_GPU || open_devices(offload) ||
           gpu_do_without(GPU_DEMANDED);
}

static bool has_devices_for(struct offload *offload, size_t slot)
{
    if (offload->devices || offload->given_up)
        return offload->devices;
    offload->seconds += offload->weigh(offload->context, slot);
    enum gpu_wish wish = gpu_wish(offload->request, false, offload->seconds >= WORTH_A_GPU);
    if (wish && !open_devices(offload))
        gpu_do_without(wish);
    return offload->devices;
}

/* The tickets that are still out are never redeemed, which leaves their items to the CPU. */
static bool recover(struct offload *offload)
{
    offload->given_up = true;
    offload->lag = 0;
    return gpu_give_up(offload->request, &offload->devices);
}

static bool submit(void *context, size_t slot)
{
    struct offload *offload = context;
    struct ticket *ticket = &offload->tickets[slot];

    pthread_mutex_lock(&offload->lock);
    *ticket = (struct ticket){0};
    bool ok = !has_devices_for(offload, slot) ||
              offload->submit(offload->context, slot, offload->devices, ticket) || recover(offload);
    pthread_mutex_unlock(&offload->lock);
    return ok;
}

static bool collect(void *context, size_t slot)
{
    struct offload *offload = context;

    pthread_mutex_lock(&offload->lock);
    bool ok = !offload->devices || devices_collect(offload->devices, &offload->tickets[slot]) ||
              recover(offload);
    pthread_mutex_unlock(&offload->lock);
    return ok;
}

void offload_add_steps(struct offload *offload, struct pipeline *pipeline)
{
    pipeline_add_ordered(pipeline, "GPU", submit, offload);
    pipeline_add_trailing(pipeline, "GPU", collect, offload, &offload->lag);
}

void offload_end(struct offload *offload)
{
    devices_close(offload->devices);
    free(offload->tickets);
}
