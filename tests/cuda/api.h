// What the runtime's entry points have in common.
#pragma once

#include <functional>

#include "cuda_runtime.h"
#include "work_queue.h"

namespace stand_in
{

enum class call_kind {
    query,      // still answers after a sticky failure
    ordinary,   // an injected failure gives cudaErrorUnknown,
    allocation, // cudaErrorMemoryAllocation,
    execution,  // or cudaErrorLaunchFailure, which is sticky
};

struct api_call {
    const char *name;
    call_kind kind;
    int device;
    const char *kernel = nullptr;
};

// Logs and counts a fallible call, and runs `body` unless the call has to fail. Keeps any error
// for cudaGetLastError. One body runs at a time, so the state behind the API needs no other lock.
cudaError_t perform(const api_call &call, const std::function<cudaError_t()> &body);

extern __thread int current_device; /* thread_local trips a false alarm in the UBSan of GCC 12 */

int device_count();

// The device of a stream. Null is the default stream of the current device.
int device_of(cudaStream_t stream);

// The stream behind a handle. Dies if it was destroyed.
CUstream_st &resolve(cudaStream_t stream);

} // namespace stand_in
