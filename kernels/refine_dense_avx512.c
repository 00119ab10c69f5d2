#define FORM(name) name##_avx512
#include "kernels/refine_dense_loops.h"
