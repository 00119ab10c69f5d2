// What device code sees of CUDA: qualifiers, coordinates, barriers, warp functions and atomics.
#pragma once

#include <math.h>
#include <stdint.h>
#include <string.h>
#include <type_traits>

// NOLINTBEGIN(bugprone-reserved-identifier): the names are CUDA's.

#define __global__
#define __device__
#define __host__
#define __forceinline__ inline
#define __launch_bounds__(...)

// Blocks run one at a time, so one copy serves them all. The tag lets shared_memory.cc find the
// variable, and `used` keeps it writable. AddressSanitizer guards it only if its function has
// internal linkage or is neither inline nor a template.
#define __shared__ static __attribute__((used, abi_tag("cuda_shared")))

struct uint3 {
    unsigned x, y, z;
};

extern uint3 threadIdx, blockIdx, blockDim, gridDim;
constexpr int warpSize = 32;

namespace stand_in
{

// As the type of a parameter, takes no part in deducing T.
template <typename T> using converted_to = std::enable_if_t<true, T>;

struct call_site {
    const char *file;
    int line;

    static call_site here(const char *file = __builtin_FILE(), int line = __builtin_LINE())
    {
        return {file, line};
    }
};

enum class collective { sync, ballot, any, all, shuffle, shuffle_xor, shuffle_up, shuffle_down };

// Waits for the whole block. Returns whether any thread's predicate is true.
bool meet_block(call_site site, bool predicate);

// Waits for the lanes of `mask`. A shuffle returns the value that lane `source` gave; the others
// return the set of lanes that gave a value other than 0.
uint64_t meet_warp(collective operation, unsigned mask, uint64_t value, unsigned source = 0);

inline unsigned lane()
{
    return threadIdx.x % warpSize;
}

// The caller's place in its segment, where a warp is cut into segments of `width` lanes.
inline unsigned lane_in_segment(int width)
{
    return lane() & unsigned(width - 1);
}

template <typename T> T shuffle(collective operation, unsigned mask, T value, unsigned source)
{
    static_assert(std::is_arithmetic_v<T> && (sizeof(T) == 4 || sizeof(T) == 8));
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof value);
    bits = meet_warp(operation, mask, bits, source);
    memcpy(&value, &bits, sizeof value);
    return value;
}

// The types that have atomics. uint64_t, which is unsigned long, has none in CUDA either.
// Floating point is left out because its sums would differ from run to run.
template <typename T>
using atomic_word = std::enable_if_t<std::is_same_v<T, int> || std::is_same_v<T, unsigned> ||
                                         std::is_same_v<T, unsigned long long>,
                                     T>;

} // namespace stand_in

inline void __syncthreads(stand_in::call_site site = stand_in::call_site::here())
{
    stand_in::meet_block(site, false);
}

inline int __syncthreads_or(int predicate, stand_in::call_site site = stand_in::call_site::here())
{
    return stand_in::meet_block(site, predicate != 0);
}

inline void __syncwarp(unsigned mask = ~0u)
{
    stand_in::meet_warp(stand_in::collective::sync, mask, 0);
}

inline unsigned __ballot_sync(unsigned mask, int predicate)
{
    return unsigned(stand_in::meet_warp(stand_in::collective::ballot, mask, predicate != 0));
}

inline int __any_sync(unsigned mask, int predicate)
{
    return stand_in::meet_warp(stand_in::collective::any, mask, predicate != 0) != 0;
}

inline int __all_sync(unsigned mask, int predicate)
{
    return stand_in::meet_warp(stand_in::collective::all, mask, predicate == 0) == 0;
}

template <typename T> T __shfl_sync(unsigned mask, T value, int source, int width = warpSize)
{
    using namespace stand_in;
    unsigned first = lane() - lane_in_segment(width);
    return shuffle(collective::shuffle, mask, value, first + unsigned(source & (width - 1)));
}

template <typename T> T __shfl_xor_sync(unsigned mask, T value, int flip, int width = warpSize)
{
    using namespace stand_in;
    unsigned last = lane() | unsigned(width - 1);
    unsigned source = (lane() ^ unsigned(flip)) % warpSize;
    return shuffle(collective::shuffle_xor, mask, value, source <= last ? source : lane());
}

template <typename T> T __shfl_up_sync(unsigned mask, T value, unsigned step, int width = warpSize)
{
    using namespace stand_in;
    bool inside = step <= lane_in_segment(width);
    return shuffle(collective::shuffle_up, mask, value, inside ? lane() - step : lane());
}

template <typename T>
T __shfl_down_sync(unsigned mask, T value, unsigned step, int width = warpSize)
{
    using namespace stand_in;
    bool inside = step < unsigned(width) - lane_in_segment(width);
    return shuffle(collective::shuffle_down, mask, value, inside ? lane() + step : lane());
}

inline int __popc(unsigned bits)
{
    return __builtin_popcount(bits);
}

inline int __popcll(unsigned long long bits)
{
    return __builtin_popcountll(bits);
}

inline int __ffs(int bits)
{
    return __builtin_ffs(bits);
}

inline int __ffsll(long long bits)
{
    return __builtin_ffsll(bits);
}

inline unsigned long long __umul64hi(unsigned long long a, unsigned long long b)
{
    return (unsigned long long)(__uint128_t(a) * b >> 64);
}

template <typename T> T __ldg(const T *address)
{
    return *address;
}

// NOLINTEND(bugprone-reserved-identifier)

template <typename A, typename B, typename T = decltype(A() + B())> T min(A a, B b)
{
    if constexpr (std::is_floating_point_v<T>)
        return fmin(T(a), T(b));
    else
        return T(a) < T(b) ? T(a) : T(b);
}

template <typename A, typename B, typename T = decltype(A() + B())> T max(A a, B b)
{
    if constexpr (std::is_floating_point_v<T>)
        return fmax(T(a), T(b));
    else
        return T(a) > T(b) ? T(a) : T(b);
}

// Fibers never run at once, but ThreadSanitizer has to see that these accesses are atomic.
// They are relaxed, as CUDA's are.

template <typename T> T atomicAdd(T *address, stand_in::atomic_word<T> value)
{
    return __atomic_fetch_add(address, value, __ATOMIC_RELAXED);
}

template <typename T> T atomicOr(T *address, stand_in::atomic_word<T> value)
{
    return __atomic_fetch_or(address, value, __ATOMIC_RELAXED);
}

template <typename T> T atomicExch(T *address, stand_in::atomic_word<T> value)
{
    return __atomic_exchange_n(address, value, __ATOMIC_RELAXED);
}

template <typename T>
T atomicCAS(T *address, stand_in::atomic_word<T> expected, stand_in::atomic_word<T> value)
{
    __atomic_compare_exchange_n(address, &expected, value, false, __ATOMIC_RELAXED,
                                __ATOMIC_RELAXED);
    return expected;
}

template <typename T> T atomicMin(T *address, stand_in::atomic_word<T> value)
{
    return atomicExch(address, min(__atomic_load_n(address, __ATOMIC_RELAXED), value));
}

template <typename T> T atomicMax(T *address, stand_in::atomic_word<T> value)
{
    return atomicExch(address, max(__atomic_load_n(address, __ATOMIC_RELAXED), value));
}
