/* The passes over the rows that measure and refine the final model, in double-double. */
#include "lib/gmdh/solution.h"

#include "lib/base/team.h"
#include "lib/gmdh/pooled.h"

enum { MOST_PASSES = 6 };

_Static_assert((int)DOUBLE_DOUBLE_ROWS <= FACTOR_ROWS, "a range must be a block");

/* A correction is the last if it moves the fit by this share of the residual, in squares. */
#define CONVERGED 1e-20

/* Errors under this are those of double-double itself, as the target is within 1. */
#define NO_ERROR 1e-24

/* A block of rows of one part, and its sums. */
struct row_range {
    enum part part;
    const uint32_t *rows;
    size_t count;
    struct part_errors errors;
};

struct measuring {
    struct solution *solution;
    const struct terms *terms;
    index_array gappy;
    size_t size;                        /* the terms, and the intercept */
    struct double_double *slopes;       /* X'r, if it is wanted */
    struct double_double_block *blocks; /* for each thread */

    const struct page *page;
    ARRAY(struct row_range) ranges;
    ARRAY(struct double_double) range_slopes;
};

void solution_weigh(struct solution *solution, const struct equations *equations,
                    const double *weights, bool pooled)
{
    size_t target = equations->count;
    double intercept = pooled ? pooled_mean(equations, target) : equations->means[target];

    free(solution->weights);
    ALLOCATE(solution->weights, solution->terms.count + 1);
    for (size_t i = 0; i < solution->terms.count; i++) {
        size_t term = solution->terms.at[i];
        double weight = weights[i] * equations->units[term] / equations->units[target];
        solution->weights[i] = double_double_of(weight);
        intercept -= weight * (pooled ? pooled_mean(equations, term) : equations->means[term]);
    }
    solution->weights[solution->terms.count] = double_double_of(intercept);
}

index_array solution_gappy_sources(const struct solution *solution, const struct terms *terms)
{
    index_array sources = {0};
    size_t kept = 0;

    terms_list_sources(terms, &solution->terms, &sources);
    for (size_t i = 0; i < sources.count; i++)
        if (terms->inputs->sources[sources.at[i]].gaps)
            sources.at[kept++] = sources.at[i];
    sources.count = kept;
    return sources;
}

/* Centring rounds nothing. The rows past the range's are 0. */
static void load_input(struct double_double_block *block, const struct measuring *measuring,
                       size_t input, const struct row_range *range)
{
    const struct inputs *inputs = measuring->terms->inputs;
    struct factor standard = formula_factor(inputs->formula, input);
    struct factor raw = standard;
    double room[FACTOR_ROWS];

    raw.centre = 0;
    raw.unit = 1;
    *block = (struct double_double_block){0};
    memcpy(block->high, block_of_ones, range->count * sizeof *block->high);
    SIMD_PICK(factor_multiply)
    (block->high, &raw,
     inputs_cells(inputs, inputs->formula->inputs.at[input].source,
                  (struct row_block){measuring->page, range->rows, range->count}, room),
     range->count);
    for (size_t row = 0; row < range->count; row++) {
        struct double_double value = double_double_sum(block->high[row], -standard.centre);
        block->high[row] = value.high * standard.unit;
        block->low[row] = value.low * standard.unit;
    }
}

static void load_term(struct double_double_block *block, const struct measuring *measuring,
                      size_t i, const struct row_range *range)
{
    const struct terms *terms = measuring->terms;
    struct double_double_block factor;

    if (i == measuring->solution->terms.count) {
        *block = (struct double_double_block){0};
        for (size_t row = 0; row < range->count; row++)
            block->high[row] = 1;
        return;
    }
    size_t term = measuring->solution->terms.at[i];
    const uint32_t *factors = term_factors(terms, term);
    load_input(block, measuring, factors[0], range);
    for (size_t k = 1; k < term_degree(terms, term); k++) {
        load_input(&factor, measuring, factors[k], range);
        SIMD_PICK(block_multiply)(block, &factor);
    }
}

