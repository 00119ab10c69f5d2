/* The hypergeometric distribution's upper tail, which is Fisher's one-sided exact test. */
#ifndef ADIT_BASE_HYPERGEOMETRIC_H
#define ADIT_BASE_HYPERGEOMETRIC_H

#include <math.h>
#include <stddef.h>

#include "lib/base/simd.h"

/* ln 0! to ln most!, for the caller to free. */
double *log_factorials_create(size_t most);

HOST_AND_DEVICE double log_choose(const double *log_factorials, size_t n, size_t k)
{
    return log_factorials[n] - log_factorials[k] - log_factorials[n - k];
}

/* ln P(X >= hits) for a possible count past the mean, from which on the terms only shrink. */
HOST_AND_DEVICE double hypergeometric_log_far_tail(const double *log_factorials, size_t hits,
                                                   size_t drawn, size_t marked, size_t total)
{
    double spare = (double)total - (double)marked - (double)drawn;
    double term = 1; /* relative to the first, so that none underflows */
    double sum = 0;

    for (size_t k = hits; sum + term > sum; k++) {
        sum += term;
        term *= (double)(marked - k) * (double)(drawn - k) /
                ((double)(k + 1) * (spare + (double)(k + 1)));
    }
    return log_choose(log_factorials, marked, hits) +
           log_choose(log_factorials, total - marked, drawn - hits) -
           log_choose(log_factorials, total, drawn) + log(sum);
}

/*
 * ln P(X >= hits), where X counts the marked items among `drawn` that are taken from `total`
 * without replacement. `hits` is at most `drawn` and `marked`. The table must reach `total`.
 */
HOST_AND_DEVICE double hypergeometric_log_tail(const double *log_factorials, size_t hits,
                                               size_t drawn, size_t marked, size_t total)
{
    if (!hits || drawn + marked >= total + hits)
        return 0;
    if ((double)hits * (double)total > (double)drawn * (double)marked)
        return hypergeometric_log_far_tail(log_factorials, hits, drawn, marked, total);
    /* To draw fewer marked items is to draw more of the others. */
    return log1p(-exp(hypergeometric_log_far_tail(log_factorials, drawn - hits + 1, drawn,
                                                  total - marked, total)));
}

#endif
