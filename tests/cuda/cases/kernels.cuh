// Correct kernels, which must give the right answer and no report in every build.
#pragma once

#include "support.cuh"

// Each thread reports whether everything it saw was as CUDA defines it.
static void expect_all_threads_pass(void (*kernel)(int *), unsigned grid, unsigned block)
{
    size_t count = size_t(grid) * block;
    int *passed = device_array<int>(count);
    CHECK(LAUNCH(kernel, grid, block, nullptr, passed));
    EXPECT(download(passed, count) == std::vector<int>(count, 1));
    CHECK(cudaFree(passed));
}

static __device__ __forceinline__ void report(int *passed, bool verdict)
{
    passed[blockIdx.x * blockDim.x + threadIdx.x] = verdict;
}

template <unsigned size>
static __global__ void __launch_bounds__(size) sum_tree(int *__restrict__ passed)
{
    __shared__ unsigned sums[size];
    sums[threadIdx.x] = threadIdx.x + blockIdx.x;
    for (unsigned half = size / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            sums[threadIdx.x] += sums[threadIdx.x + half];
    }
    bool verdict = __syncthreads_or(threadIdx.x == size - 1);
    verdict &= !__syncthreads_or(0);
    report(passed, verdict && sums[0] == size * (size - 1) / 2 + size * blockIdx.x);
}

static __global__ void return_by_warp(int *passed)
{
    __shared__ unsigned tile[64];
    if (threadIdx.x >= 64) {
        report(passed, true);
        return;
    }
    tile[threadIdx.x] = threadIdx.x;
    __syncthreads();
    report(passed, tile[63 - threadIdx.x] == 63 - threadIdx.x);
}

static __global__ void swap_in_warp(int *passed)
{
    __shared__ unsigned tile[96];
    tile[threadIdx.x] = threadIdx.x;
    __syncwarp();
    unsigned neighbour = tile[threadIdx.x ^ 1];
    __syncwarp();
    tile[threadIdx.x] = neighbour;
    __syncwarp();
    report(passed, tile[threadIdx.x ^ 1] == threadIdx.x);
}

static void barriers()
{
    expect_all_threads_pass(sum_tree<1>, 2, 1);
    expect_all_threads_pass(sum_tree<128>, 6, 128);
    expect_all_threads_pass(sum_tree<1024>, 2, 1024);
    expect_all_threads_pass(return_by_warp, 3, 150);
    expect_all_threads_pass(swap_in_warp, 3, 96);
}

// Needs both halves of a 64-bit type.
template <typename T> static __device__ T label(unsigned lane)
{
    return T(lane * (sizeof(T) == 8 ? 0x100000001ull : 1) + 7);
}

template <typename T> static __global__ void shuffle_lanes(int *passed)
{
    unsigned lane = threadIdx.x % 32;
    T mine = label<T>(lane);
    bool verdict = __shfl_sync(all_lanes, mine, 37) == label<T>(5);
    verdict &= __shfl_xor_sync(all_lanes, mine, 9) == label<T>(lane ^ 9);
    verdict &= __shfl_up_sync(all_lanes, mine, 3) == label<T>(lane < 3 ? lane : lane - 3);
    verdict &= __shfl_down_sync(all_lanes, mine, 3) == label<T>(lane > 28 ? lane : lane + 3);

    verdict &= __shfl_sync(all_lanes, mine, 9, 8) == label<T>(lane / 8 * 8 + 1);
    verdict &= __shfl_xor_sync(all_lanes, mine, 8, 8) == label<T>(lane & ~8u);
    verdict &= __shfl_up_sync(all_lanes, mine, 1, 8) == label<T>(lane - (lane % 8 > 0));
    verdict &= __shfl_down_sync(all_lanes, mine, 1, 8) == label<T>(lane + (lane % 8 < 7));

    if (lane < 16)
        verdict &= __shfl_sync(0x0000ffff, mine, 2) == label<T>(2);
    verdict &= __shfl_sync(all_lanes, mine, 31) == label<T>(31);
    report(passed, verdict);
}

