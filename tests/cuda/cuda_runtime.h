// A test-only stand-in for the CUDA runtime. With it g++ compiles unchanged .cu files,
//
//     g++ -std=c++17 -x c++ -Itests/cuda -c kernels/NAME.cu
//
// to be linked with every .cc file of this folder. The threads of a block run as fibers on the
// calling thread, one block at a time, both in shuffled order.
//
// It is as unforgiving as CUDA's documentation allows. Stream work waits until something
// synchronises with it. Fresh memory holds the byte 0x7b, which is huge in every numeric type.
// The host cannot touch device memory. Misuse that a GPU reports gets the same error code here;
// misuse that a GPU may hide prints "cuda stand-in: ..." and aborts. AddressSanitizer adds
// overruns of shared memory and reads just outside an allocation; ThreadSanitizer adds races
// within a block. Races between blocks and host pointers inside structs go unseen.
//
// The environment describes the machine:
//
//   CUDA_STAND_IN_DEVICES  Number of devices, 0 or more. Default 1.
//   CUDA_STAND_IN_MEMORY   Bytes on each device, with an optional K, M or G. Default 256M. A comma
//                          list gives each device its own; the last entry serves for the rest.
//   CUDA_STAND_IN_DRIVER   "none", "stub", "old" or "current", the default.
//   CUDA_STAND_IN_TOO_OLD  How many devices, from the first, can run no kernel. Default 0.
//   CUDA_STAND_IN_SEED     Seeds the order of threads, blocks and streams. Default 1.
//   CUDA_STAND_IN_FAIL     N makes the Nth fallible call of the process, from 1, fail without doing
//                          its work. A failed launch or cuda...Synchronize is sticky: the device
//                          drops its pending work and fails every later call.
//   CUDA_STAND_IN_START    Seconds that the first call takes, which exit() waits for. Default 0.
//   CUDA_STAND_IN_LOG      A file that gains a line for each fallible call, "cudaMalloc DEVICE" or
//                          "launch DEVICE KERNEL", so that line N of a run is its call N.
//
// Every call is fallible except cudaGetLastError, cudaGetErrorString and the two version queries.
#pragma once

#include <functional>
#include <initializer_list>
#include <stddef.h>
#include <type_traits>

#include "intrinsics.h"

enum cudaError_t {
    cudaSuccess = 0,
    cudaErrorInvalidValue = 1,
    cudaErrorMemoryAllocation = 2,
    cudaErrorInvalidConfiguration = 9,
    cudaErrorStubLibrary = 34,
    cudaErrorInsufficientDriver = 35,
    cudaErrorInvalidDeviceFunction = 98,
    cudaErrorNoDevice = 100,
    cudaErrorInvalidDevice = 101,
    cudaErrorNoKernelImageForDevice = 209,
    cudaErrorInvalidResourceHandle = 400,
    cudaErrorNotReady = 600,
    cudaErrorLaunchFailure = 719,
    cudaErrorUnknown = 999,
};

enum cudaMemcpyKind {
    cudaMemcpyHostToHost,
    cudaMemcpyHostToDevice,
    cudaMemcpyDeviceToHost,
    cudaMemcpyDeviceToDevice,
    cudaMemcpyDefault,
};

struct cudaDeviceProp {
    char name[256];
    size_t totalGlobalMem;
    int multiProcessorCount;
    int major;
    int minor;
};

struct cudaFuncAttributes {
    int maxThreadsPerBlock;
};

using cudaStream_t = struct CUstream_st *;
using cudaEvent_t = struct CUevent_st *;

#define CUDART_VERSION 13000

constexpr unsigned cudaHostAllocDefault = 0;
constexpr unsigned cudaHostAllocPortable = 1;
constexpr unsigned cudaStreamDefault = 0;
constexpr unsigned cudaStreamNonBlocking = 1;
constexpr unsigned cudaDeviceScheduleBlockingSync = 4;
constexpr unsigned cudaEventDefault = 0;
constexpr unsigned cudaEventBlockingSync = 1;
constexpr unsigned cudaEventDisableTiming = 2;

cudaError_t cudaGetLastError();
const char *cudaGetErrorString(cudaError_t error);

cudaError_t cudaDriverGetVersion(int *version);
cudaError_t cudaRuntimeGetVersion(int *version);
cudaError_t cudaGetDeviceCount(int *count);
cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int device);
cudaError_t cudaSetDevice(int device);
cudaError_t cudaSetDeviceFlags(unsigned flags);
cudaError_t cudaDeviceSynchronize();
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, void (*kernel)());

cudaError_t cudaMemGetInfo(size_t *available, size_t *total);
cudaError_t cudaMalloc(void **pointer, size_t size);
cudaError_t cudaFree(void *pointer);
cudaError_t cudaMallocHost(void **pointer, size_t size);
cudaError_t cudaHostAlloc(void **pointer, size_t size, unsigned flags);
cudaError_t cudaFreeHost(void *pointer);
cudaError_t cudaMemcpy(void *target, const void *source, size_t size, cudaMemcpyKind kind);
cudaError_t cudaMemcpyAsync(void *target, const void *source, size_t size, cudaMemcpyKind kind,
                            cudaStream_t stream = nullptr);
cudaError_t cudaMemsetAsync(void *target, int byte, size_t size, cudaStream_t stream = nullptr);

cudaError_t cudaStreamCreate(cudaStream_t *stream);
cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaStreamDestroy(cudaStream_t stream);

cudaError_t cudaEventCreate(cudaEvent_t *event);
cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags);
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream = nullptr);
cudaError_t cudaEventSynchronize(cudaEvent_t event);
cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end);
cudaError_t cudaEventDestroy(cudaEvent_t event);

template <typename T> cudaError_t cudaMalloc(T **pointer, size_t size)
{
    return cudaMalloc((void **)pointer, size);
}

template <typename T> cudaError_t cudaMallocHost(T **pointer, size_t size)
{
    return cudaMallocHost((void **)pointer, size);
}

template <typename T> cudaError_t cudaHostAlloc(T **pointer, size_t size, unsigned flags)
{
    return cudaHostAlloc((void **)pointer, size, flags);
}

// LAUNCH(kernel, grid, block, stream, arguments...) stands for
//     (kernel<<<grid, block, 0, stream>>>(arguments...), cudaGetLastError())
// and like it also returns an earlier error of this host thread that nobody collected.
#define LAUNCH(kernel, grid, block, ...) stand_in::launch(#kernel, kernel, grid, block, __VA_ARGS__)

namespace stand_in
{

struct kernel_launch {
    const char *name;
    unsigned block_count;
    unsigned thread_count;
    std::function<void()> run_thread;
};

// `pointers` has an entry for each argument of the kernel, null for those of other types.
cudaError_t submit(const kernel_launch &kernel, cudaStream_t stream,
                   std::initializer_list<const void *> pointers);

template <typename T> const void *pointer_in([[maybe_unused]] const T &argument)
{
    if constexpr (std::is_pointer_v<T>)
        return (const void *)argument;
    return nullptr;
}

template <typename... Parameters>
cudaError_t launch(const char *name, void (*kernel)(Parameters...), unsigned grid, unsigned block,
                   cudaStream_t stream, converted_to<Parameters>... arguments)
{
    static_assert((std::is_trivially_copyable_v<Parameters> && ...),
                  "a kernel's arguments are copied as bytes");
    return submit({name, grid, block, [=] { kernel(arguments...); }}, stream,
                  {pointer_in(arguments)...});
}

} // namespace stand_in
