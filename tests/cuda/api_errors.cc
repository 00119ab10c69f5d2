// Where errors come from, and how they are reported.
#include "api.h"

#include <map>
#include <mutex>
#include <unistd.h>
#include <utility>

#include "misuse.h"
#include "settings.h"

namespace stand_in
{
namespace
{

std::mutex api_mutex;
thread_local cudaError_t last_error;

cudaError_t &sticky_error(int device)
{
    static auto &errors = *new std::map<int, cudaError_t>;
    return errors[device];
}

void log_call(const api_call &call)
{
    int log = settings().log;
    if (log >= 0 && dprintf(log, "%s %d%s%s\n", call.name, call.device, call.kernel ? " " : "",
                            call.kernel ? call.kernel : "") < 0)
        die("CUDA_STAND_IN_LOG: cannot write");
}

cudaError_t inject_failure(const api_call &call)
{
    switch (call.kind) {
    case call_kind::allocation:
        return cudaErrorMemoryAllocation;
    case call_kind::execution:
        discard_work(call.device);
        return sticky_error(call.device) = cudaErrorLaunchFailure;
    default:
        return cudaErrorUnknown;
    }
}

// The runtime's handler at exit is taken to wait for a call that is under way.
void start_slowly()
{
    atexit([] { std::lock_guard lock(api_mutex); });
    sleep(unsigned(settings().start_seconds));
}

cudaError_t admit(const api_call &call)
{
    static uint64_t call_count;
    if (!call_count++ && settings().start_seconds)
        start_slowly();
    if (settings().driver == driver_state::stub)
        return cudaErrorStubLibrary;
    if (settings().driver != driver_state::current)
        return cudaErrorInsufficientDriver;
    if (device_count() == 0)
        return cudaErrorNoDevice;
    if (call_count == settings().failing_call)
        return inject_failure(call);
    return call.kind == call_kind::query ? cudaSuccess : sticky_error(call.device);
}

} // namespace

cudaError_t perform(const api_call &call, const std::function<cudaError_t()> &body)
{
    std::lock_guard lock(api_mutex);
    log_call(call);
    cudaError_t error = admit(call);
    if (error == cudaSuccess)
        error = body();
    if (error != cudaSuccess && error != cudaErrorNotReady)
        last_error = error;
    return error;
}

} // namespace stand_in

using namespace stand_in;

cudaError_t cudaGetLastError()
{
    std::lock_guard lock(api_mutex);
    cudaError_t error = std::exchange(last_error, cudaSuccess);
    return error != cudaSuccess ? error : sticky_error(current_device);
}

const char *cudaGetErrorString(cudaError_t error)
{
    switch (error) {
    case cudaSuccess:
        return "no error";
    case cudaErrorInvalidValue:
        return "invalid argument";
    case cudaErrorMemoryAllocation:
        return "out of memory";
    case cudaErrorInvalidConfiguration:
        return "invalid configuration argument";
    case cudaErrorInsufficientDriver:
        return "CUDA driver version is insufficient for CUDA runtime version";
    case cudaErrorStubLibrary:
        return "CUDA driver is a stub library";
    case cudaErrorInvalidDeviceFunction:
        return "invalid device function";
    case cudaErrorNoKernelImageForDevice:
        return "no kernel image is available for execution on the device";
    case cudaErrorNoDevice:
        return "no CUDA-capable device is detected";
    case cudaErrorInvalidDevice:
        return "invalid device ordinal";
    case cudaErrorInvalidResourceHandle:
        return "invalid resource handle";
    case cudaErrorNotReady:
        return "device not ready";
    case cudaErrorLaunchFailure:
        return "unspecified launch failure";
    case cudaErrorUnknown:
        return "unknown error";
    }
    return "unrecognized error code";
}
