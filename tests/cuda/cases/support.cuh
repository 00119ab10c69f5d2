// What the cases of faults.cu share.
#pragma once

#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <vector>

#ifndef LAUNCH
#define LAUNCH(kernel, grid, block, stream, ...) \
    (kernel<<<grid, block, 0, stream>>>(__VA_ARGS__), cudaGetLastError())
#endif

#define EXPECT(condition) expect(condition, #condition, __FILE__, __LINE__)
#define CHECK(call) check(call, #call)

constexpr unsigned all_lanes = 0xffffffff;

inline void expect(bool holds, const char *condition, const char *file, int line)
{
    if (holds)
        return;
    fprintf(stderr, "wrong result: %s:%d: %s\n", file, line, condition);
    exit(1);
}

inline void check(cudaError_t error, const char *call)
{
    if (error == cudaSuccess)
        return;
    fprintf(stderr, "%s: %s\n", call, cudaGetErrorString(error));
    exit(1);
}

template <typename T> T *device_array(size_t count)
{
    T *array = nullptr;
    CHECK(cudaMalloc(&array, count * sizeof(T)));
    return array;
}

template <typename T> T *pinned_array(size_t count)
{
    T *array = nullptr;
    CHECK(cudaMallocHost(&array, count * sizeof(T)));
    return array;
}

template <typename T> T *upload(const std::vector<T> &values)
{
    T *array = device_array<T>(values.size());
    CHECK(cudaMemcpy(array, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
    return array;
}

template <typename T> std::vector<T> download(const T *array, size_t count)
{
    std::vector<T> values(count);
    CHECK(cudaMemcpy(values.data(), array, count * sizeof(T), cudaMemcpyDeviceToHost));
    return values;
}

inline cudaStream_t new_stream(unsigned flags = cudaStreamNonBlocking)
{
    cudaStream_t stream = nullptr;
    CHECK(cudaStreamCreateWithFlags(&stream, flags));
    return stream;
}

static __global__ void fill(int *values, int value)
{
    values[blockIdx.x * blockDim.x + threadIdx.x] = value;
}

static __global__ void increment(int *values)
{
    values[blockIdx.x * blockDim.x + threadIdx.x]++;
}
