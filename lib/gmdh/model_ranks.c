/* The best of the kept models, with each set of terms once. */
#include <float.h>

#include "lib/base/hash_set.h"
#include "lib/gmdh/search.h"
#include "lib/gmdh/top_models.h"

/* No row or step adds more than this share of a sum's size to its rounding error. */
#define ROUNDING (4 * DBL_EPSILON)

/* Models by their errors. Few are usually read, so they are sorted only as far as that. */
struct order {
    const struct search_history *history;
    candidate_array models;
    size_t sorted;
    uint32_t *marks; /* for each term: the model that counted it last, from 1 */
};

static struct order order_start(const struct search_history *history, size_t terms)
{
    return (struct order){history, .marks = memory_zeroed(terms, sizeof(uint32_t))};
}

static void order_free(struct order *order)
{
    array_free(&order->models);
    free(order->marks);
}

/* Places are first read in turn. */
static candidate order_at(struct order *order, size_t place)
{
    enum { LEAST_SORTED = 128 };

    if (place == order->sorted) {
        size_t left = order->models.count - place;
        size_t more = MIN(MAX(LEAST_SORTED, 3 * place), left);
        candidates_select(order->models.at + place, left, more, true);
        order->sorted += more;
    }
    return order->models.at[place];
}

static uint64_t hash_terms(struct order *order, uint32_t model)
{
    const struct search_history *history = order->history;
    uint64_t hash = 0;

    for (const struct kept_model *one = &history->models.at[model];;
         one = &history->models.at[one->parent]) {
        for (size_t i = one->first; i < one->first + one->count; i++) {
            uint32_t term = history->terms.at[i];
            hash ^= order->marks[term] == model + 1 ? 0 : term_hash(term);
            order->marks[term] = model + 1;
        }
        if (one->parent_weight == 0)
            return hash;
    }
}

/* At least the length of a standard term in the validation rows, had it not been centred. */
static double raw_length(const struct equations *equations, size_t term)
{
    const struct part_equations *part = &equations->parts[VALIDATION];

    return sqrt(fabs(part->squares[term])) +
           fabs(equations->means[term]) * equations->units[term] * sqrt(part->size);
}

/* How far a relaxed model's error, as the search had it, can be from that in the rows. */
static double rounding_bound(const struct search_history *history,
                             const struct equations *equations)
{
    double *lengths =
        memory_zeroed(history->models.count, sizeof *lengths); /* were none to cancel */
    double longest = 0;

    for (size_t model = 0; model < history->models.count; model++) {
        const struct kept_model *one = &history->models.at[model];
        lengths[model] = fabs(one->parent_weight) * lengths[one->parent];
        for (size_t i = one->first; i < one->first + one->count; i++)
            lengths[model] +=
                fabs(history->weights.at[i]) * raw_length(equations, history->terms.at[i]);
        longest = MAX(longest, lengths[model]);
    }
    free(lengths);
    longest += raw_length(equations, equations->count);
    return ROUNDING * (double)(equations->rows + history->models.count) * longest * longest;
}

void models_shortlist(const struct search_history *history, const struct equations *equations,
                      size_t wanted, index_array *listed)
{
    struct order order = order_start(history, equations->count);
    double margin = 2 * rounding_bound(history, equations);
    struct hash_set better = {0}; /* the sets of the models that surely beat the one at hand */
    word_array hashes = {0};

    for (uint32_t model = 0; model < history->models.count; model++)
        array_push(&order.models, candidate_of(history->models.at[model].error, 0, model));
    for (size_t i = 0, beating = 0; i < order.models.count; i++) {
        candidate one = order_at(&order, i);
        while (beating < i &&
               candidate_error(order.models.at[beating]) < candidate_error(one) - margin)
            hash_set_add(&better, hashes.at[beating++]);
        if (better.count >= wanted)
            break;
        array_push(&hashes, hash_terms(&order, candidate_term(one)));
        if (!hash_set_has(&better, hashes.at[i]))
            array_push(listed, candidate_term(one));
    }
    array_free(&hashes);
    hash_set_free(&better);
    order_free(&order);
}

void models_rank(const struct search_history *history, const index_array *listed, size_t terms,
                 size_t wanted, index_array *ranking)
{
    struct order order = order_start(history, terms);
    struct hash_set sets = {0};

    for (size_t i = 0; i < (listed ? listed->count : history->models.count); i++) {
        uint32_t model = listed ? listed->at[i] : (uint32_t)i;
        array_push(&order.models,
                   candidate_of(fabs(history->errors[VALIDATION][model].squares), 0, model));
    }
    for (size_t i = 0; i < order.models.count && ranking->count < wanted; i++) {
        uint32_t model = candidate_term(order_at(&order, i));
        if (wanted == SIZE_MAX || hash_set_add(&sets, hash_terms(&order, model)))
            array_push(ranking, model);
    }
    hash_set_free(&sets);
    order_free(&order);
}
