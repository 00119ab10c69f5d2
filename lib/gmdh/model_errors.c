/*
 * A model's predictions are one step from its parent's, so a thread walks the tree of models depth
 * first, for a block of rows that its cache can hold. The blocks' sums are then added in order.
 */
#include "lib/base/simd.h"
#include "lib/base/team.h"
#include "lib/gmdh/search.h"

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

struct buffers {
    block_values *columns; /* the standard values of the used terms */
    block_values *stack;   /* the predictions at each depth */
};

struct error_pass {
    const struct search_history *history;
    const struct equations *equations;
    const struct terms *terms;
    unsigned parts;
    struct visit *walk; /* of the models that are measured */
    size_t visits;
    size_t depth;
    index_array used;        /* the target, and the terms that any model has */
    uint32_t *columns;       /* each term's place among those */
    struct buffers *buffers; /* one for each thread */

    /* The blocks of one round, and for each the models' sums. */
    const struct page *page;
    ARRAY(struct block) blocks;
    struct error_sums **sums;
    size_t round;
};

/* Gives the term's place among the used ones. */
static uint32_t use_term(struct error_pass *measuring, uint32_t term)
{
    if (!measuring->columns[term]) {
        measuring->columns[term] = (uint32_t)measuring->used.count;
        array_push(&measuring->used, term);
    }
    return measuring->columns[term];
}

/* A model's `members` are itself and its descendants, as far as they lead to a listed model. */
struct subtree {
    uint32_t members, visit, next_visit;
};

static struct subtree *count_subtrees(const struct search_history *history,
                                      const index_array *listed)
{
    size_t count = history->models.count;
    struct subtree *subtrees = memory_zeroed(count, sizeof *subtrees);
    bool *wanted = memory_zeroed(count, sizeof *wanted);

    for (size_t i = 0; listed && i < listed->count; i++)
        wanted[listed->at[i]] = true;
    for (size_t model = count; --model;)
        if (!listed || wanted[model] || subtrees[model].members)
            subtrees[history->models.at[model].parent].members += ++subtrees[model].members;
    subtrees->members++;
    free(wanted);
    return subtrees;
}

/* Parents come before their children in the history. */
static void plan_walk(struct error_pass *measuring, const index_array *listed)
{
    const struct search_history *history = measuring->history;
    struct subtree *subtrees = count_subtrees(history, listed);

    ALLOCATE(measuring->columns, measuring->equations->count);
    array_push(&measuring->used, (uint32_t)measuring->equations->count);
    measuring->visits = subtrees->members;
    measuring->walk = memory_resize(NULL, measuring->visits, sizeof *measuring->walk);
    for (uint32_t model = 0; model < history->models.count; model++) {
        if (!subtrees[model].members)
            continue;
        const struct kept_model *one = &history->models.at[model];
        struct subtree *parent = &subtrees[one->parent];
        struct visit visit = {model, model ? measuring->walk[parent->visit].depth + 1 : 1,
                              .blend.model = one->parent_weight};
        for (size_t i = one->first; i < one->first + one->count; i++) {
            visit.column = use_term(measuring, history->terms.at[i]);
            visit.blend.term = history->weights.at[i];
        }
        subtrees[model].visit = parent->next_visit;
        parent->next_visit += subtrees[model].members;
        subtrees[model].next_visit = subtrees[model].visit + 1;
        measuring->walk[subtrees[model].visit] = visit;
        measuring->depth = MAX(measuring->depth, visit.depth);
    }
    free(subtrees);
}

static void load_terms(const struct error_pass *measuring, const struct block *block, size_t padded,
                       block_values *columns)
{
    struct row_block rows = {measuring->page, block->rows, block->count};
    block_values room;
    const double *roots = block_roots(rows, room);

    for (size_t i = 0; i < measuring->used.count; i++) {
        size_t term = measuring->used.at[i];
        double mean = measuring->equations->means[term];
        double unit = measuring->equations->units[term];
        if (i + 2 < measuring->used.count)
            term_prefetch(measuring->terms, measuring->used.at[i + 2], rows);
        term_values(measuring->terms, term, rows, columns[i]);
        for (size_t row = 0; row < block->count; row++)
            columns[i][row] = (columns[i][row] - mean) * unit * roots[row];
        memset(columns[i] + block->count, 0, (padded - block->count) * sizeof(double));
    }
}

