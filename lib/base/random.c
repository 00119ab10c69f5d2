#include "lib/base/random.h"

#include <math.h>

/* Box and Muller's transform. */
double random_normal(struct random *random)
{
    double radius = sqrt(-2 * log(1 - random_uniform(random)));

    return radius * cos(2 * M_PI * random_uniform(random));
}

/* Floyd's sampling: one draw a member, however dense the subset. */
void random_subset(struct random *random, size_t bound, size_t count, uint64_t *marks,
                   uint32_t *out)
{
    for (size_t top = bound - count; top < bound; top++) {
        size_t drawn = random_below(random, top + 1);
        bits_set(marks, bits_test(marks, drawn) ? top : drawn);
    }
    for (size_t w = 0; w < bits_words(bound); w++) {
        if (marks[w]) {
            out = word_list(marks[w], w * 64, out);
            marks[w] = 0;
        }
    }
}

void random_order(struct random *random, uint32_t *out, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        size_t other = random_below(random, i + 1);
        out[i] = out[other];
        out[other] = (uint32_t)i;
    }
}
