// Kernels with a planted bug each. A case that returns has got away with it.
#pragma once

#include "support.cuh"

// Runs one block over an array of `count` elements.
static std::vector<int> run_block(void (*kernel)(int *), unsigned block, size_t count)
{
    int *values = device_array<int>(count);
    CHECK(LAUNCH(kernel, 1, block, nullptr, values));
    return download(values, count);
}

static __global__ void read_other_warp(int *values)
{
    __shared__ int tile[64];
    tile[threadIdx.x] = 1;
    __syncwarp();
    values[threadIdx.x] = tile[threadIdx.x ^ 32];
}

static void missing_syncthreads()
{
    EXPECT(run_block(read_other_warp, 64, 64) == std::vector<int>(64, 1));
}

// The shuffle makes the answer right, but CUDA does not promise that it orders memory.
static __global__ void read_other_lane(int *values)
{
    __shared__ int tile[32];
    tile[threadIdx.x] = 1;
    int neighbour = __shfl_xor_sync(all_lanes, int(threadIdx.x), 1);
    values[threadIdx.x] = tile[neighbour];
}

static void missing_syncwarp()
{
    EXPECT(run_block(read_other_lane, 32, 32) == std::vector<int>(32, 1));
}

static __global__ void count_plainly(int *count)
{
    (*count)++;
}

static void missing_atomic()
{
    run_block(count_plainly, 64, 1);
}

static void global_overrun()
{
    run_block(increment, 32, 31);
}

// 64 elements leave no margin before the guard page.
static void guard_page_overrun()
{
    run_block(increment, 65, 64);
}

static __global__ void write_previous(int *values)
{
    values[int(threadIdx.x) - 1] = 1;
}

static void global_underrun()
{
    run_block(write_previous, 32, 32);
}

static __global__ void stage(int *values)
{
    __shared__ int tile[32];
    int *slot = tile + threadIdx.x;
    *slot = 1;
    __syncthreads();
    values[threadIdx.x] = tile[0];
}

static void shared_overrun()
{
    run_block(stage, 33, 33);
}

static void uninitialised_global()
{
    EXPECT(run_block(increment, 32, 32) == std::vector<int>(32, 1));
}

// Right only if shared memory starts at 0, or keeps what the last block left.
template <int step> static __global__ void count_in_shared(int *values)
{
    __shared__ int count;
    count += step;
    values[0] = count;
    count = 0;
}

static void uninitialised_shared()
{
    run_block(count_in_shared<1>, 1, 1);
    EXPECT(run_block(count_in_shared<1>, 1, 1)[0] == 1);
}

static __global__ void wait_in_branches(int *values)
{
    if (threadIdx.x < 32) {
        values[threadIdx.x] = 1;
        __syncthreads();
    } else {
        __syncthreads();
    }
}

static void divergent_barrier()
{
    run_block(wait_in_branches, 64, 64);
}

static __global__ void return_before_barrier(int *)
{
    if (threadIdx.x >= 40)
        return;
    __syncthreads();
}

static void abandoned_barrier()
{
    run_block(return_before_barrier, 64, 1);
}

static __global__ void shuffle_in_branch(int *values)
{
    if (threadIdx.x < 30)
        values[threadIdx.x] = __shfl_down_sync(all_lanes, 1, 1);
    __syncthreads();
}

static void divergent_shuffle()
{
    run_block(shuffle_in_branch, 32, 32);
}

static __global__ void vote_outside_mask(int *values)
{
    values[threadIdx.x] = __any_sync(0x0000ffff, 1);
}

static void wrong_mask()
{
    run_block(vote_outside_mask, 32, 32);
}