/* The size of a prediction's error: the residual's, unless a link or a limit comes between. */
static double error_size(const struct formula *formula, double target, double linked,
                         double residual)
{
    const struct formula_input *own = &formula->inputs.at[TARGET_INPUT];
    const struct formula_input *sum = formula->link == LINK_LOG ? own + LOG_TARGET_INPUT : own;
    double fitted = (linked - residual) * sum->scale + sum->centre;
    double predicted = formula_result(formula, fitted);
    double size = fabs(predicted == fitted ? residual : (target - predicted) / own->scale);

    return isnan(size) ? INFINITY : size < NO_ERROR ? 0 : size;
}

/* Sums the errors, and then multiplies each residual by its row's weight. */
static void sum_errors(const struct measuring *measuring, struct row_range *range,
                       const double *linked, struct double_double_block *residual)
{
    const struct formula *formula = measuring->terms->inputs->formula;
    const struct formula_input *own = &formula->inputs.at[TARGET_INPUT];
    const struct page *page = measuring->page;
    struct part_errors errors = {0};

    for (size_t i = 0; i < range->count; i++) {
        size_t row = range->rows[i];
        double target = page_cells(page, TARGET_SOURCE)[row];
        double standard = (target - own->centre) / own->scale;
        double size = error_size(formula, target, linked[i], residual->high[i]);
        double weight = page->roots.count ? page->roots.at[row] * page->roots.at[row] : 1;
        bool gap = page_has_gap(page, &measuring->gappy, row);
        errors.sums.squares += size * size;
        errors.sums.sizes += size;
        errors.largest = MAX(errors.largest, size);
        errors.weighted += weight * residual->high[i] * residual->high[i];
        errors.linked += fabs(residual->high[i]);
        errors.squares[gap] += size * size;
        errors.gaps += gap;
        errors.target_sum += standard;
        errors.target_squares += standard * standard;
        residual->high[i] *= weight;
        residual->low[i] *= weight;
    }
    range->errors = errors;
}

static void add_errors(struct part_errors *total, const struct part_errors *more)
{
    total->sums.squares += more->sums.squares;
    total->sums.sizes += more->sums.sizes;
    total->largest = fmax(total->largest, more->largest);
    total->weighted += more->weighted;
    total->linked += more->linked;
    total->squares[false] += more->squares[false];
    total->squares[true] += more->squares[true];
    total->gaps += more->gaps;
    total->target_sum += more->target_sum;
    total->target_squares += more->target_squares;
}

static void measure_range(void *context, size_t index)
{
    const struct measuring *measuring = context;
    struct row_range range = measuring->ranges.at[index];
    struct double_double_block *blocks = measuring->blocks + team_member() * measuring->size;
    struct double_double_block linked;

    load_input(&linked, measuring, inputs_linked_target(measuring->terms->inputs), &range);
    struct double_double_block residual = linked;
    for (size_t i = 0; i < measuring->size; i++) {
        load_term(&blocks[i], measuring, i, &range);
        SIMD_PICK(block_subtract)(&residual, measuring->solution->weights[i], &blocks[i]);
    }
    sum_errors(measuring, &range, linked.high, &residual);
    measuring->ranges.at[index] = range;
    for (size_t i = 0; measuring->slopes && range.part != HOLDOUT && i < measuring->size; i++)
        measuring->range_slopes.at[index * measuring->size + i] =
            SIMD_PICK(block_dot)(&blocks[i], &residual);
}

