#define FORM(name) name##_portable
#include "kernels/offspring_loops.h"

size_t errors_within_portable(uint32_t *terms, const double *errors, double cutoff, size_t width)
{
    size_t count = 0;

    for (size_t j = 0; j < width; j++)
        if (errors[j] <= cutoff)
            terms[count++] = (uint32_t)j;
    return count;
}
