/* Cuts tasks into chunks, and takes each chunk through a queue. */
#include <assert.h>
#include <string.h>

#include "kernels/cards.cuh"

bool queue_allocate_buffers(queue *queue, size_t capacity)
{
    queue->capacity = capacity;
    return succeeded(cudaMalloc(&queue->memory, capacity), queue->device, "allocate") &&
           succeeded(cudaHostAlloc(&queue->pinned, capacity, cudaHostAllocPortable), queue->device,
                     "pin host memory");
}

void queue_free_buffers(queue *queue)
{
    cudaFree(queue->memory);
    cudaFreeHost(queue->pinned);
    queue->memory = queue->pinned = nullptr;
}

size_t devices_chunk_bytes(const devices *devices)
{
    size_t least = SIZE_MAX;

    for (size_t i = 0; i < devices->queue_count; i++)
        least = min(least, devices->queues[i].capacity - QUEUE_PADDING);
    return least;
}

void *queue_allocate_bytes(queue *queue, size_t bytes)
{
    size_t offset = queue->used;

    queue->used += (bytes + QUEUE_ALIGNMENT - 1) / QUEUE_ALIGNMENT * QUEUE_ALIGNMENT;
    assert(offset + bytes <= queue->capacity);
    return queue->memory + offset;
}

void *queue_send_bytes(queue *queue, const void *data, size_t bytes)
{
    char *staged = queue->pinned + queue->used;
    void *array = queue_allocate_bytes(queue, bytes);

    if (queue->status == cudaSuccess && bytes) {
        if (data != staged)
            memcpy(staged, data, bytes);
        queue->status =
            cudaMemcpyAsync(array, staged, bytes, cudaMemcpyHostToDevice, queue->stream);
    }
    return array;
}

void *queue_receive_bytes(queue *queue, void *to, size_t rows, size_t bytes, size_t stride)
{
    assert(queue->result_count < MAX_QUEUE_ARRAYS);
    queue->results[queue->result_count++] = {to, queue->used, rows, bytes, stride};
    return queue_allocate_bytes(queue, rows * bytes);
}

bool queue_ready(queue *queue)
{
    if (queue->status == cudaSuccess && !queue->launched)
        queue->status = cudaEventRecord(queue->started, queue->stream);
    queue->launched = true;
    return queue->status == cudaSuccess;
}

static bool start_chunk(queue *queue, const gpu_task &task, size_t first, size_t count)
{
    queue->used = queue->result_count = 0;
    queue->launched = false;
    queue->status = cudaSetDevice(queue->device);
    task.submit(task.job, first, count, queue);
    if (queue_ready(queue))
        queue->status = cudaEventRecord(queue->stopped, queue->stream);
    for (size_t i = 0; i < queue->result_count && queue->status == cudaSuccess; i++) {
        const auto &result = queue->results[i];
        queue->status =
            cudaMemcpyAsync(queue->pinned + result.offset, queue->memory + result.offset,
                            result.rows * result.bytes, cudaMemcpyDeviceToHost, queue->stream);
    }
    return succeeded(queue->status, queue->device, "start a kernel");
}

/* Queues overlap, so a chunk counts only from when the one before it stopped. */
static cudaError_t add_kernel_time(devices *devices, queue *queue)
{
    float own = 0;
    float later = 0;
    cudaError_t status = cudaEventElapsedTime(&own, queue->started, queue->stopped);

    if (status == cudaSuccess)
        status = cudaEventElapsedTime(&later, *queue->latest, queue->stopped);
    if (later > 0) {
        cudaEvent_t spare = *queue->latest;
        *queue->latest = queue->stopped;
        queue->stopped = spare;
        devices->kernel_seconds += min(own, later) / 1e3;
    }
    return status;
}

static bool finish_chunk(devices *devices, queue *queue)
{
    if (!queue->fence)
        return true;
    if (!succeeded(cudaStreamSynchronize(queue->stream), queue->device, "finish a kernel") ||
        !succeeded(add_kernel_time(devices, queue), queue->device, "finish a kernel"))
        return false;
    for (size_t i = 0; i < queue->result_count; i++) {
        const auto &result = queue->results[i];
        for (size_t row = 0; row < result.rows; row++)
            memcpy(static_cast<char *>(result.to) + row * result.stride,
                   queue->pinned + result.offset + row * result.bytes, result.bytes);
    }
    devices->chunks++;
    queue->fence->pending--;
    queue->fence = nullptr;
    return true;
}

/* The most items from `first` on that take no more than `bytes`. */
static size_t items_within(const gpu_task &task, size_t first, size_t bytes)
{
    size_t low = 0;

    if (task.bytes(task.job, first, task.count - first) <= bytes)
        return task.count - first;
    for (size_t high = task.count - first; low < high;) {
        size_t middle = (low + high + 1) / 2;
        if (task.bytes(task.job, first, middle) <= bytes)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

/* Queues are stored card by card, and taken in turn from one card after another. */
static queue *next_queue(devices *devices)
{
    size_t sets = devices->queue_count / QUEUES_PER_DEVICE;
    size_t turn = devices->turn++;

    return &devices->queues[turn % sets * QUEUES_PER_DEVICE + turn / sets % QUEUES_PER_DEVICE];
}

/* An idle queue grows for an item that it could not hold even alone. */
static bool make_room(queue *queue, size_t bytes)
{
    if (bytes + QUEUE_PADDING <= queue->capacity)
        return true;
    if (!succeeded(cudaSetDevice(queue->device), queue->device, "allocate"))
        return false;
    queue_free_buffers(queue);
    return queue_allocate_buffers(queue, bytes + QUEUE_PADDING) ||
           fail("GPU %d has too little memory left for one record", queue->device);
}

bool devices_submit(devices *devices, const gpu_task &task, fence *fence)
{
    for (size_t first = 0, count; first < task.count; first += count) {
        queue *queue = next_queue(devices);
        if (!finish_chunk(devices, queue) || !make_room(queue, task.bytes(task.job, first, 1)))
            return false;
        count = items_within(task, first, queue->capacity - QUEUE_PADDING);
        if (!start_chunk(queue, task, first, count))
            return false;
        queue->fence = fence;
        fence->pending++;
    }
    fence->submitted = true;
    return true;
}

bool devices_collect(devices *devices, const fence *fence)
{
    for (queue *queue = devices->queues; queue < devices->queues + devices->queue_count; queue++)
        if (queue->fence == fence && !finish_chunk(devices, queue))
            return false;
    return true;
}
