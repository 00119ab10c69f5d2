// The CUDA_STAND_IN_* variables, which cuda_runtime.h describes.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <vector>

namespace stand_in
{

enum class driver_state { none, stub, old, current };

struct machine_settings {
    driver_state driver;
    std::vector<size_t> device_memory; // an entry for each device
    int too_old;                       // how many of them, from the first, run no kernel
    uint64_t seed;
    uint64_t failing_call; // 0 for none
    uint64_t start_seconds;
    int log; // a file descriptor, or -1
};

// Reads the environment on the first call, and dies of a malformed value.
const machine_settings &settings();

// The next number in the sequence that the seed starts. The bound must be positive.
uint32_t random_below(uint32_t bound);

} // namespace stand_in
