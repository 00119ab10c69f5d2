/* The threads that share one item: a warp, or a whole block. Sums have a fixed order. */
#ifndef ADIT_KERNELS_TEAM_CUH
#define ADIT_KERNELS_TEAM_CUH

#include "kernels/device.cuh"

/* The item that this thread's team works on. */
template <unsigned TEAM> static __device__ size_t team_item()
{
    return (size_t(blockIdx.x) * BLOCK + threadIdx.x) / TEAM;
}

template <unsigned TEAM> static __device__ void team_sync()
{
    if (TEAM == WARP)
        __syncwarp();
    else
        __syncthreads();
}

/* Every thread gets the result. */
template <typename T> static __device__ T warp_sum(T value)
{
    for (unsigned distance = WARP / 2; distance; distance /= 2)
        value += __shfl_xor_sync(WHOLE_WARP, value, int(distance));
    return value;
}

/* The sum of this thread's value and those of the threads before it. */
template <typename T> static __device__ T warp_running_sum(T value)
{
    for (unsigned distance = 1; distance < WARP; distance *= 2) {
        T before = __shfl_up_sync(WHOLE_WARP, value, distance);
        value += threadIdx.x % WARP >= distance ? before : 0;
    }
    return value;
}

template <unsigned TEAM> static __device__ double team_sum(double value)
{
    __shared__ double of_warp[BLOCK / WARP];

    value = warp_sum(value);
    if (TEAM == WARP)
        return value;
    if (threadIdx.x % WARP == 0)
        of_warp[threadIdx.x / WARP] = value;
    __syncthreads();
    value = 0;
    for (double part : of_warp)
        value += part;
    __syncthreads();
    return value;
}

#endif
