#define FORM(name) name##_portable
#define VECTOR_BYTES 16
#include "kernels/modules_loops.h"

size_t values_reaching_portable(uint32_t *places, const float *values, size_t first, size_t end,
                                float cutoff)
{
    size_t count = 0;

    for (size_t i = first; i < end; i++) {
        places[count] = (uint32_t)i;
        count += values[i] >= cutoff;
    }
    return count;
}
