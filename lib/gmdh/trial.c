/*
 * A model's predictions are one step from its parent's, so the family tree is walked depth first,
 * for a block of rows at a time. Threads share out stretches of the walk, not the rows: each sum
 * is then one thread's at a time, and grows in the order of the rows.
 */
#include "lib/gmdh/trial.h"

#include "lib/base/simd.h"
#include "lib/base/team.h"
#include "lib/gmdh/shortlist.h"
#include "lib/gmdh/slab.h"

enum { BLOCK_ROWS = 512, LEAST_STRETCH = 128, TERMS_AT_ONCE = 16, ROWS_AT_ONCE = 64 };

struct visit {
    uint32_t model;
    uint32_t depth; /* from 1 */
    uint32_t above; /* the parent's visit */
    uint32_t column;
    struct blend blend; /* of the parent, and the last term, whose column that is */
};

struct trial {
    const struct lineage *lineage;
    const struct equations *equations;
    const struct terms *terms;
    struct visit *walk;
    size_t depth;
    size_t stretch;
    struct error_sums *sums[PARTS]; /* in the order of the walk */
    double **stacks;                /* for each thread: the predictions at each depth */

    index_array used;  /* the target, and the terms that any model has */
    uint32_t *columns; /* each term's place among those */
    double *block;     /* their standard values */
    size_t stride;

    /* The block at hand. */
    const struct page *page;
    const uint32_t *rows;
    size_t count;
    size_t padded;
    enum part part;
};

static void list_used(struct trial *trial)
{
    const index_array *terms = &trial->lineage->terms;

    ALLOCATE(trial->columns, trial->equations->count);
    array_push(&trial->used, (uint32_t)trial->equations->count);
    for (size_t i = 0; i < terms->count; i++) {
        if (trial->columns[terms->at[i]])
            continue;
        trial->columns[terms->at[i]] = (uint32_t)trial->used.count;
        array_push(&trial->used, terms->at[i]);
    }
}

/* Parents come before their children in the lineage. */
static void plan_walk(struct trial *trial)
{
    const struct lineage *lineage = trial->lineage;
    size_t count = lineage->models.count;
    struct family {
        uint32_t descendants, visit, vacant;
    } *families = memory_zeroed(count, sizeof *families);

    for (size_t model = count; --model;)
        families[lineage->models.at[model].parent].descendants += families[model].descendants + 1;
    trial->walk = memory_resize(NULL, count, sizeof *trial->walk);
    for (uint32_t model = 0; model < count; model++) {
        const struct descendant *one = &lineage->models.at[model];
        struct family *parent = &families[one->parent];
        struct visit visit = {model, model ? trial->walk[parent->visit].depth + 1 : 1,
                              parent->visit, .blend.model = one->inherited};
        if (one->count) {
            visit.column = trial->columns[lineage->terms.at[one->first + one->count - 1]];
            visit.blend.term = lineage->weights.at[one->first + one->count - 1];
        }
        families[model].visit = parent->vacant;
        parent->vacant += families[model].descendants + 1;
        families[model].vacant = families[model].visit + 1;
        trial->walk[families[model].visit] = visit;
        trial->depth = MAX(trial->depth, visit.depth);
    }
    free(families);
}

static void stage_terms(void *context, size_t index)
{
    const struct trial *trial = context;
    size_t first = index * TERMS_AT_ONCE;

    for (size_t i = first; i < MIN(first + TERMS_AT_ONCE, trial->used.count); i++) {
        double *values = trial->block + i * trial->stride;
        double mean = trial->equations->means[trial->used.at[i]];
        double unit = trial->equations->units[trial->used.at[i]];
        term_values(trial->terms, trial->used.at[i], trial->page, trial->rows, trial->count, values,
                    1);
        for (size_t row = 0; row < trial->count; row++)
            values[row] = (values[row] - mean) * unit;
        memset(values + trial->count, 0, (trial->padded - trial->count) * sizeof *values);
    }
}

/* The sum of all of a model's terms but the last. */
static void sum_terms(const struct trial *trial, const struct descendant *model, double *sum)
{
    const struct lineage *lineage = trial->lineage;
    const double *columns[ROWS_AT_ONCE];

    memset(sum, 0, trial->padded * sizeof *sum);
    for (size_t at = model->first, end = at + model->count; at + 1 < end; at += ROWS_AT_ONCE) {
        size_t some = MIN(ROWS_AT_ONCE, end - 1 - at);
        for (size_t i = 0; i < some; i++)
            columns[i] = trial->block + trial->columns[lineage->terms.at[at + i]] * trial->stride;
        SIMD_PICK(vectors_add)(sum, columns, lineage->weights.at + at, some, trial->padded);
    }
}