static void measure_page(void *context, struct pass *pass, const struct page *page)
{
    struct measuring *measuring = context;
    struct solution *solution = measuring->solution;

    measuring->page = page;
    measuring->ranges.count = 0;
    for (enum part part = 0; part < PARTS; part++)
        for (size_t first = 0; first < page->parts[part].count; first += DOUBLE_DOUBLE_ROWS)
            array_push(&measuring->ranges,
                       (struct row_range){
                           part, page->parts[part].at + first,
                           .count = MIN(DOUBLE_DOUBLE_ROWS, page->parts[part].count - first)});
    const struct double_double *slopes =
        array_resize(&measuring->range_slopes, measuring->ranges.count * measuring->size);
    pass_for(pass, measuring->ranges.count, measure_range, measuring);

    for (size_t k = 0; k < measuring->ranges.count; k++, slopes += measuring->size) {
        const struct row_range *range = &measuring->ranges.at[k];
        add_errors(&solution->errors[range->part], &range->errors);
        for (size_t i = 0; measuring->slopes && range->part != HOLDOUT && i < measuring->size; i++)
            measuring->slopes[i] = double_double_add(measuring->slopes[i], slopes[i]);
    }
}

/* Adds the least-squares fit of the residual, and gives its sum of squares. */
static double correct(struct solution *solution, const struct equations *equations,
                      const struct cholesky *factor, const struct double_double *slopes)
{
    const index_array *terms = &solution->terms;
    double sum = equations->centred ? slopes[terms->count].high : 0;
    double *standard = memory_zeroed(2 * terms->count, sizeof *standard);
    double *changes = standard + terms->count;
    double intercept = sum / pooled_size(equations);
    double moved = intercept * sum;

    for (size_t i = 0; i < terms->count; i++)
        changes[i] = standard[i] = (slopes[i].high - pooled_mean(equations, terms->at[i]) * sum) *
                                   equations->units[terms->at[i]];
    cholesky_solve(factor, changes);
    for (size_t i = 0; i < terms->count; i++) {
        double change = changes[i] * equations->units[terms->at[i]];
        moved += changes[i] * standard[i];
        solution->weights[i] = double_double_add(solution->weights[i], double_double_of(change));
        intercept -= change * pooled_mean(equations, terms->at[i]);
    }
    solution->weights[terms->count] =
        double_double_add(solution->weights[terms->count], double_double_of(intercept));
    free(standard);
    return moved;
}

/* Measures the errors in each pass, and if there is a factor, corrects the weights after it. */
static bool run_passes(struct solution *solution, const struct equations *equations,
                       const struct cholesky *factor, const struct terms *terms, struct rows *rows)
{
    struct measuring measuring = {solution, terms, solution_gappy_sources(solution, terms),
                                  .size = solution->terms.count + 1};
    struct double_double *slopes = memory_zeroed(measuring.size, sizeof *slopes);
    bool ok = true;

    measuring.blocks = memory_resize(NULL, team_size() * measuring.size, sizeof *measuring.blocks);
    for (size_t pass = 1; ok; pass++) {
        memset(solution->errors, 0, sizeof solution->errors);
        memset(slopes, 0, measuring.size * sizeof *slopes);
        measuring.slopes = factor && pass < MOST_PASSES ? slopes : NULL;
        ok = rows_pass(rows, factor ? "refining the model" : "measuring the model", measure_page,
                       &measuring);
        double error = solution->errors[TRAINING].weighted + solution->errors[VALIDATION].weighted;
        if (!ok || !measuring.slopes ||
            correct(solution, equations, factor, slopes) <= CONVERGED * error + NO_ERROR * NO_ERROR)
            break;
    }
    free(measuring.blocks);
    array_free(&measuring.gappy);
    array_free(&measuring.ranges);
    array_free(&measuring.range_slopes);
    free(slopes);
    return ok;
}

bool solution_measure(struct solution *solution, const struct terms *terms, struct rows *rows)
{
    return run_passes(solution, NULL, NULL, terms, rows);
}

bool solution_refine(struct solution *solution, const struct equations *equations,
                     const struct cholesky *factor, const struct terms *terms, struct rows *rows)
{
    return run_passes(solution, equations, factor, terms, rows);
}

void solution_free(struct solution *solution)
{
    array_free(&solution->terms);
    free(solution->weights);
    *solution = (struct solution){0};
}
