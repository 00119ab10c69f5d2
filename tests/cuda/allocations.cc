// A device allocation is laid out as   guard | margin | bytes | margin | guard.
// The margins round it to whole pages, and the second is as short as alignment allows.
#include "allocations.h"

#include <errno.h>
#include <map>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "grid.h"
#include "misuse.h"
#include "sanitizers.h"

namespace stand_in
{
namespace
{

constexpr size_t alignment = 256;
constexpr size_t guard_size = 1024 * 1024;
constexpr int reserve_only = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

struct span {
    char *start;
    size_t size;
};

struct sigaction previous_fault_action;

// Keyed by start.
std::map<const void *, allocation> &allocations()
{
    static auto &all = *new std::map<const void *, allocation>;
    return all;
}

size_t round_up(size_t size, size_t unit)
{
    return (size + unit - 1) / unit * unit;
}

size_t whole_pages(size_t size)
{
    return round_up(size, size_t(getpagesize()));
}

span margin_before(const allocation &memory)
{
    size_t size = whole_pages(memory.size) - round_up(memory.size, alignment);
    return {memory.start - size, size};
}

span margin_after(const allocation &memory)
{
    return {memory.start + memory.size, round_up(memory.size, alignment) - memory.size};
}

span pages_of(const allocation &memory)
{
    return {margin_before(memory).start, whole_pages(memory.size)};
}

void protect(const allocation &memory, bool accessible)
{
    span pages = pages_of(memory);
    if (mprotect(pages.start, pages.size, accessible ? PROT_READ | PROT_WRITE : PROT_NONE) != 0)
        die("mprotect: %s", strerror(errno));
}

#ifdef STAND_IN_ASAN

void arm(span margin)
{
    __asan_poison_memory_region(margin.start, margin.size);
}

// AddressSanitizer would have stopped the kernel at the access.
bool is_intact(span)
{
    return true;
}

#else

// Not the poison, or a kernel could copy uninitialised bytes into a margin unnoticed.
constexpr unsigned char margin_byte = poison_byte - 1;

void arm(span margin)
{
    memset(margin.start, margin_byte, margin.size);
}

// The bytes are all alike if each equals the next.
bool is_intact(span margin)
{
    return margin.size == 0 || (margin.start[0] == margin_byte &&
                                memcmp(margin.start, margin.start + 1, margin.size - 1) == 0);
}

#endif

// The device allocation whose pages or guards hold `address`, or null.
const allocation *find_nearby(const char *address)
{
    for (const auto &[start, memory] : allocations()) {
        if (memory.owner == host_owner)
            continue;
        span pages = pages_of(memory);
        if (address >= pages.start - guard_size && address < pages.start + pages.size + guard_size)
            return &memory;
    }
    return nullptr;
}

void explain_fault(int, siginfo_t *fault, void *)
{
    const char *address = static_cast<const char *>(fault->si_addr);
    const char *kernel = running_kernel();
    const allocation *memory = find_nearby(address);
    if (kernel && memory)
        die("%s, block %u: thread %u touched byte %td of a %zu-byte allocation on device %d",
            kernel, blockIdx.x, threadIdx.x, address - memory->start, memory->size, memory->owner);
    if (kernel)
        die("%s, block %u: thread %u touched %p, which is in no allocation", kernel, blockIdx.x,
            threadIdx.x, fault->si_addr);
    if (memory)
        die("the host touched memory of device %d", memory->owner);

    // An ordinary crash, which is left to whoever would have handled it.
    sigaction(SIGSEGV, &previous_fault_action, nullptr);
    if (fault->si_code <= 0)
        raise(SIGSEGV); // it was sent, so returning would not repeat it
}

bool catch_faults()
{
    struct sigaction action = {};
    action.sa_sigaction = explain_fault;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    return sigaction(SIGSEGV, &action, &previous_fault_action) == 0;
}

char *allocate_on_device(int device, size_t size)
{
    static const bool catching_faults = catch_faults();
    if (!catching_faults)
        die("cannot handle SIGSEGV");

    size_t pages_size = whole_pages(size);
    void *mapping = mmap(nullptr, pages_size + 2 * guard_size, PROT_NONE, reserve_only, -1, 0);
    if (mapping == MAP_FAILED)
        return nullptr;
    char *pages_end = static_cast<char *>(mapping) + guard_size + pages_size;
    allocation memory = {pages_end - round_up(size, alignment), size, device};

    protect(memory, true);
    memset(memory.start, poison_byte, size);
    arm(margin_before(memory));
    arm(margin_after(memory));
    protect(memory, false);
    return memory.start;
}

char *allocate_pinned(size_t size)
{
    void *start = nullptr;
    if (posix_memalign(&start, alignment, size) != 0)
        return nullptr;
    return static_cast<char *>(memset(start, poison_byte, size));
}

} // namespace

void *allocate(int owner, size_t size)
{
    char *start = owner == host_owner ? allocate_pinned(size) : allocate_on_device(owner, size);
    if (start)
        allocations()[start] = {start, size, owner};
    return start;
}

void deallocate(const allocation &memory)
{
    allocation gone = allocations().extract(memory.start).mapped();
    if (gone.owner == host_owner) {
        free(gone.start);
        return;
    }
    span pages = pages_of(gone);
    if (mmap(pages.start, pages.size, PROT_NONE, reserve_only | MAP_FIXED, -1, 0) == MAP_FAILED)
        die("mmap: %s", strerror(errno));
}

const allocation *find_allocation(const void *pointer)
{
    auto next = allocations().upper_bound(pointer);
    if (next == allocations().begin())
        return nullptr;
    const allocation &memory = std::prev(next)->second;
    return pointer <= memory.start + memory.size ? &memory : nullptr;
}

size_t bytes_allocated(int device)
{
    size_t total = 0;
    for (const auto &[start, memory] : allocations())
        if (memory.owner == device)
            total += round_up(memory.size, alignment);
    return total;
}

void set_accessible(int device, bool accessible)
{
    for (const auto &[start, memory] : allocations())
        if (memory.owner == device)
            protect(memory, accessible);
}

void check_margins(int device, const char *kernel)
{
    for (const auto &[start, memory] : allocations()) {
        if (memory.owner != device)
            continue;
        if (!is_intact(margin_before(memory)))
            die("%s wrote before the start of a %zu-byte allocation", kernel, memory.size);
        if (!is_intact(margin_after(memory)))
            die("%s wrote past the end of a %zu-byte allocation", kernel, memory.size);
    }
}

} // namespace stand_in
