// Allocating, copying and filling memory.
#include "api.h"

#include <vector>

#include "allocations.h"
#include "misuse.h"
#include "settings.h"

using namespace stand_in;

namespace
{

enum class place { pageable, pinned, device };

size_t total_bytes()
{
    return settings().device_memory[size_t(current_device)];
}

size_t available_bytes()
{
    return total_bytes() - min(total_bytes(), bytes_allocated(current_device));
}

cudaError_t allocate_into(void **pointer, int owner, size_t size)
{
    void *start = size > 0 ? allocate(owner, size) : nullptr;
    if (size > 0 && !start)
        return cudaErrorMemoryAllocation;
    *pointer = start;
    return cudaSuccess;
}

const allocation &allocation_to_free(const char *call, const void *pointer, bool pinned)
{
    const allocation *memory = find_allocation(pointer);
    if (!memory || memory->start != pointer || (memory->owner == host_owner) != pinned)
        die("%s: %p does not start a live %s allocation", call, pointer,
            pinned ? "pinned" : "device");
    return *memory;
}

// Dies if the range overruns its allocation, or lies on a device other than the stream's.
place check_range(const char *call, const void *start, size_t size, const CUstream_st &stream)
{
    const allocation *memory = find_allocation(start);
    if (!memory)
        return place::pageable;
    if (size > memory->room_from(start))
        die("%s: %zu bytes at offset %zu overrun a %zu-byte allocation", call, size,
            memory->size - memory->room_from(start), memory->size);
    if (memory->owner == host_owner)
        return place::pinned;
    if (memory->owner != stream.device)
        die("%s: memory of device %d in a stream of device %d", call, memory->owner, stream.device);
    return place::device;
}

void check_direction(const char *call, cudaMemcpyKind kind, place from, place to)
{
    static const char *const names[] = {"host to host", "host to device", "device to host",
                                        "device to device"};
    int actual = 2 * (from == place::device) + (to == place::device);
    if (kind != cudaMemcpyDefault && kind != actual)
        die("%s: told to copy %s, but the pointers say %s", call, names[kind], names[actual]);
}

// Follows "API synchronization behavior" in the runtime's manual. A copy from pageable memory to
// a device reads its source at once but lands later, even if it is synchronous; a copy to pageable
// memory is complete on return, even if it is not; a copy within a device is never waited for.
cudaError_t copy(const char *call, void *target, const void *source, size_t size,
                 cudaMemcpyKind kind, const CUstream_st &stream, bool synchronous)
{
    if (size == 0)
        return cudaSuccess;
    place from = check_range(call, source, size, stream);
    place to = check_range(call, target, size, stream);
    check_direction(call, kind, from, to);

    if (from == place::pageable && to == place::device) {
        if (synchronous)
            finish_stream(stream, enqueue(stream, [] {}));
        const char *bytes = static_cast<const char *>(source);
        enqueue(stream, [=, staged = std::vector<char>(bytes, bytes + size)] {
            memcpy(target, staged.data(), size);
        });
        return cudaSuccess;
    }

    enqueue(stream, [=] { memcpy(target, source, size); });
    bool within_host = from != place::device && to != place::device;
    bool within_device = from == place::device && to == place::device;
    if (to == place::pageable || within_host || (synchronous && !within_device))
        finish_stream(stream);
    return cudaSuccess;
}

} // namespace

cudaError_t cudaMemGetInfo(size_t *available, size_t *total)
{
    return perform({__func__, call_kind::ordinary, current_device}, [&] {
        *available = available_bytes();
        *total = total_bytes();
        return cudaSuccess;
    });
}

cudaError_t cudaMalloc(void **pointer, size_t size)
{
    return perform({__func__, call_kind::allocation, current_device}, [&] {
        if (size > available_bytes())
            return cudaErrorMemoryAllocation;
        return allocate_into(pointer, current_device, size);
    });
}

cudaError_t cudaMallocHost(void **pointer, size_t size)
{
    return perform({__func__, call_kind::allocation, current_device},
                   [&] { return allocate_into(pointer, host_owner, size); });
}

cudaError_t cudaHostAlloc(void **pointer, size_t size, unsigned flags)
{
    return perform({__func__, call_kind::allocation, current_device}, [&] {
        if (flags & ~cudaHostAllocPortable)
            return cudaErrorInvalidValue;
        return allocate_into(pointer, host_owner, size);
    });
}

cudaError_t cudaFree(void *pointer)
{
    return perform({__func__, call_kind::ordinary, current_device}, [&] {
        if (!pointer)
            return cudaSuccess;
        const allocation &memory = allocation_to_free("cudaFree", pointer, false);
        finish_device(memory.owner);
        deallocate(memory);
        return cudaSuccess;
    });
}

cudaError_t cudaFreeHost(void *pointer)
{
    return perform({__func__, call_kind::ordinary, current_device}, [&] {
        if (!pointer)
            return cudaSuccess;
        const allocation &memory = allocation_to_free("cudaFreeHost", pointer, true);
        for (int device = 0; device < device_count(); device++)
            finish_device(device);
        deallocate(memory);
        return cudaSuccess;
    });
}

cudaError_t cudaMemcpy(void *target, const void *source, size_t size, cudaMemcpyKind kind)
{
    return perform({__func__, call_kind::ordinary, current_device}, [&] {
        return copy("cudaMemcpy", target, source, size, kind, resolve(nullptr), true);
    });
}

cudaError_t cudaMemcpyAsync(void *target, const void *source, size_t size, cudaMemcpyKind kind,
                            cudaStream_t stream)
{
    return perform({__func__, call_kind::ordinary, device_of(stream)}, [&] {
        return copy("cudaMemcpyAsync", target, source, size, kind, resolve(stream), false);
    });
}

cudaError_t cudaMemsetAsync(void *target, int byte, size_t size, cudaStream_t stream)
{
    return perform({__func__, call_kind::ordinary, device_of(stream)}, [&] {
        if (size == 0)
            return cudaSuccess;
        if (check_range("cudaMemsetAsync", target, size, resolve(stream)) != place::device)
            die("cudaMemsetAsync: %p is not device memory", target);
        enqueue(resolve(stream), [=] { memset(target, byte, size); });
        return cudaSuccess;
    });
}
