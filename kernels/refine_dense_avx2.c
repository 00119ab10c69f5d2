#define FORM(name) name##_avx2
#include "kernels/refine_dense_loops.h"
