#include "lib/gmdh/rounds.h"

#include "lib/gmdh/candidates.h"
#include "lib/gmdh/influence.h"
#include "lib/gmdh/offer.h"
#include "lib/gmdh/pooled.h"
#include "lib/gmdh/sweeps.h"

enum { USUAL_TERMS = 25, ROWS_A_TERM = 5, LEAST_GROWTH = 6, GROWTH_ROUNDS = 5, OPENING_ROUNDS = 4 };

/* Beyond so many rows for each term, costs grow with the rows, so that no trivia get in. */
enum { AMPLE_ROWS = 320, MOST_PARTS = 6 };

/* The search ends after two rounds in which J fell by less than 1, or 1 for so many rows. */
enum { ROWS_A_GAIN = 500, IDLE_ROUNDS = 2 };

enum { PRODUCT_COST = 4, LOG_COST = 1, FINE_KNOT_COST = 4, INTEGER_GROUP_COST = 2 };

/* Of two terms that fit alike, the shorter group wins, and the bend or step that faces up. */
#define TIE_COST 0.1

/* A product, bend or step needs this t^2, by errors that single rows cannot shrink. */
enum { LEAST_SQUARED_T = 6 };

/* Errors under this share of the target's square are the sweeps' rounding. */
#define SWEEP_FLOOR 1e-12
#define LEAST_FALL 1e-9

static const struct effort {
    size_t factors, members, breadth, rounds;
    size_t shortlist; /* so many of the offered terms get whole rows of the normal matrix */
} usual_effort = {2, 5, 1, 12, 45}, long_effort = {MOST_FACTORS, MOST_MEMBERS, 2, 30, 160};

struct rounds {
    struct sample *sample;
    struct subsample part; /* on which this round's terms are offered and shortlisted */
    struct offer offer;
    struct effort effort;
    size_t most;
    struct solution model;
    double *residuals;
    struct solution best;
    double lowest; /* its J */
    size_t idle;
};

/* Some of the terms, with the model's first, and the model's fit. */
struct selection {
    const index_array *listed;
    struct terms terms;
    struct equations equations;
    struct sweeps sweeps;
    double *prices; /* exp(cost / n), so that J goes with the error times the terms' prices */
};

static double group_cost(const struct inputs *inputs, const struct formula_input *input)
{
    const struct formula_source *source = &inputs->formula->sources.at[input->source];
    bool is_text = source->kind == FEATURE_CATEGORY;
    double values = is_text ? (double)inputs->sources[input->source].values
                            : source->range.high - source->range.low + 1;
    double cost = is_text ? 0 : INTEGER_GROUP_COST;

    for (size_t i = 0; values > 2 && i < input->members; i++)
        cost += log(fmax(values - (double)i, 1) / (double)(i + 1)) + (i ? TIE_COST : 0);
    return cost;
}

double term_cost(const struct terms *terms, size_t term, size_t rows)
{
    static const double shape_costs[SHAPES] = {[SHAPE_LOG] = LOG_COST,
                                               [SHAPE_BEND_UP] = BEND_COST,
                                               [SHAPE_BEND_DOWN] = BEND_COST + TIE_COST,
                                               [SHAPE_ABOVE] = STEP_COST,
                                               [SHAPE_AT_MOST] = STEP_COST + TIE_COST};
    double of_source = 2 * log((double)(terms->inputs->formula->sources.count - FIRST_SOURCE));
    double cost = log((double)rows) - PRODUCT_COST;

    for (size_t f = 0; f < term_degree(terms, term); f++) {
        const struct formula_input *input = term_input(terms, term, f);
        cost += PRODUCT_COST + of_source +
                (input->members ? group_cost(terms->inputs, input) : shape_costs[input->shape]);
        cost += terms->inputs->facts.at[term_factors(terms, term)[f]].fine ? FINE_KNOT_COST : 0;
    }
    return cost;
}

static double inflation(const struct rounds *rounds, size_t rows)
{
    return fmax(1, (double)rows / (double)(AMPLE_ROWS * rounds->most));
}

