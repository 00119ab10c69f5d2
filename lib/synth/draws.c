#include "lib/synth/draws.h"

#include <math.h>

#include "lib/base/memory.h"

/* The standard deviation of the logarithm of a length. */
#define LENGTH_SPREAD 0.6

struct zipf zipf_create(size_t count, double skew)
{
    double power = 1 - skew;
    double span = log((double)count + 1);

    return (struct zipf){count, power, power == 0 ? span : expm1(power * span) / power};
}

/* Inverts the integral. */
size_t zipf_draw(const struct zipf *zipf, struct random *random)
{
    double area = zipf->reach * random_uniform(random);
    double rank = exp(zipf->power == 0 ? area : log1p(zipf->power * area) / zipf->power);

    return (size_t)MIN(rank, (double)zipf->count) - 1;
}

size_t draw_length(double mean, size_t most, struct random *random)
{
    double factor = exp(LENGTH_SPREAD * (random_normal(random) - LENGTH_SPREAD / 2));
    double length = 1 + (mean - 1) * factor + random_uniform(random);

    return (size_t)MIN(length, (double)most);
}
