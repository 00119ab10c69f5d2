/* GPUs, as kernels see them: a job is cut into chunks, and each chunk is given a lane. */
#ifndef ADIT_KERNELS_DEVICE_CUH
#define ADIT_KERNELS_DEVICE_CUH

#include <cuda_runtime.h>

extern "C" {
#include "kernels/device.h"
#include "lib/base/error.h"
}

/* The stand-in in tests/cuda has its own. */
#ifndef LAUNCH
#define LAUNCH(kernel, grid, block, stream, ...) \
    (kernel<<<(grid), (block), 0, (stream)>>>(__VA_ARGS__), cudaGetLastError())
#endif

constexpr unsigned WARP = 32;
constexpr unsigned WHOLE_WARP = 0xffffffff;
constexpr unsigned BLOCK = 256;

/* Arrays in a lane start on a multiple of this. */
constexpr size_t LANE_ALIGNMENT = 256;
constexpr size_t MAX_LANE_ARRAYS = 16;

/*
 * A stream with device memory, and pinned host memory that mirrors it. Each device has several, so
 * that one's transfers overlap the others' kernels. The first error sticks, and stops all further
 * calls.
 */
struct lane {
    int device;
    void *const *residents;
    cudaStream_t stream;
    cudaEvent_t started, stopped; /* around the kernels */
    cudaEvent_t *latest;          /* the last that any lane of the card stopped */
    char *memory;
    char *pinned;
    void *scratch;
    size_t capacity;
    size_t used;
    cudaError_t status;
    struct ticket *ticket; /* of the chunk in hand, if there is one */
    bool launched;
    struct {
        void *to;
        size_t offset;
        size_t bytes;
    } results[MAX_LANE_ARRAYS];
    size_t result_count;
};

void *lane_take_bytes(lane *lane, size_t bytes);
void *lane_send_bytes(lane *lane, const void *data, size_t bytes);
void *lane_expect_bytes(lane *lane, void *to, size_t bytes);

/*
 * Each gives an array on the device: for scratch; filled from the host; or copied
 * back at the end.
 */
template <typename T> T *lane_take(lane *lane, size_t count)
{
    return static_cast<T *>(lane_take_bytes(lane, count * sizeof(T)));
}

template <typename T> T *lane_send(lane *lane, const T *data, size_t count)
{
    return static_cast<T *>(lane_send_bytes(lane, data, count * sizeof(T)));
}

/* Pinned room in which to write the array that is sent next, which spares it a copy. */
template <typename T> T *lane_draft(lane *lane)
{
    return reinterpret_cast<T *>(lane->pinned + lane->used);
}

template <typename T> T *lane_expect(lane *lane, T *to, size_t count)
{
    return static_cast<T *>(lane_expect_bytes(lane, to, count * sizeof(T)));
}

template <typename T> T *lane_resident(const lane *lane, size_t number)
{
    return static_cast<T *>(lane->residents[number]);
}

/*
 * In the stream's order. Either array may be the host's; if `to` is,
 * a failure may leave it torn.
 */
template <typename T> void lane_copy(lane *lane, T *to, const T *from, size_t count)
{
    if (lane->status == cudaSuccess)
        lane->status =
            cudaMemcpyAsync(to, from, count * sizeof(T), cudaMemcpyDefault, lane->stream);
}

template <typename T> void lane_clear(lane *lane, T *array, size_t count)
{
    if (lane->status == cudaSuccess)
        lane->status = cudaMemsetAsync(array, 0, count * sizeof(T), lane->stream);
}

/* Whether kernels may be launched. Call it after the last lane_send. */
bool lane_ready(lane *lane);

/* Launches enough blocks for `threads` threads. */
#define LANE_LAUNCH(lane, kernel, threads, ...) \
    LANE_LAUNCH_BY(lane, kernel, threads, BLOCK, __VA_ARGS__)

#define LANE_LAUNCH_BY(lane, kernel, threads, block, ...)                                      \
    (lane_ready(lane)                                                                          \
         ? (void)((lane)->status = LAUNCH(kernel, unsigned(((threads) + (block)-1) / (block)), \
                                          block, (lane)->stream, __VA_ARGS__))                 \
         : (void)0)

/* `count` independent items, any run of which is a chunk. */
struct gpu_task {
    const void *job;
    size_t count;
    size_t (*bytes)(const void *job, size_t first, size_t count); /* in the chunk's arrays */
    void (*submit)(const void *job, size_t first, size_t count, lane *lane);
};

/* Gives the task to the next lane, or in chunks to several if it is too large for one. The job's
 * input is copied by the time this returns; its results arrive by devices_collect. */
bool devices_submit(devices *devices, const gpu_task &task, ticket *ticket);

#endif
