/*
 * A model's predictions are one step from its parent's, so a thread walks the family tree depth
 * first, for a block of rows that its cache can hold. The blocks' sums are then added in order.
 */
#include "lib/gmdh/trial.h"

#include "lib/base/hash_set.h"
#include "lib/base/simd.h"
#include "lib/base/team.h"
#include "lib/gmdh/shortlist.h"

enum { BLOCK_ROWS = 128, LEAST_ROUND = 16, MODELS_AT_ONCE = 1024, TERMS_AT_ONCE = 64 };

struct visit {
    uint32_t model;
    uint32_t depth;     /* from 1 */
    uint32_t column;    /* of the last term */
    struct blend blend; /* of the parent and that term */
};

struct block {
    enum part part;
    const uint32_t *rows;
    size_t count;
};

typedef double block_values[BLOCK_ROWS];

struct bench {
    block_values *columns; /* the standard values of the used terms */
    block_values *stack;   /* the predictions at each depth */
};

struct trial {
    const struct lineage *lineage;
    const struct equations *equations;
    const struct terms *terms;
    unsigned parts;
    struct visit *walk; /* of the models that are measured */
    size_t visits;
    size_t depth;
    index_array used;      /* the target, and the terms that any model has */
    uint32_t *columns;     /* each term's place among those */
    struct bench *benches; /* one for each thread */

    /* The blocks of one round, and for each the models' sums. */
    const struct page *page;
    ARRAY(struct block) blocks;
    struct error_sums **sums;
    size_t round;
};

/* Gives the term's place among the used ones. */
static uint32_t use_term(struct trial *trial, uint32_t term)
{
    if (!trial->columns[term]) {
        trial->columns[term] = (uint32_t)trial->used.count;
        array_push(&trial->used, term);
    }
    return trial->columns[term];
}

/* A model's `members` are itself and its descendants, as far as they lead to a listed model. */
struct family {
    uint32_t members, visit, vacant;
};

static struct family *count_families(const struct lineage *lineage, const index_array *listed)
{
    size_t count = lineage->models.count;
    struct family *families = memory_zeroed(count, sizeof *families);
    bool *wanted = memory_zeroed(count, sizeof *wanted);

    for (size_t i = 0; listed && i < listed->count; i++)
        wanted[listed->at[i]] = true;
    for (size_t model = count; --model;)
        if (!listed || wanted[model] || families[model].members)
            families[lineage->models.at[model].parent].members += ++families[model].members;
    families->members++;
    free(wanted);
    return families;
}

/* Parents come before their children in the lineage. */
static void plan_walk(struct trial *trial, const index_array *listed)
{
    const struct lineage *lineage = trial->lineage;
    struct family *families = count_families(lineage, listed);

    ALLOCATE(trial->columns, trial->equations->count);
    array_push(&trial->used, (uint32_t)trial->equations->count);
    trial->visits = families->members;
    trial->walk = memory_resize(NULL, trial->visits, sizeof *trial->walk);
    for (uint32_t model = 0; model < lineage->models.count; model++) {
        if (!families[model].members)
            continue;
        const struct descendant *one = &lineage->models.at[model];
        struct family *parent = &families[one->parent];
        struct visit visit = {model, model ? trial->walk[parent->visit].depth + 1 : 1,
                              .blend.model = one->inherited};
        for (size_t i = one->first; i < one->first + one->count; i++) {
            visit.column = use_term(trial, lineage->terms.at[i]);
            visit.blend.term = lineage->weights.at[i];
        }
        families[model].visit = parent->vacant;
        parent->vacant += families[model].members;
        families[model].vacant = families[model].visit + 1;
        trial->walk[families[model].visit] = visit;
        trial->depth = MAX(trial->depth, visit.depth);
    }
    free(families);
}

static void stage_terms(const struct trial *trial, const struct block *block, size_t padded,
                        block_values *columns)
{
    for (size_t i = 0; i < trial->used.count; i++) {
        size_t term = trial->used.at[i];
        double mean = trial->equations->means[term];
        double unit = trial->equations->units[term];
        if (i + 2 < trial->used.count)
            term_prefetch(trial->terms, trial->used.at[i + 2], trial->page, block->rows,
                          block->count);
        term_values(trial->terms, term, trial->page, block->rows, block->count, columns[i], 1);
        for (size_t row = 0; row < block->count; row++)
            columns[i][row] = (columns[i][row] - mean) * unit;
        memset(columns[i] + block->count, 0, (padded - block->count) * sizeof(double));
    }
}

/* Leaves the sum of all of a model's terms but the last at the bottom of the stack. */
static void sum_terms(const struct trial *trial, size_t model, struct bench bench, size_t padded)
{
    const struct lineage *lineage = trial->lineage;
    const struct descendant *one = &lineage->models.at[model];
    const double *columns[TERMS_AT_ONCE];

    memset(*bench.stack, 0, padded * sizeof(double));
    for (size_t at = one->first, end = at + one->count; at + 1 < end; at += TERMS_AT_ONCE) {
        size_t some = MIN(TERMS_AT_ONCE, end - 1 - at);
        for (size_t i = 0; i < some; i++)
            columns[i] = bench.columns[trial->columns[lineage->terms.at[at + i]]];
        SIMD_PICK(vectors_add)(*bench.stack, columns, lineage->weights.at + at, some, padded);
    }
}

