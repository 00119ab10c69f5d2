#include "lib/rules/redundancy.h"

#include "kernels/significance.h"
#include "lib/base/team.h"

enum { CACHE_SIZE = 1 << 15 };

/* The counts of Z -> Y. */
struct cached_counts {
    uint64_t hash;
    uint32_t both;
    uint32_t antecedent;
};

/* The rule that is being checked. Subsets of its antecedent are masks. */
struct check {
    struct redundancy_checker *checker;
    const struct rule *rule;
    struct rule_counts counts;
    uint64_t hashes[MAX_SIDE];
};

struct redundancy_checker *redundancy_checkers_create(const struct baskets *baskets)
{
    struct redundancy_checker *checkers = memory_aligned(team_size(), sizeof *checkers);

    for (size_t thread = 0; thread < team_size(); thread++)
        checkers[thread].baskets = baskets;
    return checkers;
}

void redundancy_checkers_free(struct redundancy_checker *checkers)
{
    for (size_t thread = 0; thread < team_size(); thread++) {
        selection_free(&checkers[thread].selection);
        free(checkers[thread].cache);
    }
    free(checkers);
}

static struct cached_counts count_subset(const struct check *check, uint64_t mask, uint64_t hash)
{
    struct redundancy_checker *checker = check->checker;
    const struct rule *rule = check->rule;
    struct cached_counts *known = &checker->cache[hash % CACHE_SIZE];
    uint32_t items[MAX_SIDE];
    size_t size = 0;

    if (known->hash == hash)
        return *known;
    for (; mask; mask &= mask - 1)
        items[size++] = rule->items[ANTECEDENT][word_first(mask)];
    selection_of(&checker->selection, checker->baskets, items, size);
    known->hash = hash;
    known->antecedent = checker->selection.count;
    for (uint32_t i = 0; i < rule->size[CONSEQUENT]; i++)
        selection_narrow(&checker->selection, &checker->selection, checker->baskets,
                         rule->items[CONSEQUENT][i]);
    known->both = checker->selection.count;
    return *known;
}

/*
 * Whether dropping some of the `droppable` items leaves a rule as confident. Dropping more never
 * lowers the misses, and the hits never pass the consequent's count, which bounds the search.
 */
// NOLINTNEXTLINE(misc-no-recursion): at most MAX_SIDE deep
static bool has_subset_as_confident(const struct check *check, uint64_t mask, uint64_t hash,
                                    uint64_t droppable)
{
    uint32_t most_hits = check->counts.consequent;
    uint64_t promising = 0;

    if (!(mask & (mask - 1)))
        return false;
    for (uint64_t left = droppable; left; left &= left - 1) {
        uint64_t bit = left & -left;
        struct cached_counts n =
            count_subset(check, mask ^ bit, hash - check->hashes[word_first(bit)]);
        if (!rule_improves(check->counts, n.both, n.antecedent))
            return true;
        if (!rule_improves(check->counts, most_hits, most_hits + n.antecedent - n.both))
            promising |= bit;
    }
    while (promising) {
        unsigned i = word_first(promising);
        promising &= promising - 1;
        if (promising && has_subset_as_confident(check, mask ^ (uint64_t)1 << i,
                                                 hash - check->hashes[i], promising))
            return true;
    }
    return false;
}

static bool each_item_is_significant(const struct check *check, const struct significance *test,
                                     uint64_t all, uint64_t hash)
{
    uint32_t size = check->rule->size[ANTECEDENT];

    for (uint32_t i = 0; size > 1 && i < size; i++) {
        struct cached_counts others =
            count_subset(check, all ^ (uint64_t)1 << i, hash - check->hashes[i]);
        struct rule_counts n = {check->counts.both, check->counts.antecedent, others.both};
        if (!fisher_passes(check->checker->baskets, n, others.antecedent,
                           significance_item_limit(test, size)))
            return false;
    }
    return true;
}

bool rule_qualifies(struct redundancy_checker *checker, const struct goal *goal,
                    const struct rule *rule, struct rule_counts counts)
{
    const struct baskets *baskets = checker->baskets;
    const struct significance *test = &goal->test;
    struct check check = {checker, rule, counts, {0}};
    uint64_t all = ((uint64_t)1 << rule->size[ANTECEDENT]) - 1;
    double limit = significance_limit(test, rule->size[ANTECEDENT], rule->size[CONSEQUENT]);

    if ((!goal->keep_redundant && !rule_improves(counts, counts.consequent, baskets->count)) ||
        (test->on && !fisher_passes(baskets, counts, baskets->count, limit)))
        return false;
    if (!checker->cache) {
        ALLOCATE(checker->cache, CACHE_SIZE);
        selection_init(&checker->selection, baskets);
    }
    for (uint32_t i = 0; i < rule->size[ANTECEDENT]; i++)
        check.hashes[i] = item_hash(rule->items[ANTECEDENT][i], ANTECEDENT);
    uint64_t hash = rule_hash(rule);
    return (!test->on || each_item_is_significant(&check, test, all, hash)) &&
           (goal->keep_redundant || !has_subset_as_confident(&check, all, hash, all));
}
