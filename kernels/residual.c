#define FORM(name) name##_portable
#include "kernels/residual_loops.h"

struct error_sums blend_measure_portable(double *predicted, struct blend blend, const double *model,
                                         const double *term, const double *target, size_t rows)
{
    double squares = 0;
    double sizes = 0;

#pragma omp simd reduction(+ : squares, sizes)
    for (size_t row = 0; row < rows; row++) {
        predicted[row] = blend.model * model[row] + blend.term * term[row];
        double error = predicted[row] - target[row];
        squares += error * error;
        sizes += fabs(error);
    }
    return (struct error_sums){squares, sizes};
}
