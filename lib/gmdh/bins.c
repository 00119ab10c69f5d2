#include "lib/gmdh/bins.h"

#include "lib/base/sort.h"
#include "lib/base/team.h"

enum { MOST_KNOTS = 64, LEAST_GROUPED = 4, MOST_GROUPED = 31 };

struct cutting {
    struct bins *bins;
    const struct sample *sample;
    const struct inputs *inputs;
};

/* A small power of ten has no exact double, but its inverse has. */
static double times_power_of_ten(double value, int exponent)
{
    return exponent < 0 ? value / pow(10, -exponent) : value * pow(10, exponent);
}

double roundest_between(double low, double high)
{
    if (low < 0 && high >= 0)
        return 0;
    int top = (int)floor(log10(fmax(fabs(low), fabs(high))));
    for (int exponent = top; exponent > top - 15; exponent--) {
        for (int step = 5; step > 0; step -= 4) {
            double middle = times_power_of_ten(low / 2 + high / 2, -exponent);
            double round_one = times_power_of_ten(round(middle / step) * step, exponent);
            if (round_one >= low && round_one <= high)
                return round_one;
        }
    }
    return high;
}

/* A date's knots are round in the unit that it is counted in. */
static void find_knots(real_array *knots, const double *sorted, size_t count, double step)
{
    for (size_t i = 0; i < count && knots->count <= MOST_KNOTS; i++)
        if (!i || sorted[i] > sorted[i - 1])
            array_push(knots, sorted[i]);
    if (knots->count <= MOST_KNOTS)
        return;
    knots->count = 0;
    for (size_t i = 0; i + 1 < MOST_KNOTS; i++) {
        double low = sorted[count * (2 * i + 1) / (2 * MOST_KNOTS)];
        double high = sorted[count * (2 * i + 3) / (2 * MOST_KNOTS)];
        double knot = low < high ? roundest_between(low / step, high / step) * step : low;
        if (!knots->count || knot > knots->at[knots->count - 1])
            array_push(knots, knot);
    }
    array_push(knots, INFINITY);
}

static bool are_consecutive_integers(const real_array *values)
{
    for (size_t i = 0; i < values->count; i++)
        if (values->at[i] != floor(values->at[0]) + (double)i)
            return false;
    return true;
}

static void place_knots(void *context, size_t index)
{
    const struct cutting *cutting = context;
    const struct formula *formula = cutting->inputs->formula;
    struct binned_source *binned = &cutting->bins->sources.at[index];
    const struct formula_source *source = &formula->sources.at[binned->source];
    const double *cells = page_cells(cutting->sample->page, binned->source);
    size_t count = cutting->sample->count;

    binned->is_number = source->kind != FEATURE_CATEGORY;
    if (binned->is_number) {
        double *sorted = memory_resize(NULL, count, sizeof *sorted);
        for (size_t row = 0; row < count; row++)
            sorted[row] = filled_cell(source, cells[row]);
        reals_sort(sorted, count);
        find_knots(&binned->knots, sorted, count,
                   formula_counting(formula, cutting->inputs->sources[binned->source].first).step);
        free(sorted);
    }
    binned->count = binned->is_number ? binned->knots.count : source->values.count;
    binned->has_groups =
        !binned->is_number || (binned->count >= LEAST_GROUPED && binned->count <= MOST_GROUPED &&
                               !source->dates.unit && are_consecutive_integers(&binned->knots));
}

static void bin_block(void *context, size_t index)
{
    const struct cutting *cutting = context;
    const struct formula *formula = cutting->inputs->formula;
    struct row_block block = sample_block(cutting->sample, index);
    size_t width = cutting->bins->sources.count;
    size_t first = index * FACTOR_ROWS;

    for (size_t i = 0; i < width; i++) {
        const struct binned_source *binned = &cutting->bins->sources.at[i];
        const double *cells = page_cells(block.page, binned->source) + first;
        double standard[FACTOR_ROWS];
        inputs_multiply(cutting->inputs, &cutting->inputs->sources[binned->source].first,
                        binned->is_number, block, standard);
        for (size_t row = 0; row < block.count; row++) {
            double x = filled_cell(&formula->sources.at[binned->source], cells[row]);
            size_t bin = binned->is_number ? bin_of(&binned->knots, x) : (size_t)x;
            cutting->bins->cells[(first + row) * width + i] =
                (struct binned_cell){(float)standard[row], (uint32_t)(binned->first + bin)};
        }
    }
}

void bins_cut(struct bins *bins, const struct sample *sample, const struct inputs *inputs,
              const index_array *sources)
{
    struct cutting cutting = {bins, sample, inputs};

    *bins = (struct bins){0};
    for (size_t i = 0; i < sources->count; i++)
        array_push(&bins->sources, (struct binned_source){.source = sources->at[i]});
    team_for(sources->count, place_knots, &cutting);
    for (size_t i = 0; i < sources->count; i++) {
        bins->sources.at[i].first = bins->count;
        bins->count += bins->sources.at[i].count;
    }
    bins->cells = memory_resize(NULL, sample->count * sources->count, sizeof *bins->cells);
    team_for(sample_blocks(sample), bin_block, &cutting);
}

void bins_free(struct bins *bins)
{
    for (size_t i = 0; i < bins->sources.count; i++)
        array_free(&bins->sources.at[i].knots);
    array_free(&bins->sources);
    free(bins->cells);
}
