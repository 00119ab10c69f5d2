#include "lib/gmdh/gaps.h"

/* Rows with gaps get a weight of their own only if the others are so many, and so many a term. */
enum { LEAST_COMPLETE_ROWS = 30, COMPLETE_ROWS_A_TERM = 5 };

/* However well the complete rows fit, the others keep this share of the target's variance. */
#define LEAST_COMPLETE_ERROR 1e-10

bool gaps_find_fills(struct inputs *inputs, struct rows *rows)
{
    struct sample sample = {0};
    index_array gappy = {0};

    for (uint32_t s = FIRST_SOURCE; s < rows->sources.count; s++)
        if (inputs->sources[s].has_gaps)
            array_push(&gappy, s);
    bool ok = !gappy.count || sample_take(&sample, rows, &gappy);
    if (ok)
        sample_find_fills(&sample, inputs->formula, &gappy);
    sample_free(&sample);
    array_free(&gappy);
    return ok;
}

/* Of the fitted rows, as shares of the target's mean square. */
struct gap_errors {
    double complete_rows, gap_rows;
    double complete, gap;
};

static struct gap_errors gap_errors_of(const struct solution *solution, const struct rows *all)
{
    const struct part_errors *a = &solution->errors[TRAINING];
    const struct part_errors *b = &solution->errors[VALIDATION];
    double rows = (double)rows_fitted(all);
    double gaps = (double)(a->gaps + b->gaps);
    double variance = (a->target_squares + b->target_squares) / rows;

    return (struct gap_errors){rows - gaps, gaps,
                               (a->squares[false] + b->squares[false]) / (rows - gaps) / variance,
                               (a->squares[true] + b->squares[true]) / gaps / variance};
}

bool gaps_aside_is_exact(const struct solution *solution, const struct rows *rows)
{
    return gap_errors_of(solution, rows).complete < ERROR_FLOOR;
}

bool gaps_weigh(const struct solution *solution, const struct terms *terms, struct rows *rows)
{
    struct weighting *weighting = &rows->weighting;
    struct gap_errors errors = gap_errors_of(solution, rows);
    double before = weighting->sources.count ? weighting->gap / weighting->complete : 1;
    double ratio = fmax(errors.complete, LEAST_COMPLETE_ERROR) / errors.gap;
    size_t needed = MAX(LEAST_COMPLETE_ROWS, COMPLETE_ROWS_A_TERM * solution->terms.count);

    if (!(ratio < before / 2) || errors.complete_rows < (double)needed)
        return false;
    detail("rows with gaps get the weight %.3g", ratio);
    array_free(&weighting->sources);
    weighting->sources = solution_gappy_sources(solution, terms);
    weighting->complete =
        (errors.complete_rows + errors.gap_rows) / (errors.complete_rows + ratio * errors.gap_rows);
    weighting->gap = ratio * weighting->complete;
    rows_split_anew(rows);
    return true;
}
