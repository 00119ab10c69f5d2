#define FORM(name) name##_portable
#include "kernels/factor_loops.h"
