#define FORM(name) name##_portable
#include "kernels/refine_dense_loops.h"
