#include "lib/gmdh/search.h"

#include <float.h>

#include "lib/base/simd.h"
#include "lib/base/sort.h"
#include "lib/base/team.h"
#include "lib/gmdh/step.h"
#include "lib/gmdh/top_models.h"

/* A job is as many models as have about so many candidates. */
enum { JOB_CANDIDATES = 4096 };

/* About what the third stage needs for each model. */
enum { ERROR_PASS_BYTES = 400 };

struct worker {
    _Alignas(CACHE_LINE) candidate_array list;
    double *scratch;
    uint32_t *hits;
};

/* The models that one iteration kept, best first. */
struct generation {
    struct working_model *models;
    uint64_t *hashes; /* of their sets of terms */
    size_t count;
    size_t first; /* in the history */
};

struct search {
    struct search_history *history;
    struct equations *equations;
    const struct fit_settings *settings;
    const struct step_methods *methods;
    struct step_basis basis;
    size_t job_size;
    size_t iteration;
    bool last;
    struct generation parents, children;
    candidate_array chosen;
    index_array at_hand; /* the children that are being made */
    struct worker *workers;
    candidate_array **lists; /* theirs */
    void *memory;

    /* Some thread has enough candidates within this, so none need keep a worse one. */
    _Alignas(CACHE_LINE) _Atomic double bound;
};

static const struct step_methods *methods_of(const struct fit_settings *settings)
{
    return settings->step == STEP_REFIT ? &refit_methods : &relax_methods;
}

static double most_terms(double terms, size_t forced, const struct fit_settings *settings)
{
    return fmin(terms, (double)(forced + settings->iterations));
}

double search_bytes(double terms, size_t forced, const struct fit_settings *settings)
{
    double most = most_terms(terms, forced, settings);
    double model = sizeof(struct kept_model) + ERROR_PASS_BYTES +
                   (settings->step == STEP_REFIT ? 6 * most : 0);

    return (double)settings->freedom *
           (sizeof(double) * methods_of(settings)->cells(terms + TILE_WIDTH, most) +
            model * (double)settings->iterations);
}

/*
 * Refitted models with the same terms are the same. Relaxed ones are not, and merging them slows
 * the search, except for the first pairs, which are fitted exactly.
 */
static const uint64_t *merging_hashes(const struct search *search)
{
    bool exact =
        search->settings->step == STEP_REFIT || (search->iteration == 1 && !search->basis.forced);

    return exact ? search->children.hashes : NULL;
}

static void trim(struct search *search, candidate_array *list, bool sorted)
{
    double bound = top_models_trim(list, search->settings->freedom, merging_hashes(search), sorted);

    if (bound < search->bound)
        search->bound = bound; /* a race leaves a higher bound, which is still a sound one */
}

/* Offering the term just added again would change nothing. */
static void offer_terms(struct search *search, struct worker *worker, size_t model, size_t added)
{
    double *errors = worker->scratch;

    search->methods->score(&search->basis, &search->children.models[model], errors);
    errors[added] = INFINITY;
    size_t count =
        SIMD_PICK(errors_within)(worker->hits, errors, search->bound, search->equations->width);
    candidate *found = array_extend(&worker->list, count);
    for (size_t i = 0; i < count; i++)
        found[i] = candidate_of(errors[worker->hits[i]], model, worker->hits[i]);
    if (worker->list.count >= 2 * search->settings->freedom)
        trim(search, &worker->list, false);
}

static struct model_change change_of(const struct search_history *history, size_t model)
{
    struct kept_model *one = &history->models.at[model];

    return (struct model_change){&one->parent_weight, history->terms.at + one->first,
                                 history->weights.at + one->first};
}

/* A model is scored as soon as it is made, while its vectors are in the cache. */
static void make_some(void *context, size_t job)
{
    struct search *search = context;
    struct worker *worker = &search->workers[team_member()];
    size_t first = job * search->job_size;

    for (size_t at = first; at < MIN(first + search->job_size, search->at_hand.count); at++) {
        size_t i = search->at_hand.at[at];
        candidate chosen = search->chosen.at[i];
        search->methods->grow(&search->basis, &search->children.models[i],
                              &search->parents.models[candidate_parent(chosen)],
                              change_of(search->history, search->children.first + i),
                              worker->scratch);
        if (!search->last)
            offer_terms(search, worker, i, candidate_term(chosen));
    }
}

