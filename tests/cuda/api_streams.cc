// Streams and events. Their records are never freed, so that pending work can outlive a handle
// and a destroyed handle is recognised.
#include "api.h"

#include <chrono>
#include <deque>
#include <map>
#include <optional>

#include "misuse.h"

using namespace stand_in;

struct CUevent_st {
    int device;
    bool timed;
    bool destroyed = false;
    uint64_t record_count = 0;

    // Of the latest cudaEventRecord. The time is set when the stream gets that far.
    const CUstream_st *stream = nullptr;
    ticket recorded = 0;
    std::optional<std::chrono::steady_clock::time_point> time = {};
};

namespace
{

cudaError_t create_stream(const char *call, cudaStream_t *stream, unsigned flags)
{
    return perform({call, call_kind::ordinary, current_device}, [&] {
        static auto &streams = *new std::deque<CUstream_st>;
        if (flags & ~cudaStreamNonBlocking)
            return cudaErrorInvalidValue;
        auto kind = flags ? CUstream_st::non_blocking : CUstream_st::blocking;
        *stream = &streams.emplace_back(CUstream_st{kind, current_device, false});
        return cudaSuccess;
    });
}

cudaError_t create_event(const char *call, cudaEvent_t *event, unsigned flags)
{
    return perform({call, call_kind::ordinary, current_device}, [&] {
        static auto &events = *new std::deque<CUevent_st>;
        if (flags & ~(cudaEventBlockingSync | cudaEventDisableTiming))
            return cudaErrorInvalidValue;
        bool timed = !(flags & cudaEventDisableTiming);
        *event = &events.emplace_back(CUevent_st{current_device, timed});
        return cudaSuccess;
    });
}

// Dies of a destroyed event, where the real runtime would follow a dangling pointer.
bool is_valid(cudaEvent_t event)
{
    if (event && event->destroyed)
        die("an event was used after cudaEventDestroy");
    return event != nullptr;
}

bool has_timing(cudaEvent_t event)
{
    return is_valid(event) && event->timed && event->stream;
}

int device_of_event(cudaEvent_t event)
{
    return event ? event->device : current_device;
}

} // namespace

int stand_in::device_of(cudaStream_t stream)
{
    return stream ? stream->device : current_device;
}

CUstream_st &stand_in::resolve(cudaStream_t stream)
{
    static auto &defaults = *new std::map<int, CUstream_st>;
    if (!stream)
        return defaults[current_device] = {CUstream_st::default_stream, current_device, false};
    if (stream->destroyed)
        die("a stream was used after cudaStreamDestroy");
    return *stream;
}

cudaError_t cudaStreamCreate(cudaStream_t *stream)
{
    return create_stream(__func__, stream, cudaStreamDefault);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags)
{
    return create_stream(__func__, stream, flags);
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    return perform({__func__, call_kind::execution, device_of(stream)}, [&] {
        // Even an idle default stream waits for the blocking streams.
        if (!stream)
            enqueue(resolve(stream), [] {});
        finish_stream(resolve(stream));
        return cudaSuccess;
    });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    return perform({__func__, call_kind::ordinary, device_of(stream)}, [&] {
        if (!stream)
            return cudaErrorInvalidResourceHandle;
        resolve(stream).destroyed = true;
        return cudaSuccess;
    });
}

cudaError_t cudaEventCreate(cudaEvent_t *event)
{
    return create_event(__func__, event, cudaEventDefault);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags)
{
    return create_event(__func__, event, flags);
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
    return perform({__func__, call_kind::ordinary, device_of(stream)}, [&] {
        if (!is_valid(event) || event->device != device_of(stream))
            return cudaErrorInvalidResourceHandle;
        event->stream = &resolve(stream);
        event->time.reset();
        event->recorded = enqueue(*event->stream, [event, record = ++event->record_count] {
            if (record == event->record_count)
                event->time = std::chrono::steady_clock::now();
        });
        return cudaSuccess;
    });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event)
{
    return perform({__func__, call_kind::execution, device_of_event(event)}, [&] {
        if (!is_valid(event))
            return cudaErrorInvalidResourceHandle;
        if (event->stream)
            finish_stream(*event->stream, event->recorded);
        return cudaSuccess;
    });
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end)
{
    return perform({__func__, call_kind::ordinary, device_of_event(end)}, [&] {
        if (!has_timing(start) || !has_timing(end) || start->device != end->device)
            return cudaErrorInvalidResourceHandle;
        if (!start->time || !end->time)
            return cudaErrorNotReady;
        *milliseconds = std::chrono::duration<float, std::milli>(*end->time - *start->time).count();
        return cudaSuccess;
    });
}

cudaError_t cudaEventDestroy(cudaEvent_t event)
{
    return perform({__func__, call_kind::ordinary, device_of_event(event)}, [&] {
        if (!is_valid(event))
            return cudaErrorInvalidResourceHandle;
        event->destroyed = true;
        return cudaSuccess;
    });
}
