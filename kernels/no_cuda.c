/* Takes the place of the .cu files in a build without nvcc. */
#include "kernels/centroids.h"
#include "kernels/msr.h"
#include "kernels/swarm.h"
#include "lib/base/error.h"

static bool fail_unsupported(void)
{
    return fail("this adit was built without GPU support; build it where nvcc is on the PATH");
}

struct devices *devices_open(const struct device_request *request,
                             const struct residents *residents)
{
    (void)request;
    (void)residents;
    fail_unsupported();
    return NULL;
}

void devices_close(struct devices *devices)
{
    (void)devices;
}

size_t devices_queues(const struct devices *devices)
{
    (void)devices;
    return 0;
}

bool devices_collect(struct devices *devices, const struct fence *fence)
{
    (void)devices;
    (void)fence;
    return fail_unsupported();
}

bool msr_score_gpu(struct devices *devices, const struct msr_job *job, struct fence *fence)
{
    (void)devices;
    (void)job;
    (void)fence;
    return fail_unsupported();
}

bool cover_count_gpu(struct devices *devices, const struct count_job *job, struct fence *fence)
{
    (void)devices;
    (void)job;
    (void)fence;
    return fail_unsupported();
}

struct devices *swarm_open_gpu(const struct swarm *host, const struct device_request *request,
                               unsigned steps)
{
    (void)host;
    (void)steps;
    return devices_open(request, NULL);
}

bool swarm_step_gpu(struct devices *devices, struct swarm *host, unsigned steps)
{
    (void)devices;
    (void)host;
    (void)steps;
    return fail_unsupported();
}

bool products_gpu(struct devices *devices, const struct products_job *job, struct fence *fence)
{
    (void)devices;
    (void)job;
    (void)fence;
    return fail_unsupported();
}
