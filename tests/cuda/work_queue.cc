#include "work_queue.h"

#include <algorithm>
#include <list>
#include <map>
#include <set>

#include "allocations.h"
#include "settings.h"

namespace stand_in
{
namespace
{

struct job {
    ticket number;
    const CUstream_st *stream;
    std::function<void()> work;
};

// Oldest first.
std::list<job> &pending(int device)
{
    static auto &queues = *new std::map<int, std::list<job>>;
    return queues[device];
}

// Whether two streams of a device run their work in the order of its submission.
bool keep_order(const CUstream_st *a, const CUstream_st *b)
{
    if (a->kind == CUstream_st::non_blocking || b->kind == CUstream_st::non_blocking)
        return a == b;
    return a == b || a->kind == CUstream_st::default_stream ||
           b->kind == CUstream_st::default_stream;
}

// Walks back from the newest job, since a job can wait only for older ones.
std::list<job> take_due_jobs(const CUstream_st &stream, ticket last)
{
    std::list<job> &queue = pending(stream.device);
    std::list<job> due;
    std::set<const CUstream_st *> due_streams;
    for (auto after = queue.end(); after != queue.begin();) {
        auto candidate = std::prev(after);
        auto waits_for_it = [&](auto *other) { return keep_order(other, candidate->stream); };
        if ((candidate->stream == &stream && candidate->number <= last) ||
            std::any_of(due_streams.begin(), due_streams.end(), waits_for_it)) {
            due_streams.insert(candidate->stream);
            due.splice(due.begin(), queue, candidate);
        } else {
            after = candidate;
        }
    }
    return due;
}

} // namespace

ticket enqueue(const CUstream_st &stream, std::function<void()> work)
{
    static ticket latest;
    pending(stream.device).push_back({++latest, &stream, std::move(work)});
    return latest;
}

void finish_stream(const CUstream_st &stream, ticket last)
{
    std::list<job> due = take_due_jobs(stream, last);
    if (due.empty())
        return;
    set_accessible(stream.device, true);
    for (const job &next : due)
        next.work();
    set_accessible(stream.device, false);
}

void finish_device(int device)
{
    std::list<job> &queue = pending(device);
    while (!queue.empty())
        finish_stream(*std::next(queue.begin(), random_below(uint32_t(queue.size())))->stream);
}

void discard_work(int device)
{
    pending(device).clear();
}

} // namespace stand_in
