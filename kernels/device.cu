#include "kernels/device.cuh"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

constexpr size_t MEBIBYTE = 1 << 20;
/* A batch of large biclusters fills a quarter of an H100. */
constexpr size_t QUEUES_PER_DEVICE = 4;

/* This is above most batches, and pinning more only costs time. */
constexpr size_t QUEUE_BYTES = 16 * MEBIBYTE;
constexpr size_t QUEUE_PADDING = MAX_QUEUE_ARRAYS * QUEUE_ALIGNMENT;

struct card {
    int number;
    bool holds_residents;
    void *residents[MAX_RESIDENTS];
    cudaEvent_t latest;
};

struct devices {
    card cards[MAX_DEVICES]; /* each once, however often it was named */
    size_t card_count;
    queue queues[MAX_DEVICES * QUEUES_PER_DEVICE];
    size_t queue_count;
    size_t turn; /* the queue that gets the next chunk */
    size_t chunks;
    double kernel_seconds;
};

static bool succeeded(cudaError_t status, int device, const char *action)
{
    return status == cudaSuccess ||
           fail("GPU %d: cannot %s: %s", device, action, cudaGetErrorString(status));
}

static bool count_devices(int *count)
{
    int driver = 0;
    int runtime = 0;
    cudaError_t status = cudaGetDeviceCount(count);

    if (status == cudaSuccess && *count > 0)
        return true;
    cudaDriverGetVersion(&driver);
    cudaRuntimeGetVersion(&runtime);
    if (status == cudaErrorStubLibrary)
        return fail(
            "the CUDA toolkit's stub was loaded in place of the NVIDIA driver; take its folder, stubs, off the library path");
    if (!driver)
        return fail("no NVIDIA driver is installed");
    if (status == cudaErrorInsufficientDriver)
        return fail(
            "the NVIDIA driver is too old: it supports CUDA %d.%d, and this adit needs %d.%d",
            driver / 1000, driver % 1000 / 10, runtime / 1000, runtime % 1000 / 10);
    if (status == cudaSuccess || status == cudaErrorNoDevice)
        return fail("no GPU was found");
    return fail("cannot look for GPUs: %s", cudaGetErrorString(status));
}

static cudaError_t fill_resident(void *resident, const void *data, size_t bytes)
{
    return data ? cudaMemcpy(resident, data, bytes, cudaMemcpyHostToDevice)
                : cudaMemsetAsync(resident, 0, bytes);
}

static bool load_residents(card *card, const residents *residents)
{
    for (size_t i = 0; card->holds_residents && i < MAX_RESIDENTS; i++) {
        size_t bytes = residents->bytes[i];
        if (bytes &&
            !(succeeded(cudaMalloc(&card->residents[i], bytes), card->number, "allocate") &&
              succeeded(fill_resident(card->residents[i], residents->data[i], bytes), card->number,
                        "copy the data")))
            return false;
    }
    return succeeded(cudaEventCreate(&card->latest), card->number, "create an event") &&
           succeeded(cudaEventRecord(card->latest), card->number, "copy the data") &&
           succeeded(cudaDeviceSynchronize(), card->number, "copy the data");
}

static bool allocate_buffers(queue *queue, size_t capacity)
{
    queue->capacity = capacity;
    return succeeded(cudaMalloc(&queue->memory, capacity), queue->device, "allocate") &&
           succeeded(cudaHostAlloc(&queue->pinned, capacity, cudaHostAllocPortable), queue->device,
                     "pin host memory");
}

static void free_buffers(queue *queue)
{
    cudaFree(queue->memory);
    cudaFreeHost(queue->pinned);
    queue->memory = queue->pinned = nullptr;
}

static bool open_queue(queue *queue, card *card, size_t capacity, size_t scratch)
{
    int number = card->number;

    queue->device = number;
    queue->residents = card->residents;
    queue->latest = &card->latest;
    return succeeded(cudaStreamCreateWithFlags(&queue->stream, cudaStreamNonBlocking), number,
                     "create a stream") &&
           succeeded(cudaEventCreate(&queue->started), number, "create an event") &&
           succeeded(cudaEventCreate(&queue->stopped), number, "create an event") &&
           (!scratch || succeeded(cudaMalloc(&queue->scratch, scratch), number, "allocate")) &&
           allocate_buffers(queue, capacity);
}

static __global__ void probe_kernel()
{
}

/* All kernels are built for the same architectures, so one speaks for the rest. */
static bool runs_kernels(int number, const cudaDeviceProp &properties)
{
    cudaFuncAttributes attributes;
    cudaError_t status = cudaFuncGetAttributes(&attributes, probe_kernel);

    if (status == cudaErrorNoKernelImageForDevice || status == cudaErrorInvalidDeviceFunction)
        return fail("GPU %d (%s) cannot run the kernels of this build; it needs CUDA_ARCH=sm_%d%d",
                    number, properties.name, properties.major, properties.minor);
    return succeeded(status, number, "load the kernels");
}