static struct error_sums predict(const struct trial *trial, const struct visit *visit,
                                 double *stack)
{
    double *predicted = stack + visit->depth * trial->stride;
    const double *rest = predicted - trial->stride;
    struct blend blend = visit->blend;

    if (blend.model == 0) {
        sum_terms(trial, &trial->lineage->models.at[visit->model], stack);
        rest = stack;
        blend.model = 1;
    }
    return SIMD_PICK(blend_measure)(predicted, blend, rest,
                                    trial->block + visit->column * trial->stride, trial->block,
                                    trial->padded);
}

static void predict_ancestors(const struct trial *trial, const struct visit *visit, double *stack)
{
    size_t count = visit->depth - 1;
    uint32_t *path = (uint32_t *)(stack + (trial->depth + 1) * trial->stride);

    for (size_t i = count; i--; visit = &trial->walk[visit->above])
        path[i] = visit->above;
    for (size_t i = 0; i < count; i++)
        predict(trial, &trial->walk[path[i]], stack);
}

static void walk_stretch(void *context, size_t index)
{
    const struct trial *trial = context;
    double *stack = trial->stacks[team_member()];
    struct error_sums *sums = trial->sums[trial->part];
    size_t first = index * trial->stretch;

    predict_ancestors(trial, &trial->walk[first], stack);
    for (size_t i = first; i < MIN(first + trial->stretch, trial->lineage->models.count); i++) {
        struct error_sums more = predict(trial, &trial->walk[i], stack);
        sums[i].squares += more.squares;
        sums[i].sizes += more.sizes;
    }
}

static void try_page(void *context, struct pass *pass, const struct page *page)
{
    struct trial *trial = context;

    trial->page = page;
    for (trial->part = 0; trial->part < PARTS; trial->part++) {
        const index_array *rows = &page->parts[trial->part];
        for (size_t done = 0; done < rows->count; done += trial->count) {
            size_t left = rows->count - done;
            trial->rows = rows->at + done;
            trial->count = divide_up(left, divide_up(left, trial->stride));
            trial->padded = divide_up(trial->count, RESIDUAL_LANES) * RESIDUAL_LANES;
            team_for(divide_up(trial->used.count, TERMS_AT_ONCE), stage_terms, trial);
            pass_for(pass, divide_up(trial->lineage->models.count, trial->stretch), walk_stretch,
                     trial);
        }
    }
}

bool trial_run(struct lineage *lineage, const struct equations *equations,
               const struct terms *terms, struct rows *rows)
{
    struct trial trial = {.lineage = lineage, .equations = equations, .terms = terms};
    size_t count = lineage->models.count;
    void *memory;

    list_used(&trial);
    plan_walk(&trial);
    trial.stretch = MAX(LEAST_STRETCH, 8 * trial.depth);
    trial.stride = MIN(BLOCK_ROWS, divide_up(rows->count, RESIDUAL_LANES) * RESIDUAL_LANES);
    trial.block = slab_reserve(&memory, trial.used.count * trial.stride);
    ALLOCATE(trial.stacks, team_size());
    for (size_t i = 0; i < team_size(); i++)
        trial.stacks[i] = memory_aligned((trial.depth + 1) * (trial.stride + 1), sizeof(double));
    for (size_t part = 0; part < PARTS; part++)
        ALLOCATE(trial.sums[part], count);

    bool ok = rows_pass(rows, "measuring the models", try_page, &trial);
    for (size_t part = 0; part < PARTS; part++) {
        ALLOCATE(lineage->errors[part], count);
        for (size_t i = 0; i < count; i++)
            lineage->errors[part][trial.walk[i].model] = trial.sums[part][i];
        free(trial.sums[part]);
    }
    for (size_t i = 0; i < team_size(); i++)
        free(trial.stacks[i]);
    free(trial.stacks);
    free(memory);
    free(trial.walk);
    free(trial.columns);
    array_free(&trial.used);
    return ok;
}

void trial_rank(const struct lineage *lineage, size_t wanted, index_array *ranking)
{
    size_t count = lineage->models.count;
    candidate *order = memory_resize(NULL, count, sizeof *order);

    for (uint32_t model = 0; model < count; model++)
        order[model] = candidate_of(fabs(lineage->errors[VALIDATION][model].squares), 0, model);
    candidates_select(order, count, wanted, true);
    for (size_t i = 0; i < MIN(wanted, count); i++)
        array_push(ranking, candidate_term(order[i]));
    free(order);
}
