#define FORM(name) name##_avx512
#include "kernels/product_loops.h"
