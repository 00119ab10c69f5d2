#include "lib/rules/branch_bound.h"

#include "lib/base/team.h"

enum { REPORT_RULES = 256, REPORT_WORK = 1000000 };
enum { COST_OF_CANDIDATE = 6, COST_OF_RULE = 100 };

/* An antecedent on the way down. */
struct level {
    struct selection hits;    /* the baskets with it and the consequent */
    struct selection covered; /* those with it; filled in only when they are needed */
    struct candidates candidates;
};

/* What an antecedent needs of its parent. */
struct parent {
    const struct candidates *candidates;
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
    uint32_t consequent; /* its count */
    uint32_t least;      /* the count that a rule with it needs */
    uint32_t *scratch;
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

static void candidates_free(struct candidates *candidates)
{
    array_free(&candidates->items);
    array_free(&candidates->hits);
    array_free(&candidates->covered);
}

void branch_bound_free(struct branch_bound *search)
{
    for (size_t depth = 0; depth < MAX_SIDE; depth++) {
        selection_free(&search->levels[depth].hits);
        selection_free(&search->levels[depth].covered);
        candidates_free(&search->levels[depth].candidates);
    }
    top_rules_free(&search->found);
    free(search->scratch);
    free(search);
}

void root_free(struct root *root)
{
    candidates_free(&root->candidates);
    array_free(&root->extensions);
}

/* Sorting the rules, and growing their arrays, take as much again. */
static double top_rules_bytes(const struct top_rules *top)
{
    return 2.0 * (double)(top->entries.count * sizeof(struct rule_entry) +
                          top->items.count * sizeof(uint32_t));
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
        if (top_rules_bytes(top) > run->room)
            run->overflowed = true;
        progress("searching exactly: %zu rules so far", top->entries.count);
    }
    run->work += search->work;
    search->work = 0;
    if (search_is_late(run->state))
        run->late = true;
}

/*
 * For an item that leaves so many of an antecedent's misses. One that removes none here removes
 * none further down, and only makes rules redundant.
 */
static inline bool is_of_use(const struct goal *goal, uint32_t left, uint32_t misses)
{
    return goal->keep_redundant || left < misses;
}

void branch_bound_open_root(struct branch_bound *search, struct root *root)
{
    const struct baskets *baskets = search->baskets;
    const struct goal *goal = search->goal;
    const uint32_t *own = root->rule.items[CONSEQUENT];
    uint32_t size = root->rule.size[CONSEQUENT];
    struct selection *selection = &level_at(search, 0)->hits;
    struct candidates *candidates = &root->candidates;

    selection_of(selection, baskets, own, size);
    root->count = selection->count;
    uint32_t least = least_count_for(goal, search->cutoff, root->count, size + 1);
    uint32_t least_grown =
        size < goal->max_size[CONSEQUENT] ? least_count(goal, search->cutoff) : UINT32_MAX;
    uint32_t limit = MIN(least, least_grown) > root->count
                         ? 0
                         : baskets_frequent(baskets, MIN(least, least_grown));

    search->work +=
        COST_OF_RULE + limit + selection_count_items(selection, baskets, limit, search->scratch);
    candidates->items.count = candidates->hits.count = candidates->covered.count = 0;
    root->extensions.count = 0;
    for (uint32_t item = 0; item < limit; item++) {
        uint32_t hits = search->scratch[item];
        if (hits >= least_grown && item < own[0] && baskets->uses[item] & MAY_FOLLOW)
            array_push(&root->extensions, item);
        if (hits < least || !(baskets->uses[item] & MAY_PRECEDE) ||
            rule_side_of(&root->rule, item) != SIDES)
            continue;
        if (!is_of_use(goal, item_frequency(baskets, item) - hits, baskets->count - root->count))
            continue;
        array_push(&candidates->items, item);
        array_push(&candidates->hits, hits);
        array_push(&candidates->covered, item_frequency(baskets, item));
    }
}

/* Whether a rule with these counts could be kept, unless a rule off its path makes it redundant. */
static inline bool could_be_kept(const struct branch_bound *search, struct rule_counts n,
                                 uint32_t length, struct rule_counts most_confident)
{
    const struct goal *goal = search->goal;

    return (goal->keep_redundant ||
            rule_improves(n, most_confident.both, most_confident.antecedent)) &&
           rule_is_confident(goal, n) &&
           (!search->cutoff.count || key_reaches(rule_key(goal, n, length), search->cutoff));
}

static void offer(struct branch_bound *search, struct rule_counts counts)
{
    struct redundancy_checker *checker = &search->run->state->checkers[team_member()];

    search->work += COST_OF_RULE;
    if (!search->goal->keep_redundant) {
        search->work += cost_of_redundancy_check(search->baskets, &search->rule, counts);
        if (rule_is_redundant(checker, &search->rule, counts))
            return;
    }
    top_rules_add(&search->found, &search->rule, counts);
    if (search->found.entries.count >= REPORT_RULES)
        branch_bound_report(search);
}

/*
 * Picks the candidates before `k` that could still lead to a rule beside it, with `room` more items
 * in all. An item cannot remove more misses here than it did from the parent.
 */
