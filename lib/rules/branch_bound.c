#include "lib/rules/branch_bound.h"

#include "kernels/significance.h"
#include "lib/base/team.h"

enum { REPORT_RULES = 256, REPORT_WORK = 1000000 };
enum { COST_OF_CANDIDATE = 6, COST_OF_RULE = 100 };

/* An antecedent on the way down. */
struct level {
    struct selection hits;    /* the baskets with it and the consequent */
    struct selection covered; /* those with it; filled in only when they are needed */
    struct rule_candidates candidates;
};

/* What an antecedent needs of its parent. */
struct parent {
    const struct rule_candidates *candidates;
    uint32_t hits;
    uint32_t misses;
    struct rule_counts most_confident; /* of the rules on the way here */
};

struct branch_bound {
    struct exact_run *run;
    const struct goal *goal;
    const struct baskets *baskets;
    struct top_rules found;
    struct rank_key cutoff;
    size_t work; /* not yet reported */
    struct rule rule;
    const struct root *root;
    uint32_t least; /* as the root's, if the cutoff has risen since */
    uint32_t *scratch;
    struct tally tally;
    struct level levels[MAX_SIDE];
};

struct branch_bound *branch_bound_create(struct exact_run *run)
{
    struct branch_bound *search = memory_zeroed(1, sizeof *search);
    const struct search_state *state = run->state;

    search->run = run;
    search->goal = &state->goal;
    search->baskets = &state->baskets;
    search->cutoff = state->top.cutoff;
    top_rules_init(&search->found, &state->goal, SIZE_MAX, false);
    ALLOCATE(search->scratch, state->baskets.items);
    tally_init(&search->tally, &state->baskets);
    return search;
}

static struct level *level_at(struct branch_bound *search, size_t depth)
{
    struct level *level = &search->levels[depth];

    if (!level->hits.bits) {
        selection_init(&level->hits, search->baskets);
        selection_init(&level->covered, search->baskets);
    }
    return level;
}

void branch_bound_free(struct branch_bound *search)
{
    for (size_t depth = 0; depth < MAX_SIDE; depth++) {
        selection_free(&search->levels[depth].hits);
        selection_free(&search->levels[depth].covered);
        rule_candidates_free(&search->levels[depth].candidates);
    }
    top_rules_free(&search->found);
    free(search->scratch);
    tally_free(&search->tally);
    free(search);
}

void branch_bound_report(struct branch_bound *search)
{
    struct exact_run *run = search->run;
    struct top_rules *top = run->top;

#pragma omp critical(top)
    {
        top_rules_take(top, &search->found);
        if (top_rules_should_sort(top))
            top_rules_sort(top);
        if (top->sorted)
            search->cutoff = top->cutoff;
        if (rules_bytes(top->entries.count, top->items.count) > run->room)
            run->overflowed = true;
        progress("searching exactly: %zu rules so far", top->entries.count);
    }
    run->work += search->work;
    search->work = 0;
    if (search_is_late(run->state))
        run->late = true;
}

void branch_bound_open_root(struct branch_bound *search, struct root *root)
{
    root->cutoff = search->cutoff;
    search->work += COST_OF_RULE +
                    root_open(root, search->goal, search->baskets, &search->tally, search->scratch);
}

/*
 * Whether a rule with these counts and `x` items or more in its antecedent could be kept, unless a
 * rule off its path makes it redundant or unsound.
 */
static inline bool could_be_kept(const struct branch_bound *search, struct rule_counts n,
                                 uint32_t x, struct rule_counts most_confident)
{
    const struct goal *goal = search->goal;
    uint32_t y = search->rule.size[CONSEQUENT];

    return (!search->cutoff.count || key_reaches(rule_key(goal, n, x + y), search->cutoff)) &&
           (!goal->test.on || fisher_may_pass(search->baskets, n, goal->baskets,
                                              significance_limit_from(&goal->test, x, y))) &&
           (goal->keep_redundant ||
            rule_improves(n, most_confident.both, most_confident.antecedent)) &&
           rule_is_confident(goal, n);
}

/* Whether the item that made a rule's antecedent `x` long may add significantly to its parent. */
static bool may_add_enough(const struct branch_bound *search, const struct parent *from,
                           struct rule_counts n, uint32_t x)
{
    const struct significance *test = &search->goal->test;

    return !test->on || x == 1 ||
           fisher_may_pass(search->baskets, (struct rule_counts){n.both, n.antecedent, from->hits},
                           from->hits + from->misses, significance_item_limit(test, x));
}

