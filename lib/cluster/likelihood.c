#include "lib/cluster/likelihood.h"

#include <math.h>

#include "lib/kinds/clusters/clusters.h"

/* Without it, a column that is constant in each cluster would outweigh all others. */
#define LEAST_VARIANCE 0.01

#define PRICE 0.1

double likelihood_of(const struct unit_rows *rows, size_t n, size_t k, const label *labels)
{
    size_t width = rows->terms - 1;
    double constant = standardized_constant(width);
    double *sums = memory_zeroed(k * width, sizeof *sums);
    double *squares = memory_zeroed(width, sizeof *squares);
    double sizes[MAX_CLUSTERS] = {0};
    double total = -PRICE * log((double)k) - (double)(k * width) * log((double)n) / (4 * (double)n);

    for (size_t row = 0; row < n; row++) {
        const double *values = rows->values + rows->starts[row];
        double length = constant / values[width];
        sizes[labels[row]]++;
        for (size_t j = 0; j < width; j++) {
            sums[labels[row] * width + j] += values[j] * length;
            squares[j] += values[j] * length * values[j] * length;
        }
    }
    for (size_t c = 0; c < k; c++) {
        total += sizes[c] / (double)n * log(MAX(sizes[c], 1) / (double)n);
        for (size_t j = 0; j < width; j++)
            squares[j] -= sums[c * width + j] * sums[c * width + j] / MAX(sizes[c], 1);
    }
    for (size_t j = 0; j < width; j++)
        total -= log(MAX(squares[j], 0) / (double)MAX(n - k, 1) + LEAST_VARIANCE) / 2;
    free(sums);
    free(squares);
    return total;
}
