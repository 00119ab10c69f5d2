#include "lib/cluster/validity.h"

#include <math.h>

#include "lib/base/memory.h"

#define TINY 1e-9

/*
 * With S_k a cluster's sum, r_k = |S_k|, I the sum of the r_k, and R the length of the whole sum:
 *
 *     CH = ((I - R) / (K - 1)) / ((n - I) / (n - K))
 *     DB = mean over k of the max over l of (s_k + s_l) / (1 - cos(S_k, S_l)),  s_k = 1 - r_k / n_k
 */
struct validity validity_of(size_t k, const size_t *sizes, const double *products)
{
    double lengths[MAX_CLUSTERS];
    double scatters[MAX_CLUSTERS];
    double n = 0;
    double inside = 0;
    double whole = 0;
    double db = 0;

    for (size_t a = 0; a < k; a++) {
        lengths[a] = sqrt(products[a * k + a]);
        scatters[a] = MAX(1 - lengths[a] / (double)sizes[a], 0);
        n += (double)sizes[a];
        inside += lengths[a];
    }
    for (size_t a = 0; a < k; a++) {
        double worst = 0;
        for (size_t b = 0; b < k; b++) {
            double apart = 1 - products[a * k + b] / MAX(lengths[a] * lengths[b], TINY);
            whole += products[a * k + b];
            if (b != a)
                worst = MAX(worst, (scatters[a] + scatters[b]) / MAX(apart, TINY));
        }
        db += worst;
    }
    double between = MAX(inside - sqrt(MAX(whole, 0)), 0) / (double)(k - 1);
    double within = MAX(n - inside, TINY) / MAX(n - (double)k, 1);
    return (struct validity){between / within, db / (double)k, inside / n};
}

struct validity validity_of_rounded(size_t k, const size_t *sizes, const int64_t *products,
                                    double scale)
{
    double *scaled = memory_resize(NULL, k * k, sizeof *scaled);

    for (size_t i = 0; i < k * k; i++)
        scaled[i] = (double)products[i] / (scale * scale);
    struct validity validity = validity_of(k, sizes, scaled);
    free(scaled);
    return validity;
}
