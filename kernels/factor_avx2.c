#define FORM(name) name##_avx2
#include "kernels/factor_loops.h"
