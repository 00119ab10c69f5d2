#include "lib/rules/mine.h"

#include "kernels/significance.h"
#include "lib/base/team.h"
#include "lib/rules/diagnose.h"
#include "lib/rules/exact.h"
#include "lib/rules/overlap.h"
#include "lib/rules/per_item.h"
#include "lib/rules/rule_reader.h"
#include "lib/rules/size_lift.h"
#include "lib/rules/twins.h"

enum {
    FEWEST_TESTED = 30,     /* baskets; in fewer, hardly any rule could pass */
    MOST_DETAILED = 10000,  /* rules that get a p_value and a size_lift */
    MOST_OVERLAPS = 100000, /* rules that --max-overlap looks through */
    DEEPER = 10,            /* how many times as many it looks through next */
};

struct mining {
    struct search_state state;
    const struct rule_options *options;
    const struct head *from;
    struct table *items;
    twin_groups twins;
    struct rule_list list;
};

static bool find_best(struct mining *mining)
{
    struct search_state *state = &mining->state;
    bool all = mining->options->top == SIZE_MAX;
    bool exact = mining->options->exact || all;

    if (!all && !swarm_run(state, &mining->options->swarm, exact))
        return false;
    if (exact && !exact_search(state))
        return false;
    twins_join(&mining->twins, state);
    return true;
}

/* Searches ever deeper, until enough rules overlap little. */
static bool find_distinct(struct mining *mining)
{
    struct search_state *state = &mining->state;
    struct top_rules *top = &state->top;
    size_t wanted = mining->options->top;
    size_t most = wanted == SIZE_MAX ? MOST_OVERLAPS : MAX(wanted, MOST_OVERLAPS);
    size_array picks = {0};
    bool ok = true;

    for (bool deeper = true; deeper && ok;) {
        if (top->keep < most)
            top_rules_widen(top, MIN(top->keep * DEEPER, most));
        ok = find_best(mining);
        overlap_pick(state, MIN(top->sorted, most), wanted, mining->options->max_overlap, &picks);
        deeper = picks.count < wanted && top->sorted == top->keep && top->keep < most &&
                 state->ending != ENDING_TIME;
    }
    if (ok && picks.count < wanted && top->sorted >= most)
        warn(
            "--max-overlap leaves %zu of the best %zu rules, and looks no further; raise it to see more",
            picks.count, most);
    top_rules_keep(top, picks.at, picks.count);
    array_free(&picks);
    return ok;
}

static bool search(struct mining *mining)
{
    struct search_state *state = &mining->state;
    const struct rule_options *options = mining->options;
    bool distinct = options->max_overlap < 1;
    double start = clock_seconds();

    state->deadline = isnan(options->seconds) ? INFINITY : start + options->seconds;
    if (state->goal.test.on)
        twins_set_aside(&mining->twins, &state->baskets);
    if (!(distinct ? find_distinct(mining) : find_best(mining)))
        return false;
    state->length_limited = state->length_limited || (!distinct && is_length_limited(state));
    detail("the search took %.3f s", clock_seconds() - start);
    diagnose_search(state, options);
    twins_warn(&mining->twins, state, mining->items);
    return true;
}

static void find_details(struct mining *mining)
{
    const struct search_state *state = &mining->state;
    const struct significance *test = &state->goal.test;
    size_t count = MIN(state->top.sorted, MOST_DETAILED);

    for (size_t i = 0; i < count; i++) {
        const struct rule_entry *entry = &state->top.entries.at[i];
        double log_tries = test->log_tries[ANTECEDENT][entry->size[ANTECEDENT]] +
                           test->log_tries[CONSEQUENT][entry->size[CONSEQUENT]];
        array_push(rule_list_column(&mining->list, RULE_P_VALUE),
                   corrected_p_value(&state->baskets, entry->counts, log_tries));
    }
    size_lifts_find(&state->baskets, &state->top, count,
                    array_resize(rule_list_column(&mining->list, RULE_SIZE_LIFT), count));
}

static bool mine(void *context)
{
    struct mining *mining = context;
    struct search_state *state = &mining->state;
    size_t per_item = mining->options->per_item;

    if (per_item)
        per_item_search(state, per_item);
    else if (!search(mining))
        return false;
    find_details(mining);
    if (!per_item)
        diagnose_chance(state, rule_list_column(&mining->list, RULE_P_VALUE), mining->from);
    else if (!state->top.sorted)
        diagnose_search(state, mining->options);
    return true;
}

/* Takes over the search's rules. */
static struct reader *open_result(struct mining *mining, double significance)
{
    struct search_state *state = &mining->state;
    const char *rank = rule_columns[RULE_SUPPORT + state->goal.measure].name;
    struct rule_summary summary = {.ending = state->ending,
                                   .length_limited = state->length_limited,
                                   .significance = significance};

    mining->list.goal = state->goal;
    array_append(&mining->list.labels, state->baskets.labels, state->baskets.items);
    SWAP(struct top_rules, mining->list.top, state->top);
    struct reader *rules =
        rule_reader_open(&mining->list, RULE_OLD_CONFIDENCE, mining->from, mining->items, summary);
    head_set_rank(&rules->head, rank, true);
    head_add_order(&rules->head, rank, true);
    if (mining->options->per_item)
        side_data_put(&rules->head.side_data, item_counts_write(&state->baskets, mining->items));
    shard_begin(&rules->head, *mining->options->load.shard, table_hash(mining->items));
    return rules;
}

struct reader *rules_mine(struct reader *input, const struct rule_options *options)
{
    struct mining mining = {.options = options, .from = &input->head};
    struct search_state *state = &mining.state;
    double significance = options->significance;

    state->goal = (struct goal){options->by,
                                options->alpha,
                                options->beta,
                                .min_confidence = options->min_confidence,
                                .max_size = {(uint32_t)options->max_size[ANTECEDENT],
                                             (uint32_t)options->max_size[CONSEQUENT]},
                                .keep_redundant = options->keep_redundant};
    mining.items = baskets_load(&state->baskets, input, &options->load, &state->goal.min_count);
    if (!mining.items)
        return NULL;
    detail("%u baskets; %u items, %u of them with bitsets", state->baskets.count,
           state->baskets.items, state->baskets.common);
    state->goal.baskets = state->baskets.count;
    if (isnan(significance))
        significance = state->baskets.count < FEWEST_TESTED ? 0 : USUAL_SIGNIFICANCE;
    significance_init(&state->goal, &state->baskets, significance);
    state->checkers = redundancy_checkers_create(&state->baskets);
    top_rules_init(&state->top, &state->goal, options->per_item ? SIZE_MAX : options->top,
                   options->one_per_itemset);
    struct reader *rules = team_run(mine, &mining) ? open_result(&mining, significance) : NULL;
    twins_free(&mining.twins);
    top_rules_free(&state->top);
    redundancy_checkers_free(state->checkers);
    baskets_free(&state->baskets);
    return rules;
}
