// A thread runs until it has to wait for others, and then switches to the thread on top of the
// ready stack. So a warp goes all the way to its next __syncthreads before another warp starts,
// which is the schedule most likely to expose a missing one. When the stack is empty the host
// takes over, and either opens the block's barrier or reports why it cannot.
#include "grid.h"

#include <numeric>

#include "fiber.h"
#include "misuse.h"
#include "sanitizers.h"
#include "settings.h"
#include "shared_memory.h"

uint3 threadIdx, blockIdx, blockDim, gridDim;

namespace stand_in
{
namespace
{

constexpr unsigned lane_count = warpSize;

// Its address is its token for races::release and races::acquire.
struct device_thread {
    fiber context;
    call_site barrier; // its latest __syncthreads

    // Its arguments to meet_warp, and the answer.
    collective operation;
    unsigned mask;
    unsigned source;
    uint64_t value;
    uint64_t result;
};

struct warp {
    device_thread lanes[lane_count];

    // Sets of lanes.
    unsigned present;
    unsigned waiting; // in meet_warp
    unsigned returned;
};

// Fibers move between host threads from one kernel to the next, while a compiler may keep the
// address of a thread-local variable. So serve_thread, which outlives kernels, must not read this.
thread_local bool inside_kernel;

const kernel_launch *kernel;
fiber host;
warp warps[block_size_limit / lane_count];
unsigned warp_count;
unsigned ready[block_size_limit];
unsigned ready_count;
bool barrier_votes;  // the predicates brought to the coming barrier
bool barrier_result; // and those brought to the last one

device_thread &thread_at(unsigned index)
{
    return warps[index / lane_count].lanes[index % lane_count];
}

template <typename Visit> void for_each_lane(unsigned lanes, Visit visit)
{
    for (; lanes; lanes &= lanes - 1)
        visit(unsigned(__builtin_ctz(lanes)));
}

// Visits 0 to count - 1 from a random start with a random stride, which takes no memory.
template <typename Visit> void for_each_shuffled(unsigned count, Visit visit)
{
    unsigned stride;
    do
        stride = random_below(count);
    while (std::gcd(stride, count) != 1);
    unsigned index = random_below(count);
    for (unsigned visited = 0; visited < count; visited++) {
        visit(index);
        index = (index + stride) % count;
    }
}

// Shuffles as for_each_shuffled does, but faster: every odd stride is coprime to 32.
void make_ready(unsigned warp_index, unsigned lanes)
{
    unsigned draw = random_below(lane_count * lane_count);
    unsigned start = draw / lane_count;
    unsigned stride = draw | 1;
    unsigned count = ready_count;
    for (unsigned step = 0; step < lane_count; step++) {
        unsigned lane = (start + step * stride) % lane_count;
        if (lanes >> lane & 1)
            ready[count++] = warp_index * lane_count + lane;
    }
    ready_count = count;
}

void run_next(fiber &self)
{
    fiber *next = &host;
    if (ready_count > 0) {
        threadIdx.x = ready[--ready_count];
        next = &thread_at(threadIdx.x).context;
    }
    if (next != &self)
        fiber_switch(self, *next);
}

// A fiber serves the same thread index in every block of every kernel.
void serve_thread()
{
    unsigned index = threadIdx.x;
    device_thread &self = thread_at(index);
    for (;;) {
        const auto &run_thread = kernel->run_thread;
        races::acquire(&self);
        races::watch();
        run_thread();
        races::ignore();
        races::release(&self);
        warps[index / lane_count].returned |= 1u << index % lane_count;
        run_next(self.context);
    }
}

// Orders what the lanes did before they last stopped ahead of all that the caller does next.
void acquire_from(warp &group, unsigned lanes)
{
    for_each_lane(lanes, [&](unsigned lane) { races::acquire(&group.lanes[lane]); });
}

void release_to(warp &group, unsigned lanes)
{
    for_each_lane(lanes, [&](unsigned lane) { races::release(&group.lanes[lane]); });
}

bool all_in_same_call(const warp &group, unsigned lanes, const device_thread &model)
{
    bool same = true;
    for_each_lane(lanes, [&](unsigned lane) {
        same &= group.lanes[lane].operation == model.operation;
        same &= group.lanes[lane].mask == model.mask;
    });
    return same;
}

// Reading a lane that takes no part is legal, but the value is undefined.
void answer_shuffle(warp &group, unsigned lanes)
{
    for_each_lane(lanes, [&](unsigned lane) {
        unsigned source = group.lanes[lane].source;
        group.lanes[lane].result = lanes >> source & 1 ? group.lanes[source].value : poison_word;
    });
}

void answer_vote(warp &group, unsigned lanes)
{
    unsigned ballot = 0;
    for_each_lane(lanes,
                  [&](unsigned lane) { ballot |= unsigned(group.lanes[lane].value != 0) << lane; });
    for_each_lane(lanes, [&](unsigned lane) { group.lanes[lane].result = ballot; });
}

void answer_warp(unsigned warp_index, unsigned lanes, collective operation)
{
    warp &group = warps[warp_index];
    switch (operation) {
    case collective::sync: // the only warp function that orders memory
        acquire_from(group, lanes);
        release_to(group, lanes);
        break;
    case collective::ballot:
    case collective::any:
    case collective::all:
        answer_vote(group, lanes);
        break;
    default:
        answer_shuffle(group, lanes);
    }
    group.waiting &= ~lanes;
    make_ready(warp_index, lanes);
}

void check_no_lane_is_stuck(unsigned warp_index)
{
    static const char *const names[] = {
        "__syncwarp",  "__ballot_sync",   "__any_sync",     "__all_sync",
        "__shfl_sync", "__shfl_xor_sync", "__shfl_up_sync", "__shfl_down_sync",
    };
    const warp &group = warps[warp_index];
    for_each_lane(group.waiting, [&](unsigned lane) {
        const device_thread &stuck = group.lanes[lane];
        die("%s, block %u: deadlock: thread %u waits in %s(0x%08x) for lanes that %s", kernel->name,
            blockIdx.x, warp_index * lane_count + lane, names[int(stuck.operation)], stuck.mask,
            stuck.mask & group.returned ? "have returned" : "wait elsewhere");
    });
}

// With every thread stopped: true if they wait at one barrier, false if they have all returned.
bool check_barrier()
{
    const call_site *first = nullptr;
    for (unsigned warp_index = 0; warp_index < warp_count; warp_index++) {
        check_no_lane_is_stuck(warp_index);
        const warp &group = warps[warp_index];
        for_each_lane(group.present & ~group.returned, [&](unsigned lane) {
            const call_site &site = group.lanes[lane].barrier;
            if (group.returned)
                die("%s, block %u: divergent barrier: part of warp %u returned before %s:%d",
                    kernel->name, blockIdx.x, warp_index, site.file, site.line);
            if (!first)
                first = &site;
            if (site.line != first->line ||
                (site.file != first->file && strcmp(site.file, first->file) != 0))
                die("%s, block %u: divergent barrier: threads wait at both %s:%d and %s:%d",
                    kernel->name, blockIdx.x, first->file, first->line, site.file, site.line);
        });
    }
    return first != nullptr;
}

void run_to_barrier()
{
    barrier_result = barrier_votes;
    barrier_votes = false;
    for_each_shuffled(warp_count, [](unsigned warp_index) {
        warp &group = warps[warp_index];
        release_to(group, group.present & ~group.returned);
        make_ready(warp_index, group.present & ~group.returned);
    });
    run_next(host);
    for (unsigned warp_index = 0; warp_index < warp_count; warp_index++)
        acquire_from(warps[warp_index], warps[warp_index].present);
}

void run_block(unsigned block_index)
{
    blockIdx.x = block_index;
    poison_shared_memory();
    for (unsigned warp_index = 0; warp_index < warp_count; warp_index++)
        warps[warp_index].returned = 0;
    do
        run_to_barrier();
    while (check_barrier());
}

void prepare_threads(unsigned count)
{
    static unsigned created;
    for (; created < count; created++)
        fiber_create(thread_at(created).context, serve_thread);

    warp_count = (count + lane_count - 1) / lane_count;
    for (unsigned warp_index = 0; warp_index < warp_count; warp_index++)
        warps[warp_index].present = ~0u;
    warps[warp_count - 1].present >>= warp_count * lane_count - count;
}

device_thread &calling_thread()
{
    if (!inside_kernel)
        die("the host called a function that only a kernel may call");
    return thread_at(threadIdx.x);
}

} // namespace

bool meet_block(call_site site, bool predicate)
{
    races::ignore();
    device_thread &self = calling_thread();
    self.barrier = site;
    barrier_votes |= predicate;
    races::release(&self);
    run_next(self.context);
    races::acquire(&self);
    bool result = barrier_result;
    races::watch();
    return result;
}

uint64_t meet_warp(collective operation, unsigned mask, uint64_t value, unsigned source)
{
    races::ignore();
    device_thread &self = calling_thread();
    if (!(mask >> lane() & 1))
        die("%s, block %u: thread %u is not in its own mask 0x%08x", kernel->name, blockIdx.x,
            threadIdx.x, mask);
    self.operation = operation;
    self.mask = mask;
    self.source = source;
    self.value = value;
    if (operation == collective::sync)
        races::release(&self);

    unsigned warp_index = threadIdx.x / lane_count;
    warp &group = warps[warp_index];
    unsigned lanes = mask & group.present;
    group.waiting |= 1u << lane();
    if ((group.waiting & lanes) == lanes && all_in_same_call(group, lanes, self))
        answer_warp(warp_index, lanes, operation);
    run_next(self.context);

    if (operation == collective::sync)
        races::acquire(&self);
    uint64_t result = self.result;
    races::watch();
    return result;
}

void run_grid(const kernel_launch &launch)
{
    races::ignore();
    inside_kernel = true;
    kernel = &launch;
    gridDim = {launch.block_count, 1, 1};
    blockDim = {launch.thread_count, 1, 1};
    fiber_adopt_thread(host);
    prepare_threads(launch.thread_count);
    for_each_shuffled(launch.block_count, run_block);
    inside_kernel = false;
    races::watch();
}

const char *running_kernel()
{
    return inside_kernel ? kernel->name : nullptr;
}

} // namespace stand_in
