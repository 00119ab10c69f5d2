#include "lib/rules/per_item.h"

#include "lib/base/team.h"
#include "lib/base/top_k.h"

/* One thread's own. */
struct pair_worker {
    _Alignas(CACHE_LINE) struct selection selection;
    struct tally tally;
    struct scored_id *best;
    struct top_rules found;
};

struct pair_search {
    const struct search_state *state;
    size_t most;
    struct pair_worker *workers;
};

static struct rule_counts pair_counts(const struct baskets *baskets, const struct tally *tally,
                                      uint32_t item, uint32_t other)
{
    return (struct rule_counts){tally->counts[other], item_frequency(baskets, item),
                                item_frequency(baskets, other)};
}

static void search_item(void *context, size_t index)
{
    const struct pair_search *search = context;
    const struct baskets *baskets = &search->state->baskets;
    const struct goal *goal = &search->state->goal;
    struct pair_worker *worker = &search->workers[team_member()];
    struct tally *tally = &worker->tally;
    uint32_t item = (uint32_t)index;

    if (!(baskets->uses[item] & MAY_PRECEDE))
        return;
    selection_narrow(&worker->selection, NULL, baskets, item);
    selection_tally(&worker->selection, baskets, baskets->items, tally);
    size_t places = MIN(search->most, tally->distinct);
    top_k_clear(worker->best, places, 0);
    for (size_t i = 0; i < tally->distinct; i++) {
        uint32_t other = tally->items[i];
        struct rule_counts n = pair_counts(baskets, tally, item, other);
        if (other != item && baskets->uses[other] & MAY_FOLLOW && n.both >= goal->min_count &&
            rule_is_confident(goal, n))
            top_k_offer(worker->best, places, rule_measure(goal, BY_LEVERAGE, n), other);
    }
    for (size_t place = 0; place < places && worker->best[place].score > 0; place++) {
        uint32_t other = (uint32_t)worker->best[place].id;
        top_rules_add(&worker->found, &(struct rule){{1, 1}, {{item}, {other}}},
                      pair_counts(baskets, tally, item, other));
    }
}

void per_item_search(struct search_state *state, size_t most)
{
    const struct baskets *baskets = &state->baskets;
    struct pair_worker *workers = memory_aligned(team_size(), sizeof *workers);

    for (struct pair_worker *worker = workers; worker < workers + team_size(); worker++) {
        selection_init(&worker->selection, baskets);
        tally_init(&worker->tally, baskets);
        ALLOCATE(worker->best, MIN(most, baskets->items));
        top_rules_init(&worker->found, &state->goal, SIZE_MAX, false);
    }
    team_for(baskets->items, search_item, &(struct pair_search){state, most, workers});
    for (struct pair_worker *worker = workers; worker < workers + team_size(); worker++) {
        top_rules_take(&state->top, &worker->found);
        top_rules_free(&worker->found);
        free(worker->best);
        tally_free(&worker->tally);
        selection_free(&worker->selection);
    }
    free(workers);
    top_rules_sort(&state->top);
    state->ending = ENDING_PROVED;
}

struct table *item_counts_write(const struct baskets *baskets, const struct table *items)
{
    struct table *table = table_create_report("item_counts", item_count_columns);
    byte_array label = {0};

    for (uint32_t item = 0; item < baskets->items; item++) {
        if (!(baskets->uses[item] & MAY_FOLLOW))
            continue;
        label.count = 0;
        table_label(items, baskets->labels[item], &label);
        column_add_text(batch_column(&table->records, 0), (struct text){label.at, label.count});
        table_add_numbers(table, (double[]){item_frequency(baskets, item)});
    }
    array_free(&label);
    return table;
}
