#include "lib/tree/prune.h"

struct error_estimator error_estimator_of(double percent)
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
    return (struct error_estimator){confidence, deviate * deviate};
}

static float extra_without_errors(struct error_estimator estimator, float n)
{
    return (float)(n * (1 - exp(log((double)estimator.confidence) / n)));
}

static float extra_with_errors(struct error_estimator estimator, float n, float errors)
{
    float square = estimator.square;
    double f = errors + 0.5;

    if (f >= n)
        return (float)(0.67 * (n - errors));
    float rate =
        (float)((f + square / 2 + sqrt(square * (f * (1 - f / n) + square / 4))) / (n + square));
    return n * rate - errors;
}

float error_estimate(struct error_estimator estimator, float weight, float errors)
{
    if (errors >= 0.9999)
        return errors + extra_with_errors(estimator, weight, errors);
    float if_none = extra_without_errors(estimator, weight);
    if (errors < 0.000001)
        return errors + if_none;
    return errors + (if_none + errors * (extra_with_errors(estimator, weight, 1) - if_none));
}
