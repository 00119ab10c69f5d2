// Runs kernels. The other half of this interface is meet_block and meet_warp in intrinsics.h.
#pragma once

#include "cuda_runtime.h"

namespace stand_in
{

constexpr unsigned block_size_limit = 1024;

// Runs every thread of the kernel to its end, and dies if they cannot all get there.
void run_grid(const kernel_launch &launch);

// The name of the kernel that the calling host thread is running, or null.
const char *running_kernel();

} // namespace stand_in