/* The sample is in memory, so no pass over it can fail. */
static void selection_init(struct selection *selection, struct rounds *rounds,
                           const index_array *listed, bool whole)
{
    struct rows *rows = whole ? &rounds->sample->rows : &rounds->part.sample.rows;
    size_t fitted = rounds->model.terms.count;
    size_t count = rounds->sample->count;

    *selection = (struct selection){listed, .terms = terms_select(rounds->offer.terms, listed)};
    if (whole)
        equations_form(&selection->equations, &selection->terms, rows);
    else
        equations_form_leading(&selection->equations, &selection->terms, rows, fitted);
    selection->sweeps = sweeps_start(&selection->equations, rounds->most);
    selection->terms.forced = 0;
    for (uint32_t term = 0; term < fitted; term++)
        selection->terms.forced +=
            sweeps_add(&selection->sweeps, term) && listed->at[term] < rounds->offer.terms->forced;
    ALLOCATE(selection->prices, listed->count);
    for (size_t term = 0; term < listed->count; term++)
        selection->prices[term] = exp(term_cost(&selection->terms, term, count) *
                                      inflation(rounds, count) / (double)count);
}

static void selection_free(struct selection *selection)
{
    sweeps_free(&selection->sweeps);
    equations_free(&selection->equations);
    terms_free(&selection->terms);
    free(selection->prices);
}

/* One term leaves, or one enters, or both. */
struct move {
    size_t place;
    uint32_t term;
    double ratio; /* exp(change of J / n) */
};

static void try_move(struct move *best, const struct selection *selection, size_t place,
                     uint32_t term)
{
    const struct sweeps *sweeps = &selection->sweeps;
    double error = sweeps_error_after(sweeps, place, term);
    double ratio = MAX(error, SWEEP_FLOOR) / MAX(sweeps_error(sweeps), SWEEP_FLOOR) *
                   (term == NO_TERM ? 1 : selection->prices[term]) /
                   (place == NO_PLACE ? 1 : selection->prices[sweeps->terms.at[place]]);

    if (ratio < best->ratio)
        *best = (struct move){place, term, ratio};
}

static void try_swaps(struct move *best, const struct selection *selection, uint32_t term)
{
    for (size_t place = selection->terms.forced; place < selection->sweeps.terms.count; place++)
        try_move(best, selection, place, term);
}

/* The model's terms, and the offered ones whose best move lowers J most. */
static index_array make_shortlist(struct rounds *rounds)
{
    const index_array *offered = &rounds->offer.offered;
    uint32_t fitted = (uint32_t)rounds->model.terms.count;
    size_t wanted = MIN(offered->count - fitted, rounds->effort.shortlist);
    candidate *order = memory_resize(NULL, offered->count, sizeof *order);
    index_array shortlist = {0};
    struct selection selection;

    selection_init(&selection, rounds, offered, false);
    for (uint32_t term = fitted; term < offered->count; term++) {
        struct move best = {.ratio = INFINITY};
        try_move(&best, &selection, NO_PLACE, term);
        try_swaps(&best, &selection, term);
        order[term - fitted] = candidate_of(best.ratio, 0, term);
    }
    candidates_select(order, offered->count - fitted, wanted, true);
    array_append(&shortlist, offered->at, fitted);
    for (size_t i = 0; i < wanted; i++)
        array_push(&shortlist, offered->at[candidate_term(order[i])]);
    selection_free(&selection);
    free(order);
    return shortlist;
}

