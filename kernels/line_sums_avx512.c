#define FORM(name) name##_avx512
#include "kernels/line_sums_loops.h"
