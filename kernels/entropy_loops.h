/* The loops of entropy.h, which the compiler vectorises. FORM(name) names them for the includer. */
#include <math.h>
#include <stdint.h>
#include <string.h>

#include "kernels/entropy.h"
#include "lib/base/simd.h"

/*
 * It is finite at 0. With x = 2^e m, m within a factor of
 * sqrt 2 of 1, and s = (m - 1) / (m + 1), ln m is 2 (s + s^3 / 3 + s^5 / 5 + ...).
 */
ALWAYS_INLINE double rough_log2(float x)
{
    enum { FRACTION_BITS = 23, HALF_ROOT_2 = 0x3f3504f3 };
    int32_t bits;

    memcpy(&bits, &x, sizeof bits);
    bits = (bits & INT32_MAX) - HALF_ROOT_2;
    int32_t exponent = bits >> FRACTION_BITS;
    bits = (bits & ((1 << FRACTION_BITS) - 1)) + HALF_ROOT_2;
    memcpy(&x, &bits, sizeof x);
    float s = (x - 1) / (x + 1);
    float square = s * s;
    float series = 1 + square * (1.0F / 3 + square * (1.0F / 5 + square * (1.0F / 7)));
    return (double)exponent + (float)(2 / M_LN2) * s * series;
}

ALWAYS_INLINE double rough_phis(double below, double all)
{
    float low = (float)below;
    float high = (float)(all - below);

    return low * rough_log2(low) + high * rough_log2(high);
}

void FORM(parted_phis)(double *restrict phis, const double *below, const double *all, size_t count)
{
    for (size_t i = 0; i < count; i++)
        phis[i] = rough_phis(below[i], all[i]);
}

/*
 * Within a stretch the phis of the sides, being convex, lie above their tangent at its start. The
 * rest is concave in each class's weight, so it is least where that weight is at one of its ends.
 */
void FORM(stretches_bound)(const struct stretches *stretches, const double *weights, double total)
{
    size_t count = stretches->count;
    double *restrict rough = stretches->rough;
    double *restrict fall = stretches->fall;
    double *restrict slope = stretches->slope;
    double *restrict phis = stretches->phis;

#pragma omp simd
    for (size_t s = 0; s <= count; s++) {
        double low = stretches->low[s];
        rough[s] = rough_phis(low, total);
        slope[s] = rough_log2((float)low) - rough_log2((float)(total - low));
        fall[s] = 0;
    }
    for (size_t k = 0; k < stretches->classes; k++) {
        const double *below = stretches->below + k * (count + 1);
        double all = weights[k];
#pragma omp simd
        for (size_t s = 0; s <= count; s++)
            rough[s] -= phis[s] = rough_phis(below[s], all);
#pragma omp simd
        for (size_t s = 0; s < count; s++) {
            double drop = phis[s + 1] - phis[s] - slope[s] * (below[s + 1] - below[s]);
            fall[s] += (drop + fabs(drop)) / 2;
        }
    }
}
