#include "kernels/device.h"
#include "lib/base/error.h"

/* CUDA is reported to take half a second to start, in which several cores would have been at work.
 */
#define WORTH_A_GPU 4.0

bool offload_begin(struct offload *offload)
{
    offload->given_up = offload->request->choice == DEVICE_CPU;
    if (offload->request->choice != DEVICE_GPU)
        return true;
    offload->devices = devices_open(offload->request, &offload->residents);
    return offload->devices || fail("--device gpu: %s", error_latest()->message);
}

struct devices *offload_next(struct offload *offload, double seconds)
{
    bool named = offload->request->count > 0;

    offload->seconds += seconds;
    if (offload->devices || offload->given_up || (!named && offload->seconds < WORTH_A_GPU))
        return offload->devices;
    offload->devices = devices_open(offload->request, &offload->residents);
    offload->given_up = !offload->devices;
    if (offload->given_up)
        notify(named ? URGENCY_WARNING : URGENCY_DETAIL, "staying on the CPU: %s",
               error_latest()->message);
    return offload->devices;
}

bool offload_recover(struct offload *offload)
{
    if (offload->request->choice == DEVICE_GPU)
        return fail("--device gpu: %s", error_latest()->message);
    warn("going on with the CPU: %s", error_latest()->message);
    offload_end(offload);
    return true;
}

void offload_end(struct offload *offload)
{
    devices_close(offload->devices);
    offload->devices = NULL;
    offload->given_up = true;
}
