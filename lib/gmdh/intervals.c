/* The errors that prediction intervals are made of. */
#include "lib/base/sort.h"
#include "lib/gmdh/candidates.h"
#include "lib/gmdh/describe.h"
#include "lib/gmdh/influence.h"

enum { MOST_BANDS = 5, LEAST_BAND_ROWS = 200, LEAST_COMPLETE_ROWS = 30, LEAST_GAP_ROWS = 10 };

/* The errors of fewer rows than this say too little of how a series has changed. */
enum { LEAST_LATEST_ROWS = 10 };

/* With more terms, leverages cost more than the fit did, and all rows are given their mean. */
enum { MOST_LEVERED_TERMS = 200 };

/* What an imagined gap does is measured on so many blocks. */
enum { BLANKED_BLOCKS = 4 };

/* Each row's error if the fit had not seen it. */
static double *left_out_errors(const struct final_model *model, const struct equations *equations,
                               const struct cholesky *factor)
{
    const index_array *terms = &model->solution->terms;

    if (factor && terms->count <= MOST_LEVERED_TERMS) {
        double *inverse = cholesky_invert(factor);
        struct influence influence = {model->sample,
                                      model->terms,
                                      equations,
                                      terms,
                                      inverse,
                                      terms->count,
                                      .residuals = model->residuals};
        influence_measure(&influence);
        free(influence.variances);
        free(inverse);
        return influence.left_out;
    }
    double *errors = memory_zeroed(model->sample->count, sizeof *errors);
    double leverage = fmin((double)(terms->count + 1) / (double)equations->rows, MOST_LEVERAGE);
    for (size_t row = 0; row < model->sample->count; row++)
        errors[row] = model->residuals[row] / (1 - leverage);
    return errors;
}

/* A forecast follows the last part of a series, so it errs at least as much as that part did. */
static void widen_to_latest(const struct final_model *model, double *errors)
{
    const size_t *sizes = model->rows->sizes;
    enum part latest = sizes[HOLDOUT] >= LEAST_LATEST_ROWS ? HOLDOUT : VALIDATION;
    size_t count = model->sample->count;
    double fitted = 0;

    if (!model->rows->split.ordered || sizes[latest] < LEAST_LATEST_ROWS)
        return;
    for (size_t row = 0; row < count; row++)
        fitted += fabs(errors[row]) / (double)count;
    double growth = model->solution->errors[latest].linked / (double)sizes[latest] / fitted;
    for (size_t row = 0; isfinite(growth) && growth > 1 && row < count; row++)
        errors[row] *= growth;
}

/* The i-th of n errors stands at the share i / (n + 1), as a new one may fall on either side. */
static void find_quantiles(struct error_band *band, double *errors, size_t count)
{
    reals_sort(errors, count);
    for (size_t q = 0; q < ERROR_QUANTILES; q++) {
        double place = (double)(q * (count + 1)) / (ERROR_QUANTILES - 1) - 1;
        place = limits_apply((struct limits){0, (double)count - 1}, place);
        double low = errors[(size_t)place];
        double high = errors[(size_t)ceil(place)];
        band->quantiles[q] = fmin(low + (place - floor(place)) * (high - low), high);
    }
}

static void fill_bands(const struct final_model *model, const double *errors,
                       const index_array *rows)
{
    struct formula *formula = model->terms->inputs->formula;
    double scale = inputs_scale(model->terms->inputs, inputs_linked_target(model->terms->inputs));
    const double *targets = page_cells(model->sample->page, TARGET_SOURCE);
    size_t bands = MAX(MIN(rows->count / LEAST_BAND_ROWS, MOST_BANDS), 1);
    candidate *order = memory_resize(NULL, rows->count, sizeof *order);
    real_array within = {0};

    for (size_t i = 0; i < rows->count; i++) {
        uint32_t row = rows->at[i];
        double linked = formula->link == LINK_LOG ? log(targets[row]) : targets[row];
        order[i] = candidate_of(linked - model->residuals[row] * scale, 0, row);
    }
    for (size_t band = 0, first = 0; band < bands; band++) {
        size_t count = (rows->count - first) / (bands - band);
        struct error_band one = {.up_to = -INFINITY};
        candidates_select(order + first, rows->count - first, count, false);
        for (within.count = 0; within.count < count; first++) {
            array_push(&within, errors[candidate_term(order[first])] * scale);
            one.up_to =
                band + 1 < bands ? fmax(one.up_to, candidate_error(order[first])) : INFINITY;
        }
        find_quantiles(&one, within.at, count);
        array_push(&formula->bands, one);
    }
    array_free(&within);
    free(order);
}

