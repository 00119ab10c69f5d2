#include "lib/kinds/classes/shrink.h"

#include "lib/base/memory.h"

/* A split counts half if its node has STRENGTH cases, or a twentieth of all if that is less. */
#define STRENGTH 30.0
#define STRENGTH_SHARE 0.05

/* With over a hundred classes the floor falls, so that together they take no more than 1%. */
#define FLOOR 1e-4
#define ALL_FLOORS 0.01

/* Long sums run in so many lanes, which do not wait for each other. */
enum { LANES = 8 };

static double sum(const double *values, size_t count)
{
    double lanes[LANES] = {0};
    double total = 0;
    size_t i = 0;

    for (; i + LANES <= count; i += LANES)
        for (size_t lane = 0; lane < LANES; lane++)
            lanes[lane] += values[i + lane];
    for (size_t lane = 0; lane < LANES; lane++)
        total += lanes[lane];
    for (; i < count; i++)
        total += values[i];
    return total;
}

void shrink_root(double *probabilities, const double *weights, size_t classes)
{
    double total = sum(weights, classes) + (double)classes / 2;

    for (size_t k = 0; k < classes; k++)
        probabilities[k] = (weights[k] + 0.5) / total;
}

double shrink_trust(double parent, double cases)
{
    return parent / (parent + MIN(STRENGTH, STRENGTH_SHARE * cases));
}

void shrink_finish(double *probabilities, size_t classes)
{
    double least = MIN(FLOOR, ALL_FLOORS / (double)classes);

    for (size_t k = 0; k < classes; k++)
        probabilities[k] = MAX(probabilities[k], least);
    double total = sum(probabilities, classes);
    for (size_t k = 0; k < classes; k++)
        probabilities[k] /= total;
}

/* p = p(parent) + trust (f - f(parent)), where f are the shares. */
void shrink_child(double *probabilities, const double *weights, const double *parent_weights,
                  size_t classes, double cases)
{
    double own = sum(weights, classes);
    double parent = sum(parent_weights, classes);

    if (!(own > 0 && parent > 0))
        return;
    double trust = shrink_trust(parent, cases);
    for (size_t k = 0; k < classes; k++)
        probabilities[k] += trust * (weights[k] / own - parent_weights[k] / parent);
    shrink_finish(probabilities, classes);
}