/* Each parent's best child takes its cells, and the others take those of the childless models. */
static void hand_down_cells(struct search *search)
{
    const struct working_model *parents = search->parents.models;
    struct working_model *children = search->children.models;
    size_t freedom = search->settings->freedom;
    bool *taken = memory_zeroed(freedom, sizeof *taken);

    memset(children, 0, freedom * sizeof *children);
    for (size_t child = 0; child < search->chosen.count; child++) {
        size_t parent = candidate_parent(search->chosen.at[child]);
        children[child].cells = taken[parent] ? NULL : parents[parent].cells;
        taken[parent] = true;
    }
    for (size_t parent = 0, child = 0; parent < freedom; parent++) {
        if (taken[parent])
            continue;
        while (children[child].cells)
            child++;
        children[child].cells = parents[parent].cells;
    }
    free(taken);
}

static bool overwrites_parent(const struct search *search, size_t child)
{
    return search->children.models[child].cells ==
           search->parents.models[candidate_parent(search->chosen.at[child])].cells;
}

/* Those that overwrite their parents wait until their siblings are complete. */
static void make_children(struct search *search)
{
    hand_down_cells(search);
    for (int overwriting = false; overwriting <= true; overwriting++) {
        search->at_hand.count = 0;
        for (uint32_t child = 0; child < search->chosen.count; child++)
            if (overwrites_parent(search, child) == overwriting)
                array_push(&search->at_hand, child);
        team_for(divide_up(search->at_hand.count, search->job_size), make_some, search);
    }
}

static void sort_list(void *context, size_t member)
{
    struct search *search = context;
    candidate_array *list = search->lists[member];
    candidate limit = candidate_of(search->bound + 0.0, UINT32_MAX, UINT32_MAX);
    size_t kept = 0;

    for (size_t i = 0; i < list->count; i++) {
        list->at[kept] = list->at[i];
        kept += list->at[i] <= limit;
    }
    list->count = kept;
    trim(search, list, true);
}

static void choose(struct search *search)
{
    team_for(team_size(), sort_list, search);
    top_models_merge(&search->chosen, search->lists, team_size(), search->settings->freedom,
                     merging_hashes(search));
    search->bound = DBL_MAX;
}

/* Enters the chosen models in the history, with the terms of their changes. */
static void record_children(struct search *search)
{
    struct search_history *history = search->history;
    struct generation *children = &search->children;
    bool refit = search->settings->step == STEP_REFIT;
    size_t size = refit ? search->basis.forced + search->iteration : 1;
    size_t first_term = history->terms.count;

    SWAP(struct generation, search->parents, search->children);
    children->count = search->chosen.count;
    children->first = history->models.count;
    struct kept_model *models = array_extend(&history->models, children->count);
    uint32_t *terms = array_extend(&history->terms, children->count * size);
    (void)array_extend(&history->weights, children->count * size);
    for (size_t i = 0; i < children->count; i++, terms += size) {
        size_t parent = candidate_parent(search->chosen.at[i]);
        size_t earlier = search->parents.first + parent;
        models[i] = (struct kept_model){refit ? 0 : (uint32_t)earlier,
                                        (uint32_t)search->iteration,
                                        0,
                                        first_term + i * size,
                                        size,
                                        candidate_error(search->chosen.at[i])};
        if (refit)
            memcpy(terms, change_of(history, earlier).terms, (size - 1) * sizeof *terms);
        terms[size - 1] = candidate_term(search->chosen.at[i]);
        children->hashes[i] = search->parents.hashes[parent] ^ term_hash(terms[size - 1]);
    }
    equations_require(search->equations, history->terms.at + first_term, children->count * size);
}

static double start(struct search *search)
{
    struct search_history *history = search->history;
    size_t forced = search->basis.forced;

    array_push(&history->models, (struct kept_model){.count = forced});
    uint32_t *terms = array_extend(&history->terms, forced);
    (void)array_extend(&history->weights, forced);
    for (uint32_t term = 0; term < forced; term++)
        terms[term] = term;
    equations_require(search->equations, terms, forced);
    return search->methods->start(&search->basis, search->children.models, change_of(history, 0),
                                  search->workers->scratch);
}