static void try_block(void *context, size_t index)
{
    const struct trial *trial = context;
    const struct block *block = &trial->blocks.at[index];
    struct bench *bench = &trial->benches[team_member()];
    blend_measure_function *blend_measure = SIMD_PICK(blend_measure);
    size_t padded = divide_up(block->count, RESIDUAL_LANES) * RESIDUAL_LANES;

    if (!bench->columns) {
        bench->columns = memory_aligned(trial->used.count + trial->depth + 1, sizeof(block_values));
        bench->stack = bench->columns + trial->used.count;
    }
    if (!trial->sums[index])
        trial->sums[index] = memory_resize(NULL, trial->visits, sizeof(struct error_sums));
    stage_terms(trial, block, padded, bench->columns);
    for (size_t i = 0; i < trial->visits; i++) {
        struct visit visit = trial->walk[i];
        const double *rest = bench->stack[visit.depth - 1];
        if (visit.blend.model == 0) {
            sum_terms(trial, visit.model, *bench, padded);
            rest = *bench->stack;
            visit.blend.model = 1;
        }
        trial->sums[index][i] =
            blend_measure(bench->stack[visit.depth], visit.blend, rest,
                          bench->columns[visit.column], *bench->columns, padded);
    }
}

static void add_sums(void *context, size_t index)
{
    const struct trial *trial = context;
    size_t first = index * MODELS_AT_ONCE;
    size_t end = MIN(first + MODELS_AT_ONCE, trial->visits);

    for (size_t k = 0; k < trial->blocks.count; k++) {
        struct error_sums *totals = trial->lineage->errors[trial->blocks.at[k].part];
        for (size_t i = first; i < end; i++) {
            totals[trial->walk[i].model].squares += trial->sums[k][i].squares;
            totals[trial->walk[i].model].sizes += trial->sums[k][i].sizes;
        }
    }
}

static void run_round(struct trial *trial, struct pass *pass)
{
    pass_for(pass, trial->blocks.count, try_block, trial);
    team_for(divide_up(trial->visits, MODELS_AT_ONCE), add_sums, trial);
    trial->blocks.count = 0;
}

static void try_page(void *context, struct pass *pass, const struct page *page)
{
    struct trial *trial = context;

    trial->page = page;
    for (enum part part = 0; part < PARTS; part++) {
        const index_array *rows = &page->parts[part];
        for (size_t done = 0; trial->parts >> part & 1 && done < rows->count; done += BLOCK_ROWS) {
            if (trial->blocks.count == trial->round)
                run_round(trial, pass);
            array_push(&trial->blocks,
                       (struct block){part, rows->at + done, MIN(BLOCK_ROWS, rows->count - done)});
        }
    }
    run_round(trial, pass);
}

bool trial_run(struct lineage *lineage, unsigned parts, const index_array *listed,
               const struct equations *equations, const struct terms *terms, struct rows *rows)
{
    struct trial trial = {lineage, equations, terms, .parts = parts};

    plan_walk(&trial, listed);
    trial.round = MAX(LEAST_ROUND, 2 * team_size());
    ALLOCATE(trial.sums, trial.round);
    ALLOCATE(trial.benches, team_size());
    for (size_t part = 0; part < PARTS; part++)
        if (parts >> part & 1)
            ALLOCATE(lineage->errors[part], lineage->models.count);

    bool ok = rows_pass(rows, "measuring the models", try_page, &trial);
    for (size_t i = 0; i < trial.round; i++)
        free(trial.sums[i]);
    for (size_t i = 0; i < team_size(); i++)
        free(trial.benches[i].columns);
    free(trial.sums);
    free(trial.benches);
    free(trial.walk);
    free(trial.columns);
    array_free(&trial.blocks);
    array_free(&trial.used);
    return ok;
}

/* `marks` tells for each term which model counted it last, from 1. */
static uint64_t hash_terms(const struct lineage *lineage, uint32_t model, uint32_t *marks)
{
    uint64_t hash = 0;

    for (const struct descendant *one = &lineage->models.at[model];;
         one = &lineage->models.at[one->parent]) {
        for (size_t i = one->first; i < one->first + one->count; i++) {
            uint32_t term = lineage->terms.at[i];
            hash ^= marks[term] == model + 1 ? 0 : term_hash(term);
            marks[term] = model + 1;
        }
        if (one->inherited == 0)
            return hash;
    }
}

void trial_rank(const struct lineage *lineage, size_t terms, size_t wanted, index_array *ranking)
{
    size_t count = lineage->models.count;
    candidate *order = memory_resize(NULL, count, sizeof *order);
    uint32_t *marks = memory_zeroed(terms, sizeof *marks);
    struct hash_set sets = {0};

    for (uint32_t model = 0; model < count; model++)
        order[model] = candidate_of(fabs(lineage->errors[VALIDATION][model].squares), 0, model);
    for (size_t i = 0, sorted = 0; i < count && ranking->count < wanted; i++) {
        if (i == sorted) {
            size_t more = MIN(MAX(wanted, 3 * sorted), count - sorted);
            candidates_select(order + sorted, count - sorted, more, true);
            sorted += more;
        }
        uint32_t model = candidate_term(order[i]);
        if (wanted == SIZE_MAX || hash_set_add(&sets, hash_terms(lineage, model, marks)))
            array_push(ranking, model);
    }
    hash_set_free(&sets);
    free(marks);
    free(order);
}
