#include "lib/rules/from_itemsets.h"

#include "lib/base/team.h"
#include "lib/rules/lcm.h"

enum { SETS_PER_JOB = 1024 };

#define MOST_WORDS ((size_t)1 << 26) /* of the itemsets' runs */

/* A slot of a hash table, which is vacant while its count is 0. */
struct known_count {
    uint64_t hash;
    uint32_t count;
};

struct derivation {
    struct search_state *state;
    const index_array *runs;
    size_array starts; /* in those, of each job's first set; and then their end */
    struct known_count *slots;
    size_t mask;
    uint32_t longest;
    size_t most_rules, most_items; /* if every rule is confident enough */
};

static bool goal_suits(const struct search_state *state)
{
    const struct goal *goal = &state->goal;

    for (uint32_t item = 0; item < state->baskets.items; item++)
        if (state->baskets.uses[item] != (MAY_PRECEDE | MAY_FOLLOW))
            return false;
    return state->top.keep == SIZE_MAX && goal->keep_redundant && !goal->test.on &&
           goal->max_size[CONSEQUENT] == 1 && isinf(state->deadline);
}

static struct known_count *slot_of(const struct derivation *self, uint64_t hash)
{
    size_t slot = hash & self->mask;

    while (self->slots[slot].count && self->slots[slot].hash != hash)
        slot = (slot + 1) & self->mask;
    return &self->slots[slot];
}

static void index_sets(struct derivation *self, size_t sets)
{
    self->mask = ((size_t)1 << word_width(sets + sets / 2)) - 1;
    ALLOCATE(self->slots, self->mask + 1);
    for (size_t at = 0, i = 0; i < sets; i++) {
        const uint32_t *set = self->runs->at + at;
        uint32_t size = set[ITEMSET_SIZE];
        uint64_t hash = items_hash(set + ITEMSET_LABELS, size, ANTECEDENT);
        if (i % SETS_PER_JOB == 0)
            array_push(&self->starts, at);
        *slot_of(self, hash) = (struct known_count){hash, ~set[ITEMSET_NOT_COUNT]};
        self->longest = MAX(self->longest, size);
        self->most_rules += size;
        self->most_items += (size_t)size * size;
        at += ITEMSET_LABELS + size;
    }
    array_push(&self->starts, self->runs->count);
}

/* Each item in turn is the consequent. */
static void derive_from_set(const struct derivation *self, const uint32_t *set,
                            struct top_rules *found)
{
    const uint32_t *items = set + ITEMSET_LABELS;
    uint32_t size = set[ITEMSET_SIZE];
    uint64_t whole = items_hash(items, size, ANTECEDENT);
    uint64_t hashes[MAX_SIDE + 1];
    struct rule rule;

    for (uint32_t i = 0; i < size; i++) {
        hashes[i] = whole - item_hash(items[i], ANTECEDENT);
        __builtin_prefetch(&self->slots[hashes[i] & self->mask]);
    }
    rule.size[ANTECEDENT] = size - 1;
    rule.size[CONSEQUENT] = 1;
    for (uint32_t i = 1; i < size; i++)
        rule.items[ANTECEDENT][i - 1] = items[i];
    for (uint32_t i = 0; size > 1 && i < size; i++) {
        struct rule_counts n = {~set[ITEMSET_NOT_COUNT], slot_of(self, hashes[i])->count,
                                item_frequency(&self->state->baskets, items[i])};
        if (i)
            rule.items[ANTECEDENT][i - 1] = items[i - 1];
        rule.items[CONSEQUENT][0] = items[i];
        if (rule_is_confident(found->goal, n))
            top_rules_add(found, &rule, n);
    }
}

static void derive_some(void *context, size_t job)
{
    const struct derivation *self = context;
    const uint32_t *end = self->runs->at + self->starts.at[job + 1];
    struct top_rules found;

    top_rules_init(&found, &self->state->goal, SIZE_MAX, false);
    for (const uint32_t *set = self->runs->at + self->starts.at[job]; set < end;
         set += ITEMSET_LABELS + set[ITEMSET_SIZE])
        derive_from_set(self, set, &found);
#pragma omp critical(top)
    top_rules_take(&self->state->top, &found);
    top_rules_free(&found);
}

/* Its sets are of items, and not of their labels. False if they did not all fit. */
static bool find_sets(const struct search_state *state, double room, struct itemset_list *list)
{
    struct baskets numbered = state->baskets;
    struct itemset_goal goal = {ITEMSETS_FREQUENT, state->goal.min_count, 1,
                                state->goal.max_size[ANTECEDENT] + 1};

    list->top = SIZE_MAX;
    list->limit = list->room = (size_t)fmin(MOST_WORDS, room / sizeof(struct rule_entry));
    list->cutoff = goal.min_count;
    ALLOCATE(numbered.labels, numbered.items);
    for (uint32_t item = 0; item < numbered.items; item++)
        numbered.labels[item] = item;
    lcm_search(&numbered, goal, list);
    free(numbered.labels);
    return !itemset_list_is_abandoned(list);
}

bool rules_from_itemsets(struct search_state *state, double room)
{
    struct itemset_list list = {0};
    struct derivation self = {state, .runs = &list.runs.words};
    bool ok = goal_suits(state) && find_sets(state, room, &list);

    if (ok)
        index_sets(&self, list.runs.count);
    ok = ok && rules_bytes(self.most_rules, self.most_items) <= room;
    if (ok) {
        (void)array_reserve(&state->top.entries, self.most_rules);
        (void)array_reserve(&state->top.items, self.most_items);
        team_for(self.starts.count - 1, derive_some, &self);
        state->length_limited = self.longest > state->goal.max_size[ANTECEDENT];
    }
    free(self.slots);
    array_free(&self.starts);
    itemset_list_free(&list);
    return ok;
}
