#define FORM(name) name##_portable
#include "kernels/entropy_loops.h"
