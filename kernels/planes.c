#include "kernels/planes_loops.h"

const struct planes_kernels planes_portable = {range, split, join, scale, unscale};