/* A card that was named `shares` times gets that many sets of queues. */
static bool open_card(devices *devices, int number, size_t shares, const residents *residents)
{
    cudaDeviceProp properties;
    size_t queues = shares * QUEUES_PER_DEVICE;
    size_t least = queues * (residents->scratch + 2 * QUEUE_PADDING);
    size_t resident = 0;
    size_t room;
    size_t total;

    if (!succeeded(cudaSetDevice(number), number, "start") ||
        !succeeded(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync), number, "start") ||
        !succeeded(cudaGetDeviceProperties(&properties, number), number, "start") ||
        !runs_kernels(number, properties) ||
        !succeeded(cudaMemGetInfo(&room, &total), number, "start"))
        return false;
    for (size_t bytes : residents->bytes)
        resident += bytes;
    room -= room / 8; /* for the driver, and the allocator's rounding */
    bool holds = !residents->optional || room >= resident + least;
    resident = holds ? resident : 0;
    if (room < resident + least)
        return fail("GPU %d (%s) has room for %zu KiB, and the data needs %zu", number,
                    properties.name, room / 1024, (resident + least) / 1024);

    card *card = &devices->cards[devices->card_count++];
    size_t capacity = (room - resident) / queues - residents->scratch;
    capacity = capacity < QUEUE_BYTES ? capacity : QUEUE_BYTES;
    card->number = number;
    card->holds_residents = holds;
    if (!load_residents(card, residents))
        return false;
    for (size_t i = 0; i < queues; i++)
        if (!open_queue(&devices->queues[devices->queue_count++], card, capacity,
                        residents->scratch))
            return false;
    detail("GPU %d: %s, %zu streams of %.1f MiB", number, properties.name, queues,
           double(capacity) / MEBIBYTE);
    return true;
}

/* Errors are ignored: the results are in, or a failure has been reported already. */
static void close_from(devices *devices, size_t first_card, size_t first_queue)
{
    while (devices->queue_count > first_queue) {
        queue *queue = &devices->queues[--devices->queue_count];
        cudaSetDevice(queue->device);
        if (queue->stream) {
            cudaStreamSynchronize(queue->stream);
            cudaStreamDestroy(queue->stream);
        }
        if (queue->started)
            cudaEventDestroy(queue->started);
        if (queue->stopped)
            cudaEventDestroy(queue->stopped);
        if (queue->scratch)
            cudaFree(queue->scratch);
        free_buffers(queue);
        *queue = {};
    }
    while (devices->card_count > first_card) {
        card *card = &devices->cards[--devices->card_count];
        cudaSetDevice(card->number);
        if (card->latest)
            cudaEventDestroy(card->latest);
        for (void *resident : card->residents)
            cudaFree(resident);
        *card = {};
    }
    cudaGetLastError();
}

static bool open_cards(devices *devices, const device_request *request, const residents *residents)
{
    int available = 0;

    if (!count_devices(&available))
        return false;
    for (size_t i = 0; i < request->count; i++)
        if (request->numbers[i] >= available)
            return fail("there is no GPU %d: this machine has %d, numbered from 0",
                        request->numbers[i], available);
    size_t most = residents->one_card ? 1 : MAX_DEVICES;
    for (int number = 0; number < available && devices->card_count < most; number++) {
        size_t shares = !request->count;
        for (size_t i = 0; i < request->count; i++)
            shares += request->numbers[i] == number;
        size_t cards = devices->card_count;
        size_t queues = devices->queue_count;
        if (!shares || open_card(devices, number, shares, residents))
            continue;
        if (request->count || (!cards && number + 1 == available))
            return false;
        warn("passing over a card: %s", error_latest()->message);
        close_from(devices, cards, queues);
    }
    return true;
}

devices *devices_open(const device_request *request, const residents *residents)
{
    devices *opened = static_cast<devices *>(calloc(1, sizeof *opened));

    if (opened ? open_cards(opened, request, residents) : fail("out of memory"))
        return opened;
    devices_close(opened);
    return nullptr;
}

void devices_close(devices *devices)
{
    if (!devices)
        return;
    if (devices->chunks)
        detail("GPU kernels took %.6f s, in %zu chunk%s", devices->kernel_seconds, devices->chunks,
               PLURAL(devices->chunks));
    close_from(devices, 0, 0);
    free(devices);
}

size_t devices_queues(const devices *devices)
{
    return devices->queue_count;
}

bool devices_hold_residents(const devices *devices)
{
    for (const card *card = devices->cards; card < devices->cards + devices->card_count; card++)
        if (!card->holds_residents)
            return false;
    return true;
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
    free_buffers(queue);
    return allocate_buffers(queue, bytes + QUEUE_PADDING) ||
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
