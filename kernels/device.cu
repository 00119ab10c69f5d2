/* Finds, starts, opens and closes the GPUs. */
#include <pthread.h>
#include <stdlib.h>

#include "kernels/cards.cuh"

constexpr size_t MEBIBYTE = 1 << 20;

/* This is above most batches, and pinning more only costs time. */
constexpr size_t QUEUE_BYTES = 16 * MEBIBYTE;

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
           queue_allocate_buffers(queue, capacity);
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
        queue_free_buffers(queue);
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

static size_t shares_of(const device_request *request, int number)
{
    size_t shares = !request->count;

    for (size_t i = 0; i < request->count; i++)
        shares += request->numbers[i] == number;
    return shares;
}

static struct {
    pthread_t thread;
    bool begun, joinable;
} starter;

/* A card's context is made by the first call that needs one. */
static void *start_cards(void *request)
{
    int available = 0;

    if (cudaGetDeviceCount(&available) != cudaSuccess)
        return nullptr;
    for (int number = 0; number < available; number++)
        if (shares_of(static_cast<device_request *>(request), number) &&
            cudaSetDevice(number) == cudaSuccess)
            cudaFree(nullptr);
    return nullptr;
}

void devices_start(const device_request *request)
{
    if (!starter.begun)
        starter.joinable = !pthread_create(&starter.thread, nullptr, start_cards,
                                           const_cast<device_request *>(request));
    starter.begun = true;
}

bool devices_are_starting()
{
    starter.joinable = starter.joinable && pthread_tryjoin_np(starter.thread, nullptr);
    return starter.joinable;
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
        size_t shares = shares_of(request, number);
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

    if (starter.joinable)
        pthread_join(starter.thread, nullptr);
    starter.joinable = false;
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