static void shuffles()
{
    expect_all_threads_pass(shuffle_lanes<int>, 2, 64);
    expect_all_threads_pass(shuffle_lanes<unsigned long long>, 2, 64);
    expect_all_threads_pass(shuffle_lanes<double>, 2, 64);
}

// For blocks of 40 threads, whose second warp has 8 lanes.
static __global__ void vote(int *passed)
{
    unsigned lane = threadIdx.x % 32;
    unsigned present = threadIdx.x < 32 ? all_lanes : 0xff;
    unsigned odd = __ballot_sync(all_lanes, lane % 2 == 1);
    bool verdict = odd == (0xaaaaaaaa & present);
    verdict &= __any_sync(all_lanes, lane == 7) != 0;
    verdict &= __any_sync(all_lanes, 0) == 0;
    verdict &= __all_sync(all_lanes, 2) != 0;
    verdict &= __all_sync(all_lanes, lane != 7) == 0;
    unsigned peers = lane % 2 ? odd : present & ~odd;
    verdict &= __ballot_sync(peers, 1) == peers;
    report(passed, verdict);
}

static void ballots()
{
    expect_all_threads_pass(vote, 3, 40);
}

static __global__ void calculate(int *passed)
{
    bool verdict = __popc(0xf1) == 5 && __popcll(~0ull) == 64;
    verdict &= __ffs(0) == 0 && __ffs(8) == 4 && __ffsll(1ll << 40) == 41;
    verdict &= __umul64hi(~0ull, 10) == 9;
    verdict &= min(-1, 2) == -1 && max(3u, 2u) == 3 && min(nan(""), 2.0) == 2.0;
    verdict &= isnan(nan("")) && fmax(nan(""), 1.0) == 1.0;
    verdict &= gridDim.x == 2 && blockDim.x == 3 && blockDim.y == 1 && warpSize == 32;
    report(passed, verdict);
}

static void arithmetic()
{
    expect_all_threads_pass(calculate, 2, 3);
}

template <typename T> static __global__ void combine(const T *offset, T *slots)
{
    T number = __ldg(offset) + blockIdx.x * blockDim.x + threadIdx.x;
    atomicAdd(&slots[0], number);
    atomicMin(&slots[1], number);
    atomicMax(&slots[2], number);
    atomicOr(&slots[3], number);
    if (atomicCAS(&slots[4], 0, number) == 0)
        atomicAdd(&slots[5], 1);
    if (atomicExch(&slots[6], number) == 0)
        atomicAdd(&slots[5], 1);
}

template <typename T> static void expect_atomics_from(T first)
{
    T *slots = upload<T>({0, ~T(0), 0, 0, 0, 0, 0});
    CHECK(LAUNCH(combine<T>, 4, 64, nullptr, upload<T>({first}), slots));
    std::vector<T> result = download(slots, 7);
    EXPECT(result[0] == 256 * first + 255 * 128);
    EXPECT(result[1] == first && result[2] == first + 255 && result[3] == first + 255);
    EXPECT(result[4] >= first && result[5] == 2 && result[6] >= first);
}

static void atomics()
{
    expect_atomics_from(1u << 10);
    expect_atomics_from(1ull << 40);
}

static __global__ void sign_in(unsigned *count, unsigned *order)
{
    order[atomicAdd(count, 1)] = blockIdx.x * blockDim.x + threadIdx.x;
}

// Prints the block and thread of each arrival.
static void print_order()
{
    constexpr unsigned grid = 7, block = 70;
    unsigned *order = device_array<unsigned>(grid * block);
    CHECK(LAUNCH(sign_in, grid, block, nullptr, upload<unsigned>({0}), order));
    for (unsigned index : download(order, grid * block))
        printf("%u %u\n", index / block, index % block);
}