static void search_init(struct search *search, size_t forced)
{
    const struct equations *equations = search->equations;
    const struct part_equations *a = &equations->parts[TRAINING];
    const struct part_equations *b = &equations->parts[VALIDATION];
    size_t target = equations->count;
    size_t width = equations->width;
    size_t freedom = search->settings->freedom;
    double most = most_terms((double)target, forced, search->settings);
    size_t line = CACHE_LINE / sizeof(double);
    size_t size = divide_up((size_t)search->methods->cells((double)width, most), line) * line;

    search->basis = (struct step_basis){equations,
                                        {width,
                                         {a->squares, b->squares},
                                         {a->rows[target], b->rows[target]},
                                         b->rows[target][target]},
                                        forced,
                                        (size_t)most};
    search->job_size = divide_up(JOB_CANDIDATES, width);
    double *cells = memory_prefaulted(&search->memory, freedom * size);
    for (size_t turn = 0; turn < 2; turn++) {
        SWAP(struct generation, search->parents, search->children);
        ALLOCATE(search->children.models, freedom);
        ALLOCATE(search->children.hashes, freedom);
    }
    for (size_t i = 0; i < freedom; i++)
        search->children.models[i].cells = cells + i * size;
    search->workers = memory_aligned(team_size(), sizeof *search->workers);
    ALLOCATE(search->lists, team_size());
    for (size_t i = 0; i < team_size(); i++) {
        search->workers[i].scratch = memory_aligned(SCRATCH_VECTORS * width, sizeof(double));
        ALLOCATE(search->workers[i].hits, width);
        search->lists[i] = &search->workers[i].list;
    }
}

static void search_free(struct search *search)
{
    for (size_t i = 0; i < team_size(); i++) {
        array_free(&search->workers[i].list);
        free(search->workers[i].scratch);
        free(search->workers[i].hits);
    }
    free(search->workers);
    free(search->lists);
    free(search->parents.models);
    free(search->parents.hashes);
    free(search->children.models);
    free(search->children.hashes);
    free(search->memory);
    array_free(&search->chosen);
    array_free(&search->at_hand);
}

void search_run(struct search_history *history, struct equations *equations, size_t forced,
                const struct fit_settings *settings)
{
    struct search search = {history, equations, settings, methods_of(settings), .bound = DBL_MAX};

    search_init(&search, forced);
    double floor = settings->paper ? -INFINITY : ERROR_FLOOR * search.basis.products.total;
    double lowest = start(&search);
    history->models.at[0].error = lowest;
    search.last = !settings->iterations;
    if (!search.last)
        offer_terms(&search, search.workers, 0, equations->count);
    while (!search.last) {
        choose(&search);
        if (!search.chosen.count)
            break;
        search.iteration++;
        record_children(&search);
        if (candidate_error(search.chosen.at[0]) < lowest) {
            lowest = candidate_error(search.chosen.at[0]);
            history->best = search.children.first;
        }
        search.last = search.iteration == settings->iterations || lowest <= floor;
        progress("iteration %zu of %zu", search.iteration, settings->iterations);
        make_children(&search);
    }
    search_free(&search);
}

void history_model_terms(const struct search_history *history, size_t model, index_array *terms,
                         real_array *weights)
{
    word_array order = {0};
    real_array shares = {0};

    for (double share = 1; share != 0;) {
        const struct kept_model *one = &history->models.at[model];
        for (size_t i = one->first; i < one->first + one->count; i++) {
            array_push(&order, (uint64_t)history->terms.at[i] << 32 | shares.count);
            array_push(&shares, share * history->weights.at[i]);
        }
        share *= one->parent_weight;
        model = one->parent;
    }
    words_sort(order.at, order.count);
    terms->count = weights->count = 0;
    for (size_t i = 0; i < order.count; i++) {
        if (!i || order.at[i] >> 32 != order.at[i - 1] >> 32) {
            array_push(terms, (uint32_t)(order.at[i] >> 32));
            array_push(weights, 0);
        }
        weights->at[weights->count - 1] += shares.at[(uint32_t)order.at[i]];
    }
    array_free(&order);
    array_free(&shares);
}

void history_free(struct search_history *history)
{
    array_free(&history->models);
    array_free(&history->terms);
    array_free(&history->weights);
    for (size_t part = 0; part < PARTS; part++)
        free(history->errors[part]);
    *history = (struct search_history){0};
}