/* Adds the changes of a term's values if the source were missing, or an unseen category. */
static void add_changes(const struct final_model *model, size_t place, size_t source,
                        struct row_block block, double *changes)
{
    const struct terms *terms = model->terms;
    const struct formula *formula = terms->inputs->formula;
    size_t term = model->solution->terms.at[place];
    double blank = formula->sources.at[source].kind == FEATURE_CATEGORY ? UNSEEN_VALUE : NAN;
    double values[FACTOR_ROWS], blanked[FACTOR_ROWS];
    double own = 1;

    term_values(terms, term, block, values);
    term_multiply_own(terms, term, source, &blank, 1, &own);
    term_other_values(terms, term, source, block, blanked);
    for (size_t row = 0; row < block.count; row++)
        changes[row] += model->solution->weights[place].high * (own * blanked[row] - values[row]);
}

static double imagined_gap_variance(const struct final_model *model, size_t source)
{
    const index_array *terms = &model->solution->terms;
    size_t blocks = sample_blocks(model->sample);
    double squares = 0;
    size_t rows = 0;

    for (size_t b = 0; b < blocks; b += divide_up(blocks, BLANKED_BLOCKS)) {
        struct row_block block = sample_block(model->sample, b);
        double changes[FACTOR_ROWS] = {0};
        for (size_t i = 0; i < terms->count; i++)
            if (term_reads(model->terms, terms->at[i], source))
                add_changes(model, i, source, block, changes);
        for (size_t row = 0; row < block.count; row++)
            squares += changes[row] * changes[row];
        rows += block.count;
    }
    return squares / (double)rows;
}

/* Beyond that of the complete rows. */
static double gap_variance(const struct final_model *model, size_t source, const double *errors,
                           double complete)
{
    const double *cells = page_cells(model->sample->page, source);
    double squares = 0;
    size_t gaps = 0;

    for (size_t row = 0; model->terms->inputs->sources[source].gaps && row < model->sample->count;
         row++) {
        squares += isnan(cells[row]) ? errors[row] * errors[row] : 0;
        gaps += isnan(cells[row]) != 0;
    }
    return gaps < LEAST_GAP_ROWS ? imagined_gap_variance(model, source)
                                 : fmax(squares / (double)gaps - complete, 0);
}

void intervals_calibrate(const struct final_model *model, const struct equations *equations,
                         const struct cholesky *factor)
{
    const struct inputs *inputs = model->terms->inputs;
    const struct sample *sample = model->sample;
    index_array gappy = solution_gappy_sources(model->solution, model->terms);
    double *errors = left_out_errors(model, equations, factor);
    index_array complete = {0};
    double variance = 0;

    widen_to_latest(model, errors);
    for (uint32_t row = 0; row < sample->count; row++)
        if (!page_has_gap(sample->page, &gappy, row))
            array_push(&complete, row);
    const index_array *rows =
        complete.count < LEAST_COMPLETE_ROWS ? &sample->page->parts[TRAINING] : &complete;
    if (equations->rows > model->solution->terms.count + equations->centred)
        fill_bands(model, errors, rows);
    for (size_t i = 0; i < rows->count; i++)
        variance += errors[rows->at[i]] * errors[rows->at[i]] / (double)rows->count;
    for (size_t i = 0; i < model->sources.count; i++)
        inputs->formula->sources.at[model->sources.at[i]].gap_error =
            sqrt(gap_variance(model, model->sources.at[i], errors, variance)) *
            inputs_scale(inputs, inputs_linked_target(inputs));
    array_free(&complete);
    array_free(&gappy);
    free(errors);
}
