#include "lib/gmdh/solution.h"

#include "lib/base/team.h"
#include "lib/gmdh/pooled.h"

enum { MOST_PASSES = 6 };

/* A correction is the last if it moves the fit by this share of the residual, in squares. */
#define SETTLED 1e-20

/* Errors under this are those of double-double itself, as the target is within 1. */
#define NO_ERROR 1e-24

/* A block of rows of one part, and its sums. */
struct share {
    enum part part;
    const uint32_t *rows;
    size_t count;
    struct error_sums errors;
    double largest;
};

struct measuring {
    struct solution *solution;
    const struct terms *terms;
    size_t size;                         /* the terms, and the intercept */
    struct double_double *slopes;        /* X'r, if it is wanted */
    struct double_double_block **blocks; /* for each thread */

    const struct page *page;
    ARRAY(struct share) shares;
    ARRAY(struct double_double) share_slopes;
};

void solution_weigh(struct solution *solution, const struct equations *equations,
                    const double *weights, bool pooled)
{
    size_t target = equations->count;
    double intercept = pooled ? pooled_mean(equations, target) : equations->means[target];

    ALLOCATE(solution->weights, solution->terms.count + 1);
    for (size_t i = 0; i < solution->terms.count; i++) {
        size_t term = solution->terms.at[i];
        double weight = weights[i] * equations->units[term] / equations->units[target];
        solution->weights[i] = double_double_of(weight);
        intercept -= weight * (pooled ? pooled_mean(equations, term) : equations->means[term]);
    }
    solution->weights[solution->terms.count] = double_double_of(intercept);
}

/* Nothing is rounded. The rows past the share's are 0. */
static void load_input(struct double_double_block *block, const struct input *input,
                       const struct page *page, const struct share *share)
{
    *block = (struct double_double_block){0};
    for (size_t row = 0; row < share->count; row++) {
        struct double_double value =
            double_double_sum(input_value(input, page, share->rows[row]), -input->centre);
        block->high[row] = value.high * input->inverse_scale;
        block->low[row] = value.low * input->inverse_scale;
    }
}

static void load_term(struct double_double_block *block, const struct measuring *measuring,
                      size_t i, const struct share *share)
{
    const struct terms *terms = measuring->terms;
    struct double_double_block factor;

    if (i == measuring->solution->terms.count) {
        *block = (struct double_double_block){0};
        for (size_t row = 0; row < share->count; row++)
            block->high[row] = 1;
        return;
    }
    size_t term = measuring->solution->terms.at[i];
    const uint32_t *factors = polynomial_factors(&terms->products, term);
    load_input(block, &terms->inputs->at[factors[0]], measuring->page, share);
    for (size_t k = 1; k < term_degree(terms, term); k++) {
        load_input(&factor, &terms->inputs->at[factors[k]], measuring->page, share);
        SIMD_PICK(block_multiply)(block, &factor);
    }
}

static void measure_share(void *context, size_t index)
{
    const struct measuring *measuring = context;
    struct share share = measuring->shares.at[index];
    struct double_double_block *blocks = measuring->blocks[team_member()];
    struct double_double_block residual;

    load_input(&residual, inputs_target(measuring->terms->inputs), measuring->page, &share);
    for (size_t i = 0; i < measuring->size; i++) {
        load_term(&blocks[i], measuring, i, &share);
        SIMD_PICK(block_subtract)(&residual, measuring->solution->weights[i], &blocks[i]);
    }
    for (size_t row = 0; row < share.count; row++) {
        double size = isnan(residual.high[row]) ? INFINITY : fabs(residual.high[row]);
        size = size < NO_ERROR ? 0 : size;
        share.errors.squares += size * size;
        share.errors.sizes += size;
        share.largest = MAX(share.largest, size);
    }
    measuring->shares.at[index] = share;
    for (size_t i = 0; measuring->slopes && share.part != HOLDOUT && i < measuring->size; i++)
        measuring->share_slopes.at[index * measuring->size + i] =
            SIMD_PICK(block_dot)(&blocks[i], &residual);
}

static void measure_page(void *context, struct pass *pass, const struct page *page)
{
    struct measuring *measuring = context;
    struct solution *solution = measuring->solution;

    measuring->page = page;
    measuring->shares.count = 0;
    for (enum part part = 0; part < PARTS; part++)
        for (size_t first = 0; first < page->parts[part].count; first += DOUBLE_DOUBLE_ROWS)
            array_push(
                &measuring->shares,
                (struct share){part, page->parts[part].at + first,
                               .count = MIN(DOUBLE_DOUBLE_ROWS, page->parts[part].count - first)});
    const struct double_double *slopes =
        array_resize(&measuring->share_slopes, measuring->shares.count * measuring->size);
    pass_for(pass, measuring->shares.count, measure_share, measuring);

    for (size_t k = 0; k < measuring->shares.count; k++, slopes += measuring->size) {
        const struct share *share = &measuring->shares.at[k];
        solution->errors[share->part].squares += share->errors.squares;
        solution->errors[share->part].sizes += share->errors.sizes;
        solution->largest_errors[share->part] =
            fmax(solution->largest_errors[share->part], share->largest);
        for (size_t i = 0; measuring->slopes && share->part != HOLDOUT && i < measuring->size; i++)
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
    struct measuring measuring = {solution, terms, .size = solution->terms.count + 1};
    struct double_double *slopes = memory_zeroed(measuring.size, sizeof *slopes);
    bool ok = true;

    ALLOCATE(measuring.blocks, team_size());
    for (size_t i = 0; i < team_size(); i++)
        measuring.blocks[i] =
            memory_resize(NULL, measuring.size, sizeof(struct double_double_block));
    for (size_t pass = 1; ok; pass++) {
        memset(solution->errors, 0, sizeof solution->errors);
        memset(solution->largest_errors, 0, sizeof solution->largest_errors);
        memset(slopes, 0, measuring.size * sizeof *slopes);
        measuring.slopes = factor && pass < MOST_PASSES ? slopes : NULL;
        ok = rows_pass(rows, factor ? "refining the model" : "measuring the model", measure_page,
                       &measuring);
        double error = solution->errors[TRAINING].squares + solution->errors[VALIDATION].squares;
        if (!ok || !measuring.slopes ||
            correct(solution, equations, factor, slopes) <= SETTLED * error + NO_ERROR * NO_ERROR)
            break;
    }
    for (size_t i = 0; i < team_size(); i++)
        free(measuring.blocks[i]);
    free(measuring.blocks);
    array_free(&measuring.shares);
    array_free(&measuring.share_slopes);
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
}
