/* The loops of offspring.h that the compiler vectorises. FORM(name) names them for the includer. */
#include <math.h>

#include "kernels/offspring.h"

void FORM(relaxed_score)(double *errors, const struct relaxed *model,
                         const struct term_products *products)
{
    const struct relaxed f = *model;
    const struct term_products x = *products;
    double inverse = relaxed_inverse(model);

#pragma omp simd
    for (size_t j = 0; j < x.width; j++) {
        double on_a = f.blend.model * f.parent.a[j] + f.blend.term * f.last.a[j];
        double on_b = f.blend.model * f.parent.b[j] + f.blend.term * f.last.b[j];
        double along = on_a * inverse;
        double pivot = x.squares.a[j] - on_a * along;
        double b = (x.target.a[j] - on_a) / pivot;
        double a = 1 - b * along;
        f.terms.a[j] = on_a;
        f.terms.b[j] = on_b;
        errors[j] = (pivot > LEAST_PIVOT ? x.total : INFINITY) +
                    a * (a * f.square_b - 2 * f.target_b) +
                    b * (b * x.squares.b[j] + 2 * (a * on_b - x.target.b[j]));
    }
}

void FORM(refitted_grow)(struct refitted *child, const struct refitted *parent,
                         const struct direction *direction, size_t width)
{
    const struct refitted to = *child;
    const struct refitted from = *parent;
    const struct direction w = *direction;

#pragma omp simd
    for (size_t j = 0; j < width; j++) {
        double u = w.terms.a[j];
        double t = w.terms.b[j];
        to.squares.a[j] = from.squares.a[j] - u * u;
        to.squares.b[j] = from.squares.b[j] - u * (2 * t - w.kappa * u);
        to.residuals.a[j] = from.residuals.a[j] - w.theta * u;
        to.residuals.b[j] = from.residuals.b[j] - (w.theta * t + u * (w.rho - w.theta * w.kappa));
    }
    child->error = from.error - w.theta * (2 * w.rho - w.theta * w.kappa);
}

void FORM(refitted_score)(double *errors, const struct refitted *model, size_t width)
{
    const struct refitted f = *model;

#pragma omp simd
    for (size_t j = 0; j < width; j++) {
        double b = f.residuals.a[j] / f.squares.a[j];
        errors[j] = (f.squares.a[j] > LEAST_PIVOT ? f.error : INFINITY) -
                    b * (2 * f.residuals.b[j] - b * f.squares.b[j]);
    }
}
