#include "lib/base/hypergeometric.h"

#include "lib/base/memory.h"

double *log_factorials_create(size_t most)
{
    double *table = memory_zeroed(most + 1, sizeof *table);
    int sign;

    for (size_t n = 2; n <= most; n++)
        table[n] = lgamma_r((double)n + 1, &sign);
    return table;
}
