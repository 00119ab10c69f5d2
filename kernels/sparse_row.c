#include "kernels/sparse_row.h"

void sparse_row_add_portable(double *restrict sums, double times, struct sparse_row row)
{
    for (size_t i = 0; i < row.count; i++)
        sums[row.columns[i]] += times * row.values[i];
}

void sparse_row_add_lanes_portable(double (*restrict sums)[SPARSE_LANES],
                                   const double times[SPARSE_LANES], struct sparse_row row)
{
    for (size_t i = 0; i < row.count; i++)
        for (size_t lane = 0; lane < SPARSE_LANES; lane++)
            sums[row.columns[i]][lane] += times[lane] * row.values[i];
}
