/* GPUs, as kernels see them: a job is cut into chunks, and each chunk is given a queue. */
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

/* Arrays in a queue start on a multiple of this. */
constexpr size_t QUEUE_ALIGNMENT = 256;
constexpr size_t MAX_QUEUE_ARRAYS = 16;

/*
 * A stream with device memory, and pinned host memory that mirrors it. Each device has several, so
 * that one's transfers overlap the others' kernels. The first error is kept, and stops all further
 * calls.
 */
struct queue {
    int device;
    void *const *residents;
    cudaStream_t stream;
    cudaEvent_t started, stopped; /* around the kernels */
    cudaEvent_t *latest;          /* the last that any queue of the card stopped */
    char *memory;
    char *pinned;
    void *scratch;
    size_t capacity;
    size_t used;
    cudaError_t status;
    struct fence *fence; /* of the current chunk, if there is one */
    bool launched;
    struct {
        void *to;
        size_t offset;
        size_t rows, bytes, stride; /* a row's bytes, and from its start to the next's in `to` */
    } results[MAX_QUEUE_ARRAYS];
    size_t result_count;
};

void *queue_allocate_bytes(queue *queue, size_t bytes);
void *queue_send_bytes(queue *queue, const void *data, size_t bytes);
void *queue_receive_bytes(queue *queue, void *to, size_t rows, size_t bytes, size_t stride);

/* Each gives an array on the device: for scratch, filled from the host, or to be copied back. */
template <typename T> T *queue_allocate(queue *queue, size_t count)
{
    return static_cast<T *>(queue_allocate_bytes(queue, count * sizeof(T)));
}

template <typename T> T *queue_send(queue *queue, const T *data, size_t count)
{
    return static_cast<T *>(queue_send_bytes(queue, data, count * sizeof(T)));
}

/* Pinned room in which to write the array that is sent next, which spares it a copy. */
template <typename T> T *queue_staging(queue *queue)
{
    return reinterpret_cast<T *>(queue->pinned + queue->used);
}

/* The rows adjoin on the device, and are `stride` apart on the host. */
template <typename T>
T *queue_receive_rows(queue *queue, T *to, size_t rows, size_t count, size_t stride)
{
    return static_cast<T *>(
        queue_receive_bytes(queue, to, rows, count * sizeof(T), stride * sizeof(T)));
}

template <typename T> T *queue_receive(queue *queue, T *to, size_t count)
{
    return queue_receive_rows(queue, to, 1, count, 0);
}

template <typename T> T *queue_resident(const queue *queue, size_t number)
{
    return static_cast<T *>(queue->residents[number]);
}

/* In the stream's order. Either array may be the host's; a failure may leave `to` half written. */
template <typename T> void queue_copy(queue *queue, T *to, const T *from, size_t count)
{
    if (queue->status == cudaSuccess)
        queue->status =
            cudaMemcpyAsync(to, from, count * sizeof(T), cudaMemcpyDefault, queue->stream);
}

template <typename T> void queue_clear(queue *queue, T *array, size_t count)
{
    if (queue->status == cudaSuccess)
        queue->status = cudaMemsetAsync(array, 0, count * sizeof(T), queue->stream);
}

/* Whether kernels may be launched. Call it after the last queue_send. */
bool queue_ready(queue *queue);

/* Launches enough blocks for `threads` threads. */
#define QUEUE_LAUNCH(queue, kernel, threads, ...) \
    QUEUE_LAUNCH_BY(queue, kernel, threads, BLOCK, __VA_ARGS__)

#define QUEUE_LAUNCH_BY(queue, kernel, threads, block, ...)                                     \
    (queue_ready(queue)                                                                         \
         ? (void)((queue)->status = LAUNCH(kernel, unsigned(((threads) + (block)-1) / (block)), \
                                           block, (queue)->stream, __VA_ARGS__))                \
         : (void)0)

/* `count` independent items, any run of which is a chunk. */
struct gpu_task {
    const void *job;
    size_t count;
    size_t (*bytes)(const void *job, size_t first, size_t count); /* in the chunk's arrays */
    void (*submit)(const void *job, size_t first, size_t count, queue *queue);
};

/* What the smallest queue holds. */
size_t devices_chunk_bytes(const devices *devices);

/*
 * Gives the task to the next queue, or in chunks to several if it is too large for one. The job's
 * input is copied by the time this returns; its results arrive by devices_collect.
 */
bool devices_submit(devices *devices, const gpu_task &task, fence *fence);

#endif
