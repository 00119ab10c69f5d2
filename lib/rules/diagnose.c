#include "lib/rules/diagnose.h"

enum { PROBED_RULES = 64 };

/* Whether one more antecedent item makes a rule that belongs among the best. */
static bool has_better_extension(const struct search_state *state, size_t entry,
                                 struct selection *selection, uint32_t *counts)
{
    const struct baskets *baskets = &state->baskets;
    const struct goal *goal = &state->goal;
    uint32_t *hits = counts + baskets->items;
    struct rule rule;

    top_rules_get(&state->top, entry, &rule);
    selection_of(selection, baskets, rule.items[ANTECEDENT], rule.size[ANTECEDENT]);
    selection_count_items(selection, baskets, baskets->items, counts);
    for (uint32_t i = 0; i < rule.size[CONSEQUENT]; i++)
        selection_narrow(selection, selection, baskets, rule.items[CONSEQUENT][i]);
    selection_count_items(selection, baskets, baskets->items, hits);
    for (uint32_t item = 0; item < baskets->items; item++) {
        struct rule_counts n = {hits[item], counts[item],
                                state->top.entries.at[entry].counts.consequent};
        if (n.both < goal->min_count || !(baskets->uses[item] & MAY_PRECEDE) ||
            rule_side_of(&rule, item) != SIDES || !rule_is_confident(goal, n) ||
            !key_reaches(rule_key(goal, n, rule_length(&rule) + 1), state->top.cutoff))
            continue;
        struct rule longer = rule;
        rule_add(&longer, ANTECEDENT, item);
        if (rule_qualifies(state->checkers, goal, &longer, n))
            return true;
    }
    return false;
}

bool is_length_limited(const struct search_state *state)
{
    uint32_t limit = state->goal.max_size[ANTECEDENT];
    uint32_t *counts = memory_zeroed(2 * (size_t)state->baskets.items, sizeof *counts);
    struct selection selection;
    size_t probed = 0;
    bool limited = false;

    selection_init(&selection, &state->baskets);
    for (size_t i = 0;
         limit < MAX_SIDE && i < state->top.sorted && probed < PROBED_RULES && !limited; i++) {
        if (state->top.entries.at[i].size[ANTECEDENT] == limit) {
            limited = has_better_extension(state, i, &selection, counts);
            probed++;
        }
    }
    selection_free(&selection);
    free(counts);
    return limited;
}

static void explain_no_rules(const struct search_state *state, const struct rule_options *options)
{
    const struct baskets *baskets = &state->baskets;
    bool chosen = options->load.patterns[ANTECEDENT].count +
                  options->load.patterns[CONSEQUENT].count + options->load.excluded.count;

    if (!baskets->count)
        warn("no rules: there are no baskets");
    else if (baskets->count == 1)
        warn("no rules: there is only one basket, and rules come from comparing many");
    else if (state->goal.test.on && first_reference(baskets, 0).size[CONSEQUENT])
        warn(
            "%s %sstands out from chance in these %u baskets; --min-count N lists the best that hold in N baskets, untested",
            state->ending == ENDING_PROVED ? "no rule" : "the search found no rule that",
            state->goal.min_count > 1 || options->min_confidence > 0 ? "reaches the thresholds and "
                                                                     : "",
            baskets->count);
    else if (state->ending != ENDING_PROVED)
        warn("the swarm found no rule; --exact would show whether there is any");
    else if (state->goal.min_count == 1 && !first_reference(baskets, 0).size[CONSEQUENT])
        warn("no rules: no basket holds two items%s",
             chosen ? " that the patterns allow on opposite sides" : "");
    else if (state->goal.min_count > 1 || options->min_confidence > 0)
        warn(
            "no rule reaches the thresholds in these %u baskets; lower --min-count, --min-support or --min-confidence",
            baskets->count);
    else
        warn(
            "no rules: no item makes another more likely in these %u baskets; --keep-redundant lists those that only occur together",
            baskets->count);
}

void diagnose_search(const struct search_state *state, const struct rule_options *options)
{
    bool exact = options->exact || options->top == SIZE_MAX;
    const struct top_rules *top = &state->top;
    uint32_t limit = state->goal.max_size[ANTECEDENT];

    if (state->ending == ENDING_TIME && exact)
        warn("not proved: --time ran out, and these are the best rules found so far");
    else if (state->ending == ENDING_TIME)
        warn("--time ran out before the swarm had finished; these are the best rules found so far");
    else if (state->ending == ENDING_WORK)
        warn(
            "the swarm reached its limit on work before it had finished; raise --effort to search on");
    else if (!top->sorted)
        explain_no_rules(state, options);
    if (state->ending == ENDING_PROVED)
        detail("the search is complete: it missed no better rule");
    if (state->length_limited)
        warn("antecedents of more than %u item%s %s; raise --max-antecedent to see them", limit,
             PLURAL(limit),
             options->top == SIZE_MAX ? "were not tried" : "would be among the best");
}

void diagnose_chance(const struct search_state *state, const real_array *p_values,
                     const struct head *from)
{
    size_t count = p_values->count;
    size_t doubtful = 0;

    for (size_t i = 0; !state->goal.test.on && i < count; i++)
        doubtful += p_values->at[i] > USUAL_SIGNIFICANCE;
    if (doubtful && count == 1)
        warn("the rule may be chance, with a p_value of %.2g", p_values->at[0]);
    else if (doubtful)
        warn(
            "%zu of the %s%zu rules may be chance, with a p_value above %g; --significance %g keeps only sound rules",
            doubtful, count < state->top.sorted ? "first " : "", count, USUAL_SIGNIFICANCE,
            USUAL_SIGNIFICANCE);
    if (count && rules_are_of_graph(from))
        warn(
            "a graph's nodes are not independent, so p_value is too low, and more rules may be chance than it says");
}
