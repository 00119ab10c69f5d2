#include "lib/eval/residuals.h"

#include <math.h>

/* Two passes over the new values, and then the merging rule of Chan, Golub and LeVeque. */
void residuals_add(struct residuals *residuals, const double *truths, const double *predictions,
                   size_t count)
{
    struct residuals part = {.count = count};

    if (!count)
        return;
    if (!residuals->count)
        residuals->origin = truths[0];
    for (size_t i = 0; i < count; i++) {
        long double error = (long double)truths[i] - predictions[i];
        part.mean += truths[i] - residuals->origin;
        part.squared += error * error;
        part.absolute += fabsl(error);
    }
    part.mean /= count;
    for (size_t i = 0; i < count; i++) {
        long double deviation = truths[i] - residuals->origin - part.mean;
        part.scatter += deviation * deviation;
    }

    long double shift = part.mean - residuals->mean;
    long double share = (long double)count / (residuals->count + count);
    residuals->scatter += part.scatter + shift * shift * share * residuals->count;
    residuals->mean += shift * share;
    residuals->squared += part.squared;
    residuals->absolute += part.absolute;
    residuals->count += count;
}

double residuals_rmse(const struct residuals *residuals)
{
    return (double)sqrtl(residuals->squared / residuals->count);
}

double residuals_mae(const struct residuals *residuals)
{
    return (double)(residuals->absolute / residuals->count);
}

double residuals_r2(const struct residuals *residuals)
{
    if (residuals->scatter == 0)
        return residuals->squared == 0;
    return (double)(1 - residuals->squared / residuals->scatter);
}