/* Makes the best drop, or else the best addition, or else the best swap, if that lowers J. */
static bool improve(struct selection *selection, size_t most)
{
    const struct move none = {NO_PLACE, NO_TERM, 1 - LEAST_FALL};
    struct sweeps *sweeps = &selection->sweeps;
    struct move best = none;

    try_swaps(&best, selection, NO_TERM);
    for (uint32_t term = 0;
         best.place == NO_PLACE && sweeps->terms.count < most && term < selection->listed->count;
         term++)
        try_move(&best, selection, NO_PLACE, term);
    for (uint32_t term = 0, swapping = best.ratio == none.ratio;
         swapping && term < selection->listed->count; term++)
        try_swaps(&best, selection, term);
    if (best.place != NO_PLACE)
        sweeps_drop(sweeps, best.place);
    if (best.term != NO_TERM)
        sweeps_add(sweeps, best.term);
    return best.ratio < none.ratio;
}

static void take_model(struct rounds *rounds, const struct selection *selection)
{
    const struct sweeps *sweeps = &selection->sweeps;
    struct solution *model = &rounds->model;
    double *weights = memory_resize(NULL, sweeps->terms.count, sizeof *weights);

    model->terms.count = 0;
    array_append(&model->terms, sweeps->terms.at, sweeps->terms.count);
    for (size_t i = 0; i < model->terms.count; i++)
        weights[i] = sweeps->weights[i][selection->equations.count];
    solution_weigh(model, &selection->equations, weights, true);
    for (size_t i = 0; i < model->terms.count; i++)
        model->terms.at[i] = selection->listed->at[model->terms.at[i]];
    solution_sample_residuals(model, rounds->offer.terms, rounds->sample, rounds->residuals);
    free(weights);
}

static bool needs_proof(const struct terms *terms, size_t term)
{
    enum shape shape = term_input(terms, term, 0)->shape;

    return term_degree(terms, term) > 1 || shape_is_bend(shape) || shape_is_step(shape);
}

/* The place of the term that rests most on a few rows; NO_PLACE if none does so too much. */
static size_t find_fragile(const struct rounds *rounds, const struct selection *selection)
{
    const struct sweeps *sweeps = &selection->sweeps;
    const struct equations *equations = &selection->equations;
    struct influence influence = {rounds->sample,
                                  &selection->terms,
                                  equations,
                                  &sweeps->terms,
                                  sweeps->inverse,
                                  sweeps->most,
                                  .residuals = rounds->residuals};
    double lowest = LEAST_SQUARED_T;
    size_t worst = NO_PLACE;

    influence_measure(&influence);
    for (size_t i = selection->terms.forced; i < sweeps->terms.count; i++) {
        double weight = sweeps->weights[i][equations->count] / equations->units[equations->count];
        double squared_t =
            influence.nonzero[i] < LEAST_TERM_ROWS ? 0 : weight * weight / influence.variances[i];
        if (needs_proof(&selection->terms, sweeps->terms.at[i]) && squared_t < lowest) {
            lowest = squared_t;
            worst = i;
        }
    }
    influence_free(&influence);
    return worst;
}

/* Takes the best model of the listed terms that has at most `most`, and gives its J. */
static double select_model(struct rounds *rounds, const index_array *listed, size_t most)
{
    double rows = (double)rounds->sample->count;
    struct selection selection;

    selection_init(&selection, rounds, listed, true);
    for (size_t moves = 0; moves < listed->count * 2 && improve(&selection, most); moves++)
        continue;
    for (;;) {
        take_model(rounds, &selection);
        size_t place = find_fragile(rounds, &selection);
        if (place == NO_PLACE)
            break;
        offer_ban(&rounds->offer, rounds->model.terms.at[place]);
        sweeps_drop(&selection.sweeps, place);
    }
    double error = MAX(sweeps_error(&selection.sweeps), SWEEP_FLOOR);
    double unit = selection.equations.units[selection.equations.count];
    rounds->offer.search.mean_square = error / (unit * unit) / rows;
    for (size_t i = 0; i < selection.sweeps.terms.count; i++)
        error *= selection.prices[selection.sweeps.terms.at[i]];
    selection_free(&selection);
    return rows * log(error);
}

static void copy_solution(struct solution *copy, const struct solution *solution)
{
    solution_free(copy);
    array_append(&copy->terms, solution->terms.at, solution->terms.count);
    ALLOCATE(copy->weights, solution->terms.count + 1);
    memcpy(copy->weights, solution->weights, (solution->terms.count + 1) * sizeof *copy->weights);
}

