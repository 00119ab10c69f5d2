// Host code with a planted bug each. A case that returns has got away with it.
#pragma once

#include "support.cuh"

static void host_pointer()
{
    int values[32];
    CHECK(LAUNCH(fill, 1, 32, nullptr, values, 1));
}

static void freed_pointer()
{
    int *values = device_array<int>(32);
    CHECK(cudaFree(values));
    device_array<int>(32);
    CHECK(LAUNCH(fill, 1, 32, nullptr, values, 1));
}

// Needs two devices.
static void foreign_pointer()
{
    int *values = device_array<int>(32);
    CHECK(cudaSetDevice(1));
    CHECK(LAUNCH(fill, 1, 32, nullptr, values, 1));
}

struct wrapped_pointer {
    int *value;
};

static __global__ void write_through(wrapped_pointer pointer)
{
    *pointer.value = 1;
}

// Needs two devices.
static void foreign_pointer_in_struct()
{
    wrapped_pointer pointer = {device_array<int>(1)};
    CHECK(cudaSetDevice(1));
    CHECK(LAUNCH(write_through, 1, 1, nullptr, pointer));
    CHECK(cudaDeviceSynchronize());
}

static void host_reads_device()
{
    int *values = upload<int>({1});
    CHECK(cudaDeviceSynchronize());
    EXPECT(values[0] == 1);
}

static void copy_overrun()
{
    download(device_array<int>(32) + 1, 32);
}

static void copy_backwards()
{
    int value = 1;
    CHECK(cudaMemcpy(device_array<int>(1), &value, sizeof value, cudaMemcpyDeviceToHost));
}

static void double_free()
{
    int *values = device_array<int>(32);
    CHECK(cudaFree(values));
    CHECK(cudaFree(values));
}

static void destroyed_stream()
{
    cudaStream_t stream = new_stream();
    CHECK(cudaStreamDestroy(stream));
    CHECK(cudaStreamSynchronize(stream));
}

static void missing_stream_sync()
{
    int *value = device_array<int>(1);
    int *pinned = pinned_array<int>(1);
    cudaStream_t stream = new_stream();
    CHECK(cudaMemsetAsync(value, 0, sizeof *value, stream));
    CHECK(cudaMemcpyAsync(pinned, value, sizeof *value, cudaMemcpyDeviceToHost, stream));
    CHECK(cudaStreamSynchronize(nullptr));
    EXPECT(*pinned == 0);
}

static void event_recorded_early()
{
    int *pinned = pinned_array<int>(1);
    int *value = upload<int>({1});
    cudaEvent_t event = nullptr;
    CHECK(cudaEventCreate(&event));
    CHECK(cudaEventRecord(event));
    CHECK(cudaMemcpyAsync(pinned, value, sizeof *value, cudaMemcpyDeviceToHost));
    CHECK(cudaEventSynchronize(event));
    EXPECT(*pinned == 1);
}

static void pinned_source_reused()
{
    int *value = device_array<int>(1);
    int *pinned = pinned_array<int>(1);
    *pinned = 1;
    CHECK(cudaMemcpyAsync(value, pinned, sizeof *value, cudaMemcpyHostToDevice));
    *pinned = 2;
    EXPECT(download(value, 1)[0] == 1);
}

// cudaMemcpy may return before pageable bytes land, and a non-blocking stream does not wait.
static void upload_overtaken()
{
    int *value = upload<int>({1});
    cudaStream_t stream = new_stream();
    CHECK(LAUNCH(increment, 1, 1, stream, value));
    CHECK(cudaStreamSynchronize(stream));
    EXPECT(download(value, 1)[0] == 2);
}
