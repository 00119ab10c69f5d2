// Correct host code, and the errors that the runtime returns to it.
#pragma once

#include <thread>

#include "support.cuh"

constexpr size_t warp_bytes = 32 * sizeof(int);

static void streams()
{
    int *values = device_array<int>(64);
    int *pinned = pinned_array<int>(64);
    cudaStream_t lanes[] = {new_stream(), new_stream(cudaStreamDefault)};
    for (size_t half = 0; half < 2; half++) {
        int *part = values + 32 * half;
        CHECK(cudaMemsetAsync(part, 0, warp_bytes, lanes[half]));
        CHECK(LAUNCH(increment, 1, 32, lanes[half], part));
        CHECK(cudaMemcpyAsync(pinned + 32 * half, part, warp_bytes, cudaMemcpyDeviceToHost,
                              lanes[half]));
    }
    CHECK(cudaStreamSynchronize(lanes[0]));
    EXPECT(pinned[0] == 1 && pinned[31] == 1);
    CHECK(cudaStreamDestroy(lanes[1]));
    CHECK(cudaDeviceSynchronize());
    EXPECT(pinned[32] == 1 && pinned[63] == 1);
    CHECK(cudaStreamDestroy(lanes[0]));
    CHECK(cudaFreeHost(pinned));
    CHECK(cudaFree(values));
}

static void default_stream()
{
    int *values = device_array<int>(32);
    cudaStream_t first = nullptr, second = nullptr;
    CHECK(cudaStreamCreate(&first));
    CHECK(cudaStreamCreate(&second));
    CHECK(LAUNCH(fill, 1, 32, first, values, 5));
    CHECK(LAUNCH(increment, 1, 32, nullptr, values));
    CHECK(LAUNCH(increment, 1, 32, second, values));
    CHECK(cudaStreamSynchronize(second));
    EXPECT(download(values, 32) == std::vector<int>(32, 7));
}

static void pageable_copies()
{
    int *values = device_array<int>(32);
    cudaStream_t stream = new_stream();
    std::vector<int> host(32, 5);
    CHECK(cudaMemcpyAsync(values, host.data(), warp_bytes, cudaMemcpyHostToDevice, stream));
    host.assign(32, 0);
    CHECK(LAUNCH(increment, 1, 32, stream, values));
    CHECK(cudaMemcpyAsync(host.data(), values, warp_bytes, cudaMemcpyDeviceToHost, stream));
    EXPECT(host == std::vector<int>(32, 6));
}

static void events()
{
    cudaEvent_t start = nullptr, end = nullptr, untimed = nullptr;
    CHECK(cudaEventCreate(&start));
    CHECK(cudaEventCreate(&end));
    CHECK(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
    int *values = device_array<int>(32);
    int *pinned = pinned_array<int>(32);
    cudaStream_t stream = new_stream();

    CHECK(cudaEventRecord(start, stream));
    CHECK(LAUNCH(fill, 1, 32, stream, values, 5));
    CHECK(cudaMemcpyAsync(pinned, values, warp_bytes, cudaMemcpyDeviceToHost, stream));
    CHECK(cudaEventRecord(untimed, stream));
    CHECK(cudaEventRecord(end, stream));
    CHECK(cudaEventSynchronize(untimed));
    EXPECT(pinned[31] == 5);

    float milliseconds = -1;
    CHECK(cudaEventSynchronize(end));
    CHECK(cudaEventElapsedTime(&milliseconds, start, end));
    EXPECT(milliseconds >= 0);
    EXPECT(cudaEventElapsedTime(&milliseconds, start, untimed) == cudaErrorInvalidResourceHandle);
    for (cudaEvent_t event : {start, end, untimed})
        CHECK(cudaEventDestroy(event));
}

// Needs two devices. Host threads take turns, and each starts on device 0.
static void several_devices()
{
    int *values[2];
    for (int device : {0, 1}) {
        CHECK(cudaSetDevice(device));
        values[device] = device_array<int>(32);
        CHECK(LAUNCH(fill, 1, 32, nullptr, values[device], device));
    }
    std::thread([&] {
        CHECK(LAUNCH(increment, 1, 32, nullptr, values[0]));
        EXPECT(download(values[0], 32) == std::vector<int>(32, 1));
    }).join();
    CHECK(LAUNCH(increment, 1, 32, nullptr, values[1]));
    EXPECT(download(values[1], 32) == std::vector<int>(32, 2));
}

// Needs two devices.
static void launch_limits()
{
    int *values = device_array<int>(2048);
    EXPECT(LAUNCH(increment, 0, 32, nullptr, values) != cudaSuccess);
    EXPECT(LAUNCH(increment, 1, 0, nullptr, values) != cudaSuccess);
    EXPECT(LAUNCH(increment, 1, 1025, nullptr, values) != cudaSuccess);
    EXPECT(LAUNCH(increment, 1u << 31, 1, nullptr, values) != cudaSuccess);
    CHECK(cudaSetDevice(1));
    cudaStream_t foreign = new_stream();
    CHECK(cudaSetDevice(0));
    EXPECT(LAUNCH(increment, 1, 32, foreign, values) == cudaErrorInvalidResourceHandle);
    CHECK(LAUNCH(increment, 1, 32, nullptr, values));
    CHECK(cudaDeviceSynchronize());
}

static void out_of_memory()
{
    size_t before = 0, after = 0, total = 0;
    CHECK(cudaMemGetInfo(&before, &total));
    char *half = device_array<char>(before / 2 + 1);
    CHECK(cudaMemGetInfo(&after, &total));
    EXPECT(after < before / 2);

    char *refused = nullptr;
    EXPECT(cudaMalloc(&refused, before / 2 + 1) == cudaErrorMemoryAllocation);
    EXPECT(cudaGetLastError() == cudaErrorMemoryAllocation);
    EXPECT(cudaGetLastError() == cudaSuccess);
    CHECK(cudaFree(half));
    CHECK(cudaFree(device_array<char>(before / 2 + 1)));
}

static void print_machine()
{
    int driver = -1, runtime = -1, count = -1;
    CHECK(cudaDriverGetVersion(&driver));
    CHECK(cudaRuntimeGetVersion(&runtime));
    cudaError_t error = cudaGetDeviceCount(&count);
    const char *age = driver < runtime ? "old" : "current";
    printf("driver %s, error %d, count %d\n", driver == 0 ? "none" : age, error, count);
    for (int device = 0; device < count; device++) {
        cudaDeviceProp properties;
        CHECK(cudaGetDeviceProperties(&properties, device));
        printf("%zu\n", properties.totalGlobalMem);
    }
}

// Needs two devices. Carries on after errors, and prints the status of calls 4 to 10 and whether
// the result arrived.
static void print_statuses()
{
    int *values = device_array<int>(32);
    int *pinned = pinned_array<int>(32);
    CHECK(cudaMemsetAsync(values, 0, warp_bytes));

    void *spare = nullptr;
    printf("%d ", LAUNCH(fill, 1, 32, nullptr, values, 5));
    printf("%d ", cudaMemcpyAsync(pinned, values, warp_bytes, cudaMemcpyDeviceToHost));
    printf("%d ", cudaMalloc(&spare, 1));
    printf("%d ", cudaStreamSynchronize(nullptr));
    printf("%d ", cudaFree(values));
    printf("%d ", cudaSetDevice(1));
    printf("%d ", cudaDeviceSynchronize());
    puts(pinned[0] == 5 ? "arrived" : "lost");
}
