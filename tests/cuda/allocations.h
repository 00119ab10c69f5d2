// Device memory and pinned host memory. Device memory lies between guard pages, and is
// inaccessible except while its device works; a fault in it is reported as misuse.
#pragma once

#include <stddef.h>

namespace stand_in
{

// The owner of pinned memory. Any other owner is the ordinal of a device.
constexpr int host_owner = -1;

struct allocation {
    char *start;
    size_t size;
    int owner;

    // Bytes from `pointer`, which must lie inside, to the end.
    size_t room_from(const void *pointer) const
    {
        return size_t(start + size - static_cast<const char *>(pointer));
    }
};

// Returns poisoned memory aligned as CUDA's is, or null if the host has none. Size is not 0.
void *allocate(int owner, size_t size);

// Addresses of device memory are not used again, so a stale pointer stays invalid.
void deallocate(const allocation &memory);

// The live allocation that `pointer` lies in or one past, or null.
const allocation *find_allocation(const void *pointer);

// The bytes that a device has given out, padding included.
size_t bytes_allocated(int device);

void set_accessible(int device, bool accessible);

// Dies if `kernel` wrote next to an allocation, short of the guard pages. The device's memory
// must be accessible.
void check_margins(int device, const char *kernel);

} // namespace stand_in
