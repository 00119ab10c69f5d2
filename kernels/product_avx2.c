#define FORM(name) name##_avx2
#include "kernels/product_loops.h"
