#define FORM(name) name##_avx2
#include "kernels/line_sums_loops.h"
