#include "lib/rules/exact.h"

#include "lib/base/team.h"
#include "lib/rules/descent.h"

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
struct stand {
    struct descent **descents;
    struct root roots[ROOTS_AT_ONCE];
    size_t ends[ROOTS_AT_ONCE]; /* running totals of their candidates */
    size_t count;
};

static void open_root(void *context, size_t r)
{
    struct stand *stand = context;

    descent_open_root(stand->descents[team_member()], &stand->roots[r]);
}

/* The last candidates have the most to choose from, and go first. */
static void search_candidate(void *context, size_t index)
{
    const struct stand *stand = context;
    size_t r = 0;

    while (stand->ends[r] <= index)
        r++;
    descent_search(stand->descents[team_member()], &stand->roots[r], stand->ends[r] - 1 - index);
}

static void search_stand(struct stand *stand)
{
    size_t total = 0;

    team_for(stand->count, open_root, stand);
    for (size_t r = 0; r < stand->count; r++)
        stand->ends[r] = total += stand->roots[r].candidates.items.count;
    team_for(total, search_candidate, stand);
    for (size_t thread = 0; thread < team_size(); thread++)
        descent_report(stand->descents[thread]);
}

static void search_all(struct expedition *expedition, struct descent **descents)
{
    const struct baskets *baskets = &expedition->quest->baskets;
    struct stand stand = {.descents = descents};
    struct root *roots = stand.roots;
    index_array stack = {0};

    for (uint32_t item = baskets->items; item--;)
        if (baskets->uses[item] & MAY_FOLLOW)
            push_consequent(&stack, &(struct rule){0}, item);
    while (stack.count && !expedition_must_stop(expedition)) {
        for (stand.count = 0; stack.count && stand.count < ROOTS_AT_ONCE;)
            pop_consequent(&stack, &roots[stand.count++].rule);
        search_stand(&stand);
        for (size_t r = 0; r < stand.count; r++)
            for (size_t i = 0; i < roots[r].extensions.count; i++)
                push_consequent(&stack, &roots[r].rule, roots[r].extensions.at[i]);
    }
    for (size_t r = 0; r < ROOTS_AT_ONCE; r++)
        root_free(&roots[r]);
    array_free(&stack);
}

/* Says whether the search was whole. */
static bool explore(struct expedition *expedition)
{
    size_t threads = team_size();
    struct descent **descents = memory_zeroed(threads, sizeof(struct descent *));

    expedition->room = memory_limit() / 2;
    for (size_t thread = 0; thread < threads; thread++)
        descents[thread] = descent_create(expedition);
    search_all(expedition, descents);
    for (size_t thread = 0; thread < threads; thread++)
        descent_free(descents[thread]);
    free(descents);
    return !expedition_must_stop(expedition);
}

bool exact_search(struct quest *quest)
{
    struct expedition expedition = {quest, &quest->archive, .budget = SIZE_MAX};

    quest->ending = explore(&expedition) ? ENDING_PROVED : ENDING_TIME;
    if (expedition.overflowed)
        return fail("there are over %zu rules, more than memory holds; raise --min-count or "
                    "--min-confidence, or ask for fewer with --top",
                    quest->archive.entries.count);
    archive_settle(&quest->archive);
    quest->length_limited = quest->archive.keep == SIZE_MAX && expedition.length_limited &&
                            quest->goal.max_size[ANTECEDENT] < MAX_SIDE;
    return true;
}

/* Its rules are kept apart, so the bar stays put, and the work does not depend on who finds what
 * first. */
bool exact_attempt(struct quest *quest, double budget)
{
    struct archive found;
    struct expedition expedition = {quest, &found, .budget = (size_t)MIN(budget, 0x1p62)};

    archive_settle(&quest->archive);
    archive_init(&found, &quest->goal, SIZE_MAX, false);
    bool whole = explore(&expedition);
    if (whole)
        archive_take(&quest->archive, &found);
    archive_discard(&found);
    return whole;
}
