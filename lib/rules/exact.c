#include "lib/rules/exact.h"

#include "lib/base/team.h"
#include "lib/rules/branch_bound.h"
#include "lib/rules/from_itemsets.h"

enum { ROOTS_AT_ONCE = 64 };

/* The consequents that are yet to be searched: each is its items, and then their number. */
static void push_consequent(index_array *stack, const struct rule *rule, uint32_t item)
{
    array_push(stack, item);
    array_append(stack, rule->items[CONSEQUENT], rule->size[CONSEQUENT]);
    array_push(stack, rule->size[CONSEQUENT] + 1);
}

static void pop_consequent(index_array *stack, struct rule *rule)
{
    uint32_t size = stack->at[--stack->count];

    stack->count -= size;
    *rule = (struct rule){.size[CONSEQUENT] = size};
    memcpy(rule->items[CONSEQUENT], stack->at + stack->count, size * sizeof *stack->at);
}

/* Some roots, searched together. Threads share out their candidates, so one root keeps all busy. */
struct root_group {
    struct branch_bound **searches;
    struct root roots[ROOTS_AT_ONCE];
    size_t ends[ROOTS_AT_ONCE]; /* running totals of their candidates */
    size_t count;
};

static void open_root(void *context, size_t r)
{
    struct root_group *group = context;

    branch_bound_open_root(group->searches[team_member()], &group->roots[r]);
}

/* The last candidates have the most to choose from, and go first. */
static void search_candidate(void *context, size_t index)
{
    const struct root_group *group = context;
    size_t r = 0;

    while (group->ends[r] <= index)
        r++;
    branch_bound_search(group->searches[team_member()], &group->roots[r],
                        group->ends[r] - 1 - index);
}

static void search_group(struct root_group *group)
{
    size_t total = 0;

    team_for(group->count, open_root, group);
    for (size_t r = 0; r < group->count; r++)
        group->ends[r] = total += group->roots[r].candidates.items.count;
    team_for(total, search_candidate, group);
    for (size_t thread = 0; thread < team_size(); thread++)
        branch_bound_report(group->searches[thread]);
}

static void search_all(struct exact_run *run, struct branch_bound **searches)
{
    const struct baskets *baskets = &run->state->baskets;
    struct root_group group = {.searches = searches};
    struct root *roots = group.roots;
    index_array stack = {0};

    for (uint32_t item = baskets->items; item--;)
        if (baskets->uses[item] & MAY_FOLLOW)
            push_consequent(&stack, &(struct rule){0}, item);
    while (stack.count && !exact_run_must_stop(run)) {
        for (group.count = 0; stack.count && group.count < ROOTS_AT_ONCE;)
            pop_consequent(&stack, &roots[group.count++].rule);
        search_group(&group);
        for (size_t r = 0; r < group.count; r++)
            for (size_t i = 0; i < roots[r].extensions.count; i++)
                push_consequent(&stack, &roots[r].rule, roots[r].extensions.at[i]);
    }
    for (size_t r = 0; r < ROOTS_AT_ONCE; r++)
        root_free(&roots[r]);
    array_free(&stack);
}

static double room_for_rules(void)
{
    return memory_limit() / 2;
}

/* Says whether the search was whole. */
static bool run_search(struct exact_run *run)
{
    size_t threads = team_size();
    struct branch_bound **searches = memory_zeroed(threads, sizeof(struct branch_bound *));

    run->room = room_for_rules();
    for (size_t thread = 0; thread < threads; thread++)
        searches[thread] = branch_bound_create(run);
    search_all(run, searches);
    for (size_t thread = 0; thread < threads; thread++)
        branch_bound_free(searches[thread]);
    free(searches);
    return !exact_run_must_stop(run);
}

bool exact_search(struct search_state *state)
{
    struct exact_run run = {state, &state->top, .budget = SIZE_MAX};

    if (rules_from_itemsets(state, room_for_rules())) {
        state->ending = ENDING_PROVED;
        run.length_limited = state->length_limited;
    } else {
        state->ending = run_search(&run) ? ENDING_PROVED : ENDING_TIME;
    }
    if (run.overflowed)
        return fail("there are over %zu rules, more than memory holds; raise --min-count or "
                    "--min-confidence, or ask for fewer with --top",
                    state->top.entries.count);
    top_rules_sort(&state->top);
    state->length_limited = state->top.keep == SIZE_MAX && run.length_limited &&
                            state->goal.max_size[ANTECEDENT] < MAX_SIDE;
    return true;
}

/* Its rules are kept apart, so that the cutoff, and with it the work, is the same in any order. */
bool exact_attempt(struct search_state *state, double budget)
{
    struct top_rules found;
    struct exact_run run = {state, &found, .budget = (size_t)MIN(budget, 0x1p62)};

    top_rules_sort(&state->top);
    top_rules_init(&found, &state->goal, SIZE_MAX, false);
    bool whole = run_search(&run);
    detail("a proof for antecedents of up to %u items %s", state->goal.max_size[ANTECEDENT],
           whole ? "was completed" : "was given up");
    if (whole)
        top_rules_take(&state->top, &found);
    top_rules_free(&found);
    return whole;
}
