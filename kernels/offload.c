#include "kernels/offload.h"

#include <math.h>

#include "lib/base/error.h"
#include "lib/base/memory.h"

/* One core's seconds. A job that ends before it has taken so long never starts a GPU unasked. */
#define LEAST_TO_FORECAST 0.1

enum gpu_need gpu_need(const struct device_request *request, bool asked, bool worthwhile)
{
    if (request->choice != DEVICE_AUTO)
        return request->choice == DEVICE_GPU ? GPU_REQUIRED : GPU_UNNEEDED;
    return asked || request->count ? GPU_REQUESTED : worthwhile ? GPU_WORTHWHILE : GPU_UNNEEDED;
}

bool gpu_fall_back(enum gpu_need need)
{
    if (need == GPU_REQUIRED)
        return fail_at("--device gpu");
    notify(need == GPU_REQUESTED ? NOTICE_WARNING : NOTICE_DETAIL, "staying on the CPU: %s",
           error_latest()->message);
    return true;
}

bool gpu_close_and_fall_back(const struct device_request *request, struct devices **devices)
{
    devices_close(*devices);
    *devices = NULL;
    if (request->choice == DEVICE_GPU)
        return fail_at("--device gpu");
    warn("going on with the CPU: %s", error_latest()->message);
    return true;
}

static bool open_devices(struct offload *offload)
{
    offload->devices = devices_open(offload->request, &offload->residents);
    offload->given_up = !offload->devices;
    if (offload->devices)
        offload->lag = MIN(devices_queues(offload->devices), pipeline_slots()) - 1;
    return offload->devices;
}

bool offload_begin(struct offload *offload)
{
    ALLOCATE(offload->fences, pipeline_slots());
    pthread_mutex_init(&offload->lock, NULL);
    offload->given_up = offload->request->choice == DEVICE_CPU;
    return offload->request->choice != DEVICE_GPU || open_devices(offload) ||
           gpu_fall_back(GPU_REQUIRED);
}

static bool will_pay(struct offload *offload, size_t slot)
{
    offload->share = fmax(offload->share, offload->share_done(offload->context, slot));
    return offload->share > 0 && offload->seconds >= LEAST_TO_FORECAST &&
           offload->seconds >= offload->share * WORTH_A_GPU;
}

static bool has_devices_for(struct offload *offload, size_t slot)
{
    if (offload->devices || offload->given_up)
        return offload->devices;
    offload->seconds += offload->estimate_saving(offload->context, slot);
    enum gpu_need need = gpu_need(offload->request, false, offload->seconds >= WORTH_A_GPU);
    if (need && !open_devices(offload))
        gpu_fall_back(need);
    if (!need && will_pay(offload, slot))
        devices_start(offload->request);
    return offload->devices;
}

/* Submitted items are then never collected, which leaves their items to the CPU. */
static bool recover(struct offload *offload)
{
    offload->given_up = true;
    offload->lag = 0;
    return gpu_close_and_fall_back(offload->request, &offload->devices);
}

static bool submit(void *context, size_t slot)
{
    struct offload *offload = context;
    struct fence *fence = &offload->fences[slot];

    pthread_mutex_lock(&offload->lock);
    *fence = (struct fence){0};
    bool ok = !has_devices_for(offload, slot) ||
              offload->submit(offload->context, slot, offload->devices, fence) || recover(offload);
    pthread_mutex_unlock(&offload->lock);
    return ok;
}

static bool collect(void *context, size_t slot)
{
    struct offload *offload = context;

    pthread_mutex_lock(&offload->lock);
    bool ok = !offload->devices || devices_collect(offload->devices, &offload->fences[slot]) ||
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
    free(offload->fences);
}