/* Whether one more item could. At best it parts all of the rule's hits from its misses. */
static bool may_grow_sound(const struct branch_bound *search, struct rule_counts n, uint32_t x)
{
    const struct significance *test = &search->goal->test;

    return !test->on ||
           fisher_may_pass(search->baskets, (struct rule_counts){n.both, n.both, n.both},
                           n.antecedent, significance_item_limit(test, x + 1));
}

static void offer(struct branch_bound *search, struct rule_counts counts)
{
    struct redundancy_checker *checker = &search->run->state->checkers[team_member()];

    search->work += COST_OF_RULE;
    if (goal_needs_checks(search->goal)) {
        search->work += cost_of_redundancy_check(search->baskets, &search->rule, counts);
        if (!rule_qualifies(checker, search->goal, &search->rule, counts))
            return;
    }
    top_rules_add(&search->found, &search->rule, counts);
    if (search->found.entries.count >= REPORT_RULES)
        branch_bound_report(search);
}

/* A list of all rules says whether the limit on length cut it, so at first that must not prune. */
static bool must_test_length_limit(const struct branch_bound *search)
{
    return search->run->state->top.keep == SIZE_MAX && !search->run->length_limited;
}

/* An antecedent that its parent's candidate `k` has just joined. */
struct child {
    const struct parent *from;
    size_t k;
    struct parent here;
    struct level *level;
    uint32_t least;      /* the count that a longer rule needs */
    int64_t misses_left; /* at best, if all but one of its further items remove all they can */
};

/*
 * Whether the parent's candidate `j` could still lead to a rule, with at most so many hits. An item
 * cannot remove more misses here than it did from the parent.
 */
static inline bool may_lead_to_rule(const struct branch_bound *search, const struct child *child,
                                    size_t j, uint32_t hits)
{
    const struct rule_candidates *earlier = child->from->candidates;
    uint32_t removed = child->from->misses - (earlier->covered.at[j] - earlier->hits.at[j]);
    uint32_t misses = (uint32_t)MAX(child->misses_left - removed, 0);

    return could_be_kept(search,
                         (struct rule_counts){hits, hits + misses, search->root->selection.count},
                         search->rule.size[ANTECEDENT] + 1, child->here.most_confident);
}

static void select_hits(struct branch_bound *search, const struct child *child)
{
    struct level *level = child->level;
    const struct selection *from =
        level == search->levels ? &search->root->selection : &level[-1].hits;

    selection_narrow(&level->hits, from, search->baskets,
                     child->from->candidates->items.at[child->k]);
    search->work += 2 * cost_of_bitset(from->used);
}

/* Where there are many hits: bounds thin out the parent's candidates, and the rest are counted. */
static void count_inherited(struct branch_bound *search, const struct child *child)
{
    const struct rule_candidates *earlier = child->from->candidates;
    struct rule_candidates *candidates = &child->level->candidates;
    uint32_t *items = array_resize(&candidates->items, child->k);
    uint32_t *hits = array_resize(&candidates->hits, child->k);
    size_t count = 0;
    size_t kept = 0;

    search->work += child->k * COST_OF_CANDIDATE;
    for (size_t j = 0; j < child->k; j++) {
        items[count] = earlier->items.at[j];
        count += may_lead_to_rule(search, child, j, MIN(earlier->hits.at[j], child->here.hits));
    }
    if (count) {
        select_hits(search, child);
        search->work += selection_count_some(&child->level->hits, search->baskets, items, count,
                                             hits, search->scratch);
    }
    for (size_t j = 0; j < count; j++) {
        items[kept] = items[j];
        hits[kept] = hits[j];
        kept += hits[j] >= child->least;
    }
    candidates->items.count = kept;
}

/* The place of the first of the ascending items from `low` up to `end` that is not below `item`. */
static size_t place_of(const uint32_t *items, size_t low, size_t end, uint32_t item)
{
    while (low < end) {
        size_t middle = low + (end - low) / 2;
        if (items[middle] < item)
            low = middle + 1;
        else
            end = middle;
    }
    return low;
}

/* Where there are few: their items are counted first, and most candidates are never looked at. */
static void tally_inherited(struct branch_bound *search, const struct child *child)
{
    const uint32_t *earlier = child->from->candidates->items.at;
    struct rule_candidates *candidates = &child->level->candidates;
    struct tally *tally = &search->tally;
    size_t kept = 0;

    select_hits(search, child);
    selection_tally(&child->level->hits, search->baskets, earlier[child->k], tally);
    uint32_t *items = array_resize(&candidates->items, tally->distinct);
    size_t count = tally_reaching(tally, child->least, items);
    uint32_t *hits = array_resize(&candidates->hits, count);
    for (size_t i = 0, j = 0; i < count; i++) {
        j = place_of(earlier, j, child->k, items[i]);
        items[kept] = items[i];
        hits[kept] = tally->counts[items[i]];
        kept += earlier[j] == items[i] && may_lead_to_rule(search, child, j, hits[kept]);
    }
    candidates->items.count = kept;
}

