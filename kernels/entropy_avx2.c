#define FORM(name) name##_avx2
#include "kernels/entropy_loops.h"