/* Starts from so many of the line's terms. */
static void rounds_init(struct rounds *rounds, struct terms *terms, const index_array *line,
                        size_t first, const struct bins *bins)
{
    size_t given = terms->inputs->settings->max_terms;
    size_t rows = rounds->sample->count;
    size_t most = MAX(MIN(given ? given : USUAL_TERMS, rows / ROWS_A_TERM), MAX(first, 1));

    rounds->most = most;
    rounds->effort = most > USUAL_TERMS ? long_effort : usual_effort;
    ALLOCATE(rounds->residuals, rows);
    rounds->offer = (struct offer){terms,
                                   line,
                                   {&rounds->part.sample, terms->inputs, bins, rounds->residuals,
                                    .most_members = rounds->effort.members, rounds->effort.breadth},
                                   .most_factors = rounds->effort.factors};
    for (size_t i = 0; i < first; i++) {
        array_push(&rounds->model.terms, line->at[i]);
        array_push(&rounds->offer.offered, line->at[i]);
    }
    rounds->lowest = select_model(rounds, &rounds->offer.offered, 0);
    copy_solution(&rounds->best, &rounds->model);
}

/* Rows beyond the ample ones tell little more of which terms to try, so each round takes a part. */
static void take_part(struct rounds *rounds)
{
    size_t rows = rounds->sample->count;
    size_t parts = MAX(MIN(rows / (AMPLE_ROWS * MAX(rounds->most, USUAL_TERMS)), MOST_PARTS), 1);

    sample_narrow(&rounds->part, rounds->sample, rounds->offer.round % parts * (rows / parts),
                  rows / parts);
    rounds->offer.search.inflation = inflation(rounds, rows / parts);
}

struct rounds *rounds_start(struct terms *terms, const index_array *line, struct sample *sample,
                            const struct bins *bins)
{
    struct rounds *rounds = memory_zeroed(1, sizeof *rounds);
    size_t forced = 0;

    while (forced < line->count && line->at[forced] < terms->forced)
        forced++;
    rounds->sample = sample;
    rounds_init(rounds, terms, line, forced, bins);
    return rounds;
}

static void run_round(struct rounds *rounds)
{
    size_t room = rounds->model.terms.count + MAX(LEAST_GROWTH, rounds->most / GROWTH_ROUNDS);
    double least_gain = fmax(1, (double)rounds->sample->count / ROWS_A_GAIN);

    take_part(rounds);
    offer_round(&rounds->offer, &rounds->model.terms);
    index_array shortlist = make_shortlist(rounds);
    double criterion = select_model(rounds, &shortlist, MIN(room, rounds->most));
    rounds->idle = rounds->lowest - criterion < least_gain ? rounds->idle + 1 : 0;
    if (criterion < rounds->lowest) {
        rounds->lowest = criterion;
        copy_solution(&rounds->best, &rounds->model);
    }
    array_free(&shortlist);
}

void rounds_run(struct rounds *rounds, bool opening, struct solution *best)
{
    while (rounds->idle < IDLE_ROUNDS &&
           rounds->offer.round < (opening ? OPENING_ROUNDS : rounds->effort.rounds))
        run_round(rounds);
    copy_solution(best, &rounds->best);
}

bool rounds_can_better(struct terms *terms, const index_array *line, struct sample *sample,
                       const struct bins *bins)
{
    struct rounds *rounds = memory_zeroed(1, sizeof *rounds);

    rounds->sample = sample;
    rounds_init(rounds, terms, line, line->count, bins);
    run_round(rounds);
    bool gained = !rounds->idle;
    rounds_free(rounds);
    return gained;
}

void rounds_free(struct rounds *rounds)
{
    offer_free(&rounds->offer);
    solution_free(&rounds->model);
    solution_free(&rounds->best);
    free(rounds->residuals);
    free(rounds);
}
