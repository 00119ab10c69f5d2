#include "lib/rules/redundancy.h"

#include "lib/base/team.h"

enum { REMEMBERED = 1 << 15 };

/* The counts of Z -> Y. */
struct remembered {
    uint64_t hash;
    uint32_t both;
    uint32_t antecedent;
};

/* A rule on trial. Subsets of its antecedent are masks. */
struct trial {
    struct judge *judge;
    const struct rule *rule;
    struct rule_counts counts;
    uint64_t hashes[MAX_SIDE];
};

struct judge *judges_create(const struct baskets *baskets)
{
    struct judge *judges = memory_aligned(team_size(), sizeof *judges);

    for (size_t thread = 0; thread < team_size(); thread++)
        judges[thread].baskets = baskets;
    return judges;
}

void judges_free(struct judge *judges)
{
    for (size_t thread = 0; thread < team_size(); thread++) {
        selection_free(&judges[thread].selection);
        free(judges[thread].memory);
    }
    free(judges);
}

static struct remembered count_subset(const struct trial *trial, uint64_t mask, uint64_t hash)
{
    struct judge *judge = trial->judge;
    const struct rule *rule = trial->rule;
    struct remembered *known = &judge->memory[hash % REMEMBERED];
    uint32_t items[MAX_SIDE];
    size_t size = 0;

    if (known->hash == hash)
        return *known;
    for (; mask; mask &= mask - 1)
        items[size++] = rule->items[ANTECEDENT][word_first(mask)];
    selection_of(&judge->selection, judge->baskets, items, size);
    known->hash = hash;
    known->antecedent = judge->selection.count;
    for (uint32_t i = 0; i < rule->size[CONSEQUENT]; i++)
        selection_narrow(&judge->selection, &judge->selection, judge->baskets,
                         rule->items[CONSEQUENT][i]);
    known->both = judge->selection.count;
    return *known;
}

/*
 * Whether dropping some of the `droppable` items leaves a rule as confident. Dropping more never
 * lowers the misses, and the hits never pass the consequent's count, which bounds the descent.
 */
// NOLINTNEXTLINE(misc-no-recursion): at most MAX_SIDE deep
static bool is_matched(const struct trial *trial, uint64_t mask, uint64_t hash, uint64_t droppable)
{
    uint32_t most_hits = trial->counts.consequent;
    uint64_t hopeful = 0;

    if (!(mask & (mask - 1)))
        return false;
    for (uint64_t left = droppable; left; left &= left - 1) {
        uint64_t bit = left & -left;
        struct remembered n =
            count_subset(trial, mask ^ bit, hash - trial->hashes[word_first(bit)]);
        if (!rule_improves(trial->counts, n.both, n.antecedent))
            return true;
        if (!rule_improves(trial->counts, most_hits, most_hits + n.antecedent - n.both))
            hopeful |= bit;
    }
    while (hopeful) {
        unsigned i = word_first(hopeful);
        hopeful &= hopeful - 1;
        if (hopeful && is_matched(trial, mask ^ (uint64_t)1 << i, hash - trial->hashes[i], hopeful))
            return true;
    }
    return false;
}

bool rule_is_redundant(struct judge *judge, const struct rule *rule, struct rule_counts counts)
{
    struct trial trial = {judge, rule, counts, {0}};
    uint64_t all = ((uint64_t)1 << rule->size[ANTECEDENT]) - 1;

    if (!rule_improves(counts, counts.consequent, judge->baskets->count))
        return true;
    if (!judge->memory) {
        ALLOCATE(judge->memory, REMEMBERED);
        selection_init(&judge->selection, judge->baskets);
    }
    for (uint32_t i = 0; i < rule->size[ANTECEDENT]; i++)
        trial.hashes[i] = item_hash(rule->items[ANTECEDENT][i], ANTECEDENT);
    return is_matched(&trial, all, rule_hash(rule), all);
}