/* Leaves the sum of all of a model's terms but the last at the bottom of the stack. */
static void sum_terms(const struct error_pass *measuring, size_t model, struct buffers own,
                      size_t padded)
{
    const struct search_history *history = measuring->history;
    const struct kept_model *one = &history->models.at[model];
    const double *columns[TERMS_AT_ONCE];

    memset(*own.stack, 0, padded * sizeof(double));
    for (size_t at = one->first, end = at + one->count; at + 1 < end; at += TERMS_AT_ONCE) {
        size_t some = MIN(TERMS_AT_ONCE, end - 1 - at);
        for (size_t i = 0; i < some; i++)
            columns[i] = own.columns[measuring->columns[history->terms.at[at + i]]];
        SIMD_PICK(vectors_add)(*own.stack, columns, history->weights.at + at, some, padded);
    }
}

static void measure_block(void *context, size_t index)
{
    const struct error_pass *measuring = context;
    const struct block *block = &measuring->blocks.at[index];
    struct buffers *own = &measuring->buffers[team_member()];
    blend_measure_function *blend_measure = SIMD_PICK(blend_measure);
    size_t padded = divide_up(block->count, RESIDUAL_LANES) * RESIDUAL_LANES;

    if (!own->columns) {
        own->columns =
            memory_aligned(measuring->used.count + measuring->depth + 1, sizeof(block_values));
        own->stack = own->columns + measuring->used.count;
    }
    if (!measuring->sums[index])
        measuring->sums[index] = memory_resize(NULL, measuring->visits, sizeof(struct error_sums));
    load_terms(measuring, block, padded, own->columns);
    for (size_t i = 0; i < measuring->visits; i++) {
        struct visit visit = measuring->walk[i];
        const double *rest = own->stack[visit.depth - 1];
        if (visit.blend.model == 0) {
            sum_terms(measuring, visit.model, *own, padded);
            rest = *own->stack;
            visit.blend.model = 1;
        }
        measuring->sums[index][i] =
            blend_measure(own->stack[visit.depth], visit.blend, rest, own->columns[visit.column],
                          *own->columns, padded);
    }
}

static void add_sums(void *context, size_t index)
{
    const struct error_pass *measuring = context;
    size_t first = index * MODELS_AT_ONCE;
    size_t end = MIN(first + MODELS_AT_ONCE, measuring->visits);

    for (size_t k = 0; k < measuring->blocks.count; k++) {
        struct error_sums *totals = measuring->history->errors[measuring->blocks.at[k].part];
        for (size_t i = first; i < end; i++) {
            totals[measuring->walk[i].model].squares += measuring->sums[k][i].squares;
            totals[measuring->walk[i].model].sizes += measuring->sums[k][i].sizes;
        }
    }
}

static void run_round(struct error_pass *measuring, struct pass *pass)
{
    pass_for(pass, measuring->blocks.count, measure_block, measuring);
    team_for(divide_up(measuring->visits, MODELS_AT_ONCE), add_sums, measuring);
    measuring->blocks.count = 0;
}

static void measure_page(void *context, struct pass *pass, const struct page *page)
{
    struct error_pass *measuring = context;

    measuring->page = page;
    for (enum part part = 0; part < PARTS; part++) {
        const index_array *rows = &page->parts[part];
        for (size_t done = 0; measuring->parts >> part & 1 && done < rows->count;
             done += BLOCK_ROWS) {
            if (measuring->blocks.count == measuring->round)
                run_round(measuring, pass);
            array_push(&measuring->blocks,
                       (struct block){part, rows->at + done, MIN(BLOCK_ROWS, rows->count - done)});
        }
    }
    run_round(measuring, pass);
}

bool model_errors_measure(struct search_history *history, unsigned parts, const index_array *listed,
                          const struct equations *equations, const struct terms *terms,
                          struct rows *rows)
{
    struct error_pass measuring = {history, equations, terms, .parts = parts};

    plan_walk(&measuring, listed);
    measuring.round = MAX(LEAST_ROUND, 2 * team_size());
    ALLOCATE(measuring.sums, measuring.round);
    ALLOCATE(measuring.buffers, team_size());
    for (size_t part = 0; part < PARTS; part++)
        if (parts >> part & 1)
            ALLOCATE(history->errors[part], history->models.count);

    bool ok = rows_pass(rows, "measuring the models", measure_page, &measuring);
    for (size_t i = 0; i < measuring.round; i++)
        free(measuring.sums[i]);
    for (size_t i = 0; i < team_size(); i++)
        free(measuring.buffers[i].columns);
    free(measuring.sums);
    free(measuring.buffers);
    free(measuring.walk);
    free(measuring.columns);
    array_free(&measuring.blocks);
    array_free(&measuring.used);
    return ok;
}
