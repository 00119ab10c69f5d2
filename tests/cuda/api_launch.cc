// Checking and queueing a kernel's launch.
#include "api.h"

#include <limits.h>

#include "allocations.h"
#include "grid.h"
#include "misuse.h"
#include "settings.h"

namespace stand_in
{
namespace
{

constexpr unsigned grid_size_limit = INT_MAX;

bool within_limits(const kernel_launch &kernel)
{
    return kernel.block_count >= 1 && kernel.block_count <= grid_size_limit &&
           kernel.thread_count >= 1 && kernel.thread_count <= block_size_limit;
}

void check_argument(const char *kernel, int position, const void *pointer)
{
    if (!pointer)
        return;
    const allocation *memory = find_allocation(pointer);
    if (!memory || memory->owner == host_owner)
        die("%s: argument %d does not point to live device memory", kernel, position);
    if (memory->owner != current_device)
        die("%s: argument %d points to device %d, but the launch is on device %d", kernel, position,
            memory->owner, current_device);
}

} // namespace

cudaError_t submit(const kernel_launch &kernel, cudaStream_t stream,
                   std::initializer_list<const void *> pointers)
{
    perform({"launch", call_kind::execution, current_device, kernel.name}, [&] {
        if (current_device < settings().too_old)
            return cudaErrorNoKernelImageForDevice;
        if (!within_limits(kernel))
            return cudaErrorInvalidConfiguration;
        if (device_of(stream) != current_device)
            return cudaErrorInvalidResourceHandle;
        int position = 0;
        for (const void *pointer : pointers)
            check_argument(kernel.name, ++position, pointer);
        enqueue(resolve(stream), [kernel, device = current_device] {
            run_grid(kernel);
            check_margins(device, kernel.name);
        });
        return cudaSuccess;
    });
    return cudaGetLastError();
}

} // namespace stand_in

using namespace stand_in;

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, void (*)())
{
    return perform({__func__, call_kind::query, current_device}, [&] {
        attributes->maxThreadsPerBlock = block_size_limit;
        return current_device < settings().too_old ? cudaErrorNoKernelImageForDevice : cudaSuccess;
    });
}