static void inherit_candidates(const struct branch_bound *search, const struct parent *from,
                               size_t k, uint32_t room, struct rule_counts most_confident,
                               index_array *items)
{
    const uint32_t *hits = from->candidates->hits.at;
    const uint32_t *covered = from->candidates->covered.at;
    uint32_t length = rule_length(&search->rule) + 1;
    uint32_t fewest = from->misses;
    uint32_t *kept = array_resize(items, k);

    for (size_t j = 0; j < k; j++)
        fewest = MIN(fewest, covered[j] - hits[j]);
    int64_t left = (int64_t)(covered[k] - hits[k]) - (int64_t)(room - 1) * (from->misses - fewest);
    for (size_t j = 0; j < k; j++) {
        int64_t misses = left - (from->misses - (covered[j] - hits[j]));
        uint32_t most = MIN(hits[j], hits[k]);
        struct rule_counts best = {most, most + (uint32_t)MAX(misses, 0), search->consequent};
        *kept = from->candidates->items.at[j];
        kept += could_be_kept(search, best, length, most_confident);
    }
    items->count = (size_t)(kept - items->at);
}

static void count_hits(struct branch_bound *search, struct level *level)
{
    struct candidates *candidates = &level->candidates;
    uint32_t *items = candidates->items.at;
    uint32_t *hits = array_resize(&candidates->hits, candidates->items.count);
    size_t kept = 0;

    search->work += selection_count_some(&level->hits, search->baskets, items,
                                         candidates->items.count, hits, search->scratch);
    for (size_t j = 0; j < candidates->items.count; j++) {
        items[kept] = items[j];
        hits[kept] = hits[j];
        kept += hits[j] >= search->least;
    }
    candidates->items.count = kept;
}

static void count_covered(struct branch_bound *search, struct level *level, uint32_t misses)
{
    struct candidates *candidates = &level->candidates;
    uint32_t *items = candidates->items.at;
    uint32_t *hits = candidates->hits.at;
    uint32_t *covered = array_resize(&candidates->covered, candidates->items.count);
    size_t kept = 0;

    search->work += selection_count_some(&level->covered, search->baskets, items,
                                         candidates->items.count, covered, search->scratch);
    for (size_t j = 0; j < candidates->items.count; j++) {
        items[kept] = items[j];
        hits[kept] = hits[j];
        covered[kept] = covered[j];
        kept += is_of_use(search->goal, covered[j] - hits[j], misses);
    }
    candidates->items.count = kept;
}

/* Counts the candidates of the antecedent that `item` has just joined, and says if any is left. */
static bool open_level(struct branch_bound *search, size_t depth, uint32_t item, uint32_t misses)
{
    struct level *level = &search->levels[depth];
    const struct rule *rule = &search->rule;

    selection_narrow(&level->hits, depth ? &level[-1].hits : NULL, search->baskets, item);
    for (uint32_t i = 0; !depth && i < rule->size[CONSEQUENT]; i++)
        selection_narrow(&level->hits, &level->hits, search->baskets, rule->items[CONSEQUENT][i]);
    search->work += 2 * cost_of_bitset(level->hits.used);
    count_hits(search, level);
    if (!level->candidates.items.count)
        return false;
    selection_narrow(&level->covered, depth ? &level[-1].covered : NULL, search->baskets, item);
    count_covered(search, level, misses);
    return true;
}

/* A list of all rules says whether the limit on length cut it, so at first that must not prune. */
static bool must_test_length_limit(const struct branch_bound *search)
{
    return search->run->state->top.keep == SIZE_MAX && !search->run->length_limited;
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
                            search->consequent};
    bool wanted = could_be_kept(search, n, rule_length(rule) + 1, from->most_confident);
    bool may_grow = k && (goal->keep_redundant || n.both < n.antecedent);

    if (may_grow && !room && !search->run->length_limited)
        search->run->length_limited = true;
    if (!wanted && !(may_grow && room))
        return;
    rule_add(rule, ANTECEDENT, item);
    if (wanted)
        offer(search, n);
    if (may_grow && room) {
        struct level *level = level_at(search, depth);
        bool improves =
            rule_improves(n, from->most_confident.both, from->most_confident.antecedent);
        struct parent here = {&level->candidates, n.antecedent - n.both,
                              improves ? n : from->most_confident};
        search->work += (k + 1) * COST_OF_CANDIDATE;
        if (search->work >= REPORT_WORK)
            branch_bound_report(search);
        inherit_candidates(search, from, k, must_test_length_limit(search) ? MAX_SIDE : room,
                           here.most_confident, &level->candidates.items);
        if (level->candidates.items.count && !exact_run_must_stop(search->run) &&
            open_level(search, depth, item, here.misses))
            for (size_t j = 0; j < level->candidates.items.count; j++)
                branch(search, &here, j);
    }
    rule_remove(rule, ANTECEDENT, item);
}

void branch_bound_search(struct branch_bound *search, const struct root *root, size_t k)
{
    uint32_t baskets = search->baskets->count;
    struct parent start = {
        &root->candidates, baskets - root->count, {root->count, baskets, root->count}};

    if (exact_run_must_stop(search->run))
        return;
    search->rule = root->rule;
    search->consequent = root->count;
    search->least =
        least_count_for(search->goal, search->cutoff, root->count, rule_length(&root->rule) + 2);
    branch(search, &start, k);
}
