#include "lib/eval/forecasts.h"

#include <math.h>

#include "lib/base/sort.h"
#include "lib/base/team.h"

#define LEAST_PROBABILITY 1e-6

void forecasts_add(struct forecasts *forecasts, const double *probabilities, uint32_t truth)
{
    array_append(&forecasts->probabilities, probabilities, forecasts->classes);
    array_push(&forecasts->truths, truth);
}

void forecasts_free(struct forecasts *forecasts)
{
    array_free(&forecasts->probabilities);
    array_free(&forecasts->truths);
}

double forecasts_log_loss(const struct forecasts *forecasts)
{
    double sum = 0;

    for (size_t row = 0; row < forecasts->truths.count; row++) {
        const double *given = forecasts->probabilities.at + row * forecasts->classes;
        uint32_t truth = forecasts->truths.at[row];
        sum -= log(fmax(truth < forecasts->classes ? given[truth] : 0, LEAST_PROBABILITY));
    }
    return sum / (double)forecasts->truths.count;
}

struct areas {
    const struct forecasts *forecasts;
    double *by_class;
};

/* The bits of a probability sort as it does. Below them goes whether the record is of the class. */
static void measure_area(void *context, size_t class)
{
    const struct areas *areas = context;
    const struct forecasts *forecasts = areas->forecasts;
    size_t count = forecasts->truths.count;
    uint64_t *keys = memory_resize(NULL, count, sizeof *keys);
    double won = 0, all_hits = 0, misses_below = 0;

    for (size_t row = 0; row < count; row++) {
        memcpy(&keys[row], &forecasts->probabilities.at[row * forecasts->classes + class], 8);
        keys[row] = keys[row] << 1 | (forecasts->truths.at[row] == class);
    }
    words_sort(keys, count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        double hits = 0;
        for (; end < count && keys[end] >> 1 == keys[first] >> 1; end++)
            hits += (double)(keys[end] & 1);
        double misses = (double)(end - first) - hits;
        won += hits * (misses_below + misses / 2);
        misses_below += misses;
        all_hits += hits;
    }
    areas->by_class[class] = all_hits && misses_below ? won / (all_hits * misses_below) : NAN;
    free(keys);
}

double forecasts_auc(const struct forecasts *forecasts)
{
    struct areas areas = {forecasts, memory_zeroed(forecasts->classes, sizeof(double))};
    double sum = 0, known = 0;

    team_for(forecasts->classes, measure_area, &areas);
    for (size_t k = 0; k < forecasts->classes; k++) {
        if (!isnan(areas.by_class[k])) {
            sum += areas.by_class[k];
            known++;
        }
    }
    free(areas.by_class);
    return known ? sum / known : NAN;
}