/* An antecedent without misses has none further down, and there its hits are all that it covers. */
static void count_covered(struct branch_bound *search, const struct child *child)
{
    struct level *level = child->level;
    struct rule_candidates *candidates = &level->candidates;
    size_t count = candidates->items.count;
    uint32_t *covered = array_resize(&candidates->covered, count);

    if (child->here.misses) {
        selection_narrow(&level->covered, level == search->levels ? NULL : &level[-1].covered,
                         search->baskets, child->from->candidates->items.at[child->k]);
        search->work += selection_count_some(&level->covered, search->baskets, candidates->items.at,
                                             count, covered, search->scratch);
    } else {
        memcpy(covered, candidates->hits.at, count * sizeof *covered);
    }
    rule_candidates_keep_useful(candidates, search->goal, child->here.misses);
}

/* Counts the child's candidates, given `room` for so many more items. Gives how many are left. */
static size_t open_level(struct branch_bound *search, struct child *child, uint32_t room)
{
    const struct parent *from = child->from;
    uint32_t most_removed = from->misses - from->candidates->fewest.at[child->k];
    size_t by_tally =
        cost_of_tally(search->baskets, child->here.hits, from->candidates->items.at[child->k]);

    if (search->work >= REPORT_WORK)
        branch_bound_report(search);
    if (exact_run_must_stop(search->run))
        return 0;
    room = must_test_length_limit(search) ? MAX_SIDE : room;
    child->misses_left = child->here.misses - (int64_t)(room - 1) * most_removed;
    if (by_tally <
        child->k * COST_OF_CANDIDATE +
            child->k * cost_of_bitset(stripes_of(search->baskets, child->here.hits)) / 2) {
        search->work += by_tally;
        tally_inherited(search, child);
    } else {
        count_inherited(search, child);
    }
    if (child->level->candidates.items.count)
        count_covered(search, child);
    return child->level->candidates.items.count;
}

// NOLINTNEXTLINE(misc-no-recursion): at most MAX_SIDE deep
static void branch(struct branch_bound *search, const struct parent *from, size_t k)
{
    const struct goal *goal = search->goal;
    struct rule *rule = &search->rule;
    uint32_t depth = rule->size[ANTECEDENT];
    uint32_t room = goal->max_size[ANTECEDENT] - depth - 1;
    uint32_t item = from->candidates->items.at[k];
    struct rule_counts n = {from->candidates->hits.at[k], from->candidates->covered.at[k],
                            search->root->selection.count};
    bool wanted = could_be_kept(search, n, depth + 1, from->most_confident) &&
                  may_add_enough(search, from, n, depth + 1);
    bool may_grow = k && (goal->keep_redundant || n.both < n.antecedent);

    if (may_grow && !room && !search->run->length_limited)
        search->run->length_limited = true;
    uint32_t least = room ? MAX(search->least, search->root->least[depth + 2]) : UINT32_MAX;
    may_grow = may_grow && n.both >= least && may_grow_sound(search, n, depth + 1);
    if (!wanted && !may_grow)
        return;
    rule_add(rule, ANTECEDENT, item);
    if (wanted)
        offer(search, n);
    if (may_grow) {
        struct level *level = level_at(search, depth);
        bool improves =
            rule_improves(n, from->most_confident.both, from->most_confident.antecedent);
        struct child child = {from,
                              k,
                              {&level->candidates, n.both, n.antecedent - n.both,
                               improves ? n : from->most_confident},
                              level,
                              least,
                              0};
        for (size_t j = 0, count = open_level(search, &child, room); j < count; j++)
            branch(search, &child.here, j);
    }
    rule_remove(rule, ANTECEDENT, item);
}

void branch_bound_search(struct branch_bound *search, const struct root *root, size_t k)
{
    uint32_t baskets = search->baskets->count;
    uint32_t count = root->selection.count;
    struct parent start = {&root->candidates, count, baskets - count, {count, baskets, count}};

    if (exact_run_must_stop(search->run))
        return;
    search->rule = root->rule;
    search->root = root;
    search->least =
        key_reaches(root->cutoff, search->cutoff)
            ? 0
            : least_count_for(search->goal, search->cutoff, count, rule_length(&root->rule) + 2);
    branch(search, &start, k);
}
