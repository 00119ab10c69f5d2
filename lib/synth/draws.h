/* The laws that baskets and documents have in common. */
#ifndef ADIT_SYNTH_DRAWS_H
#define ADIT_SYNTH_DRAWS_H

#include "lib/base/random.h"

/* Rank r, from 1 to `count`, is drawn in proportion to about r^-skew. */
struct zipf {
    size_t count;
    double power; /* 1 - skew */
    double reach; /* the integral of x^-skew from 1 to count + 1 */
};

struct zipf zipf_create(size_t count, double skew);

/* Gives the rank less one. */
size_t zipf_draw(const struct zipf *zipf, struct random *random);

/* One more than a log-normal number, rounded at random so that the mean is kept; `most` at most. */
size_t draw_length(double mean, size_t most, struct random *random);

#endif
