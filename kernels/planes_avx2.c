#include "kernels/planes_loops.h"

const struct planes_kernels planes_avx2 = {range, split, join, scale, unscale};
