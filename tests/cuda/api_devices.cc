// Finding and choosing devices.
#include "api.h"

#include <stdio.h>

#include "settings.h"

using namespace stand_in;

__thread int stand_in::current_device;

int stand_in::device_count()
{
    return int(settings().device_memory.size());
}

static bool exists(int device)
{
    return device >= 0 && device < device_count();
}

cudaError_t cudaDriverGetVersion(int *version)
{
    constexpr int old_version = 11040;
    if (settings().driver == driver_state::none || settings().driver == driver_state::stub)
        *version = 0;
    else
        *version = settings().driver == driver_state::old ? old_version : CUDART_VERSION;
    return cudaSuccess;
}

cudaError_t cudaRuntimeGetVersion(int *version)
{
    *version = CUDART_VERSION;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int *count)
{
    cudaError_t error = perform({__func__, call_kind::query, current_device}, [&] {
        *count = device_count();
        return cudaSuccess;
    });
    if (error == cudaErrorNoDevice)
        *count = 0;
    return error;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int device)
{
    return perform({__func__, call_kind::query, device}, [&] {
        if (!exists(device))
            return cudaErrorInvalidDevice;
        snprintf(properties->name, sizeof properties->name, "CUDA stand-in %d", device);
        properties->totalGlobalMem = settings().device_memory[size_t(device)];
        properties->multiProcessorCount = 2; // few, so that grid-stride loops go round
        properties->major = device < settings().too_old ? 6 : 8;
        properties->minor = 0;
        return cudaSuccess;
    });
}

cudaError_t cudaSetDevice(int device)
{
    return perform({__func__, call_kind::query, device}, [&] {
        if (!exists(device))
            return cudaErrorInvalidDevice;
        current_device = device;
        return cudaSuccess;
    });
}

cudaError_t cudaSetDeviceFlags(unsigned flags)
{
    return perform({__func__, call_kind::query, current_device}, [&] {
        return flags & ~cudaDeviceScheduleBlockingSync ? cudaErrorInvalidValue : cudaSuccess;
    });
}

cudaError_t cudaDeviceSynchronize()
{
    return perform({__func__, call_kind::execution, current_device}, [] {
        finish_device(current_device);
        return cudaSuccess;
    });
}
