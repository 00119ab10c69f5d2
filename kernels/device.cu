#include "kernels/device.cuh"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

constexpr size_t MEBIBYTE = 1 << 20;
/* A batch of large biclusters fills a quarter of an H100. */
constexpr size_t LANES_PER_DEVICE = 4;

/* This is above most batches, and pinning more only costs time. */
constexpr size_t USUAL_LANE = 16 * MEBIBYTE;
constexpr size_t LANE_PADDING = MAX_LANE_ARRAYS * LANE_ALIGNMENT;

struct card {
    int number;
    void *residents[MAX_RESIDENTS];
    cudaEvent_t latest;
};

struct devices {
    card cards[MAX_DEVICES]; /* each once, however often it was named */
    size_t card_count;
    lane lanes[MAX_DEVICES * LANES_PER_DEVICE];
    size_t lane_count;
    size_t turn; /* the lane that gets the next chunk */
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
    for (size_t i = 0; i < MAX_RESIDENTS; i++) {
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

static bool furnish(lane *lane, size_t capacity)
{
    lane->capacity = capacity;
    return succeeded(cudaMalloc(&lane->memory, capacity), lane->device, "allocate") &&
           succeeded(cudaHostAlloc(&lane->pinned, capacity, cudaHostAllocPortable), lane->device,
                     "pin host memory");
}

static void unfurnish(lane *lane)
{
    cudaFree(lane->memory);
    cudaFreeHost(lane->pinned);
    lane->memory = lane->pinned = nullptr;
}

static bool open_lane(lane *lane, card *card, size_t capacity, size_t scratch)
{
    int number = card->number;

    lane->device = number;
    lane->residents = card->residents;
    lane->latest = &card->latest;
    return succeeded(cudaStreamCreateWithFlags(&lane->stream, cudaStreamNonBlocking), number,
                     "create a stream") &&
           succeeded(cudaEventCreate(&lane->started), number, "create an event") &&
           succeeded(cudaEventCreate(&lane->stopped), number, "create an event") &&
           (!scratch || succeeded(cudaMalloc(&lane->scratch, scratch), number, "allocate")) &&
           furnish(lane, capacity);
}

/* A card that was named `shares` times gets that many sets of lanes. */
static bool open_card(devices *devices, int number, size_t shares, const residents *residents)
{
    cudaDeviceProp properties;
    size_t lanes = shares * LANES_PER_DEVICE;
    size_t resident = lanes * residents->scratch;
    size_t room;
    size_t total;

    if (!succeeded(cudaSetDevice(number), number, "start") ||
        !succeeded(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync), number, "start") ||
        !succeeded(cudaGetDeviceProperties(&properties, number), number, "start") ||
        !succeeded(cudaMemGetInfo(&room, &total), number, "start"))
        return false;
    for (size_t bytes : residents->bytes)
        resident += bytes;
    room -= room / 8; /* for the driver, and the allocator's rounding */
    if (room < resident + lanes * 2 * LANE_PADDING)
        return fail("GPU %d (%s) has room for %zu KiB, and the data needs %zu", number,
                    properties.name, room / 1024, (resident + lanes * 2 * LANE_PADDING) / 1024);

    card *card = &devices->cards[devices->card_count++];
    size_t capacity = (room - resident) / lanes;
    capacity = capacity < USUAL_LANE ? capacity : USUAL_LANE;
    card->number = number;
    if (!load_residents(card, residents))
        return false;
    for (size_t i = 0; i < lanes; i++)
        if (!open_lane(&devices->lanes[devices->lane_count++], card, capacity, residents->scratch))
            return false;
    detail("GPU %d: %s, %zu lanes of %.1f MiB", number, properties.name, lanes,
           double(capacity) / MEBIBYTE);
    return true;
}

/* Errors are ignored: the results are in, or a failure has been reported already. */
static void close_from(devices *devices, size_t first_card, size_t first_lane)
{
    while (devices->lane_count > first_lane) {
        lane *lane = &devices->lanes[--devices->lane_count];
        cudaSetDevice(lane->device);
        if (lane->stream) {
            cudaStreamSynchronize(lane->stream);
            cudaStreamDestroy(lane->stream);
        }
        if (lane->started)
            cudaEventDestroy(lane->started);
        if (lane->stopped)
            cudaEventDestroy(lane->stopped);
        if (lane->scratch)
            cudaFree(lane->scratch);
        unfurnish(lane);
        *lane = {};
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
        size_t lanes = devices->lane_count;
        if (!shares || open_card(devices, number, shares, residents))
            continue;
        if (request->count || (!cards && number + 1 == available))
            return false;
        warn("passing over a card: %s", error_latest()->message);
        close_from(devices, cards, lanes);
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

size_t devices_lanes(const devices *devices)
{
    return devices->lane_count;
}

void *lane_take_bytes(lane *lane, size_t bytes)
{
    size_t offset = lane->used;

    lane->used += (bytes + LANE_ALIGNMENT - 1) / LANE_ALIGNMENT * LANE_ALIGNMENT;
    assert(offset + bytes <= lane->capacity);
    return lane->memory + offset;
}

void *lane_send_bytes(lane *lane, const void *data, size_t bytes)
{
    char *staged = lane->pinned + lane->used;
    void *array = lane_take_bytes(lane, bytes);

    if (lane->status == cudaSuccess && bytes) {
        if (data != staged)
            memcpy(staged, data, bytes);
        lane->status = cudaMemcpyAsync(array, staged, bytes, cudaMemcpyHostToDevice, lane->stream);
    }
    return array;
}

void *lane_expect_bytes(lane *lane, void *to, size_t bytes)
{
    assert(lane->result_count < MAX_LANE_ARRAYS);
    lane->results[lane->result_count++] = {to, lane->used, bytes};
    return lane_take_bytes(lane, bytes);
}

bool lane_ready(lane *lane)
{
    if (lane->status == cudaSuccess && !lane->launched)
        lane->status = cudaEventRecord(lane->started, lane->stream);
    lane->launched = true;
    return lane->status == cudaSuccess;
}

static bool start_chunk(lane *lane, const gpu_task &task, size_t first, size_t count)
{
    lane->used = lane->result_count = 0;
    lane->launched = false;
    lane->status = cudaSetDevice(lane->device);
    task.submit(task.job, first, count, lane);
    if (lane_ready(lane))
        lane->status = cudaEventRecord(lane->stopped, lane->stream);
    for (size_t i = 0; i < lane->result_count && lane->status == cudaSuccess; i++) {
        size_t offset = lane->results[i].offset;
        lane->status =
            cudaMemcpyAsync(lane->pinned + offset, lane->memory + offset, lane->results[i].bytes,
                            cudaMemcpyDeviceToHost, lane->stream);
    }
    return succeeded(lane->status, lane->device, "start a kernel");
}

/* Lanes overlap, so a chunk counts only from when the one before it stopped. */
static cudaError_t add_kernel_time(devices *devices, lane *lane)
{
    float own = 0;
    float later = 0;
    cudaError_t status = cudaEventElapsedTime(&own, lane->started, lane->stopped);

    if (status == cudaSuccess)
        status = cudaEventElapsedTime(&later, *lane->latest, lane->stopped);
    if (later > 0) {
        cudaEvent_t spare = *lane->latest;
        *lane->latest = lane->stopped;
        lane->stopped = spare;
        devices->kernel_seconds += min(own, later) / 1e3;
    }
    return status;
}

static bool finish_chunk(devices *devices, lane *lane)
{
    if (!lane->ticket)
        return true;
    if (!succeeded(cudaStreamSynchronize(lane->stream), lane->device, "finish a kernel") ||
        !succeeded(add_kernel_time(devices, lane), lane->device, "finish a kernel"))
        return false;
    for (size_t i = 0; i < lane->result_count; i++)
        memcpy(lane->results[i].to, lane->pinned + lane->results[i].offset, lane->results[i].bytes);
    devices->chunks++;
    lane->ticket->pending--;
    lane->ticket = nullptr;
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

/* Lanes are stored card by card, and taken in turn from one card after another. */
static lane *next_lane(devices *devices)
{
    size_t sets = devices->lane_count / LANES_PER_DEVICE;
    size_t turn = devices->turn++;

    return &devices->lanes[turn % sets * LANES_PER_DEVICE + turn / sets % LANES_PER_DEVICE];
}

/* An idle lane grows for an item that it could not hold even alone. */
static bool make_room(lane *lane, size_t bytes)
{
    if (bytes + LANE_PADDING <= lane->capacity)
        return true;
    if (!succeeded(cudaSetDevice(lane->device), lane->device, "allocate"))
        return false;
    unfurnish(lane);
    return furnish(lane, bytes + LANE_PADDING) ||
           fail("GPU %d has too little memory left for one record", lane->device);
}

bool devices_submit(devices *devices, const gpu_task &task, ticket *ticket)
{
    for (size_t first = 0, count; first < task.count; first += count) {
        lane *lane = next_lane(devices);
        if (!finish_chunk(devices, lane) || !make_room(lane, task.bytes(task.job, first, 1)))
            return false;
        count = items_within(task, first, lane->capacity - LANE_PADDING);
        if (!start_chunk(lane, task, first, count))
            return false;
        lane->ticket = ticket;
        ticket->pending++;
    }
    ticket->submitted = true;
    return true;
}

bool devices_collect(devices *devices, const ticket *ticket)
{
    for (lane *lane = devices->lanes; lane < devices->lanes + devices->lane_count; lane++)
        if (lane->ticket == ticket && !finish_chunk(devices, lane))
            return false;
    return true;
}
