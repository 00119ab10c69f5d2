#include "kernels/device_policy.h"

#include "lib/base/error.h"

enum gpu_wish gpu_wish(const struct device_request *request, bool asked, bool worthwhile)
{
    if (request->choice != DEVICE_AUTO)
        return request->choice == DEVICE_GPU ? GPU_DEMANDED : GPU_UNWANTED;
    return asked || request->count ? GPU_ASKED : worthwhile ? GPU_WORTHWHILE : GPU_UNWANTED;
}

bool gpu_do_without(enum gpu_wish wish)
{
    if (wish == GPU_DEMANDED)
        return fail_at("--device gpu");
    notify(wish == GPU_ASKED ? NOTICE_WARNING : NOTICE_DETAIL, "staying on the CPU: %s",
           error_latest()->message);
    return true;
}

bool gpu_give_up(const struct device_request *request, struct devices **devices)
{
    devices_close(*devices);
    *devices = NULL;
    if (request->choice == DEVICE_GPU)
        return fail_at("--device gpu");
    warn("going on with the CPU: %s", error_latest()->message);
    return true;
}
