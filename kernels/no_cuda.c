/* Takes the place of the .cu files in a build without nvcc. */
#include "kernels/centroids.h"
#include "kernels/line_sums.h"
#include "kernels/modules.h"
#include "kernels/msr.h"
#include "kernels/product.h"
#include "kernels/swarm.h"
#include "lib/base/error.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

static bool fail_unsupported(void)
{
    return fail("this adit was built without GPU support; build it where nvcc is on the PATH");
}

void devices_start(const struct device_request *request)
{
}

bool devices_are_starting(void)
{
    return false;
}

struct devices *devices_open(const struct device_request *request,
                             const struct residents *residents)
{
    fail_unsupported();
    return NULL;
}

void devices_close(struct devices *devices)
{
}

size_t devices_queues(const struct devices *devices)
{
    return 0;
}

bool devices_hold_residents(const struct devices *devices)
{
    return false;
}

bool devices_collect(struct devices *devices, const struct fence *fence)
{
    return fail_unsupported();
}

bool msr_score_gpu(struct devices *devices, const struct msr_job *job, struct fence *fence)
{
    return fail_unsupported();
}

bool cover_count_gpu(struct devices *devices, const struct count_job *job, struct fence *fence)
{
    return fail_unsupported();
}

struct devices *swarm_open_gpu(const struct swarm *host, const struct device_request *request,
                               unsigned steps)
{
    return devices_open(request, NULL);
}

bool swarm_step_gpu(struct devices *devices, struct swarm *host, unsigned steps)
{
    return fail_unsupported();
}

bool products_gpu(struct devices *devices, const struct products_job *job, struct fence *fence)
{
    return fail_unsupported();
}

bool product_gpu(struct devices *devices, const void *job, struct fence *fence)
{
    return fail_unsupported();
}

bool sets_sum_gpu(struct devices *devices, const void *job, struct fence *fence)
{
    return fail_unsupported();
}

bool partners_find_gpu(struct devices *devices, const void *job, struct fence *fence)
{
    return fail_unsupported();
}

// NOLINTEND(misc-unused-parameters)
