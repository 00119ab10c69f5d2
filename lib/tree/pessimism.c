#include "lib/tree/pessimism.h"

#include <math.h>
#include <stddef.h>

struct pessimism pessimism_of(double percent)
{
    static const float levels[] = {0, 0.001F, 0.005F, 0.01F, 0.05F, 0.10F, 0.20F, 0.40F, 1};
    static const float deviates[] = {4, 3.09F, 2.58F, 2.33F, 1.65F, 1.28F, 0.84F, 0.25F, 0};
    float confidence = (float)percent / 100;
    size_t i = 1;

    while (confidence > levels[i])
        i++;
    float deviate = deviates[i - 1] + (deviates[i] - deviates[i - 1]) *
                                          (confidence - levels[i - 1]) /
                                          (levels[i] - levels[i - 1]);
    return (struct pessimism){confidence, deviate * deviate};
}

static float extra_if_flawless(struct pessimism pessimism, float n)
{
    return (float)(n * (1 - exp(log((double)pessimism.confidence) / n)));
}

static float extra_if_flawed(struct pessimism pessimism, float n, float errors)
{
    float square = pessimism.square;
    double f = errors + 0.5;

    if (f >= n)
        return (float)(0.67 * (n - errors));
    float rate =
        (float)((f + square / 2 + sqrt(square * (f * (1 - f / n) + square / 4))) / (n + square));
    return n * rate - errors;
}

float pessimistic_errors(struct pessimism pessimism, float weight, float errors)
{
    if (errors >= 0.9999)
        return errors + extra_if_flawed(pessimism, weight, errors);
    float flawless = extra_if_flawless(pessimism, weight);
    if (errors < 0.000001)
        return errors + flawless;
    return errors + (flawless + errors * (extra_if_flawed(pessimism, weight, 1) - flawless));
}
