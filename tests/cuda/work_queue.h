// The work that streams hold. None of it runs until a caller waits for it, and then only what
// CUDA's ordering rules oblige to run.
#pragma once

#include <functional>
#include <stdint.h>

#include "cuda_runtime.h"

struct CUstream_st {
    enum { default_stream, blocking, non_blocking } kind;
    int device;
    bool destroyed;
};

namespace stand_in
{

// Work is numbered in the order of its submission.
using ticket = uint64_t;

ticket enqueue(const CUstream_st &stream, std::function<void()> work);

// Runs the stream's work up to and including `last`, and whatever that has to wait for.
void finish_stream(const CUstream_st &stream, ticket last = UINT64_MAX);

// Runs all work of the device, taking its streams in shuffled order.
void finish_device(int device);

void discard_work(int device);

} // namespace stand_in
