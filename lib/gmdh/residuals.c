/* What a solution leaves of the target, row by row. */
#include "lib/base/team.h"
#include "lib/gmdh/solution.h"

void solution_residuals(const struct solution *solution, const struct terms *terms,
                        struct row_block block, double *residuals)
{
    double values[FACTOR_ROWS];

    term_values(terms, terms_count(terms), block, residuals);
    for (size_t i = 0; i <= solution->terms.count; i++) {
        double weight = solution->weights[i].high;
        term_values(terms,
                    i < solution->terms.count ? solution->terms.at[i] : terms_count(terms) + 1,
                    block, values);
        for (size_t row = 0; row < block.count; row++)
            residuals[row] -= weight * values[row];
    }
}

struct subtracting {
    const struct solution *solution;
    const struct terms *terms;
    const struct sample *sample;
    double *residuals;
};

static void subtract_block(void *context, size_t index)
{
    const struct subtracting *job = context;

    solution_residuals(job->solution, job->terms, sample_block(job->sample, index),
                       job->residuals + index * FACTOR_ROWS);
}

void solution_sample_residuals(const struct solution *solution, const struct terms *terms,
                               const struct sample *sample, double *residuals)
{
    team_for(sample_blocks(sample), subtract_block,
             &(struct subtracting){solution, terms, sample, residuals});
}

/* A prediction is y times a ratio, and a row's weight has y in it once already. */
void solution_rescale(struct solution *solution, const struct terms *terms,
                      const struct sample *sample)
{
    const double *targets = page_cells(sample->page, TARGET_SOURCE);
    struct double_double *intercept = &solution->weights[solution->terms.count];
    double *residuals = memory_zeroed(sample->count, sizeof *residuals);
    double scale = inputs_scale(terms->inputs, LOG_TARGET_INPUT);
    double products = 0;
    double squares = 0;

    solution_sample_residuals(solution, terms, sample, residuals);
    for (size_t row = 0; row < sample->count; row++) {
        double weight =
            sample_weight(sample, row) * (targets[row] / inputs_scale(terms->inputs, TARGET_INPUT));
        double ratio = exp(-residuals[row] * scale);
        products += weight * ratio;
        squares += weight * ratio * ratio;
    }
    if (isnormal(products / squares))
        *intercept =
            double_double_add(*intercept, double_double_of(log(products / squares) / scale));
    free(residuals);
}
