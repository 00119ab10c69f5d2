#include "lib/rules/descent.h"

#include "lib/base/team.h"
#include "lib/rules/bounds.h"

enum { REPORT_RULES = 256, REPORT_WORK = 1000000 };
enum { COST_OF_CANDIDATE = 6, COST_OF_RULE = 100 };

/* An antecedent on the way down. */
struct level {
    struct selection hits;  /* the baskets with it and the consequent */
    struct selection tries; /* those with it; filled in only when they are needed */
    struct candidates candidates;
};

/* What its parent tells an antecedent. */
struct lineage {
    const struct candidates *candidates;
    uint32_t misses;
    struct rule_counts surest; /* the most confident rule on the way here */
};

struct descent {
    struct expedition *expedition;
    const struct goal *goal;
    const struct baskets *baskets;
    struct archive found;
    struct standing bar;
    size_t work; /* not yet reported */
    struct rule rule;
    uint32_t consequent; /* its count */
    uint32_t least;      /* the count that a rule with it needs */
    uint32_t *scratch;
    struct level levels[MAX_SIDE];
};

struct descent *descent_create(struct expedition *expedition)
{
    struct descent *descent = memory_zeroed(1, sizeof *descent);
    const struct quest *quest = expedition->quest;

    descent->expedition = expedition;
    descent->goal = &quest->goal;
    descent->baskets = &quest->baskets;
    descent->bar = quest->archive.bar;
    archive_init(&descent->found, &quest->goal, SIZE_MAX, false);
    ALLOCATE(descent->scratch, quest->baskets.items);
    return descent;
}

static struct level *level_at(struct descent *descent, size_t depth)
{
    struct level *level = &descent->levels[depth];

    if (!level->hits.bits) {
        selection_init(&level->hits, descent->baskets);
        selection_init(&level->tries, descent->baskets);
    }
    return level;
}

static void candidates_free(struct candidates *candidates)
{
    array_free(&candidates->items);
    array_free(&candidates->hits);
    array_free(&candidates->tries);
}

void descent_free(struct descent *descent)
{
    for (size_t depth = 0; depth < MAX_SIDE; depth++) {
        selection_free(&descent->levels[depth].hits);
        selection_free(&descent->levels[depth].tries);
        candidates_free(&descent->levels[depth].candidates);
    }
    archive_discard(&descent->found);
    free(descent->scratch);
    free(descent);
}

void root_free(struct root *root)
{
    candidates_free(&root->candidates);
    array_free(&root->extensions);
}

/* Sorting the rules, and growing their arrays, take as much again. */
static double archive_bytes(const struct archive *archive)
{
    return 2.0 * (double)(archive->entries.count * sizeof(struct entry) +
                          archive->items.count * sizeof(uint32_t));
}

void descent_report(struct descent *descent)
{
    struct expedition *expedition = descent->expedition;
    struct archive *archive = expedition->archive;

#pragma omp critical(archive)
    {
        archive_take(archive, &descent->found);
        if (archive_is_due(archive))
            archive_settle(archive);
        if (archive->settled)
            descent->bar = archive->bar;
        if (archive_bytes(archive) > expedition->room)
            expedition->overflowed = true;
        progress("searching exactly: %zu rules in hand", archive->entries.count);
    }
    expedition->work += descent->work;
    descent->work = 0;
    if (quest_is_late(expedition->quest))
        expedition->late = true;
}

/*
 * For an item that leaves so many of an antecedent's misses. One that removes none here removes
 * none further down, and only makes rules redundant.
 */
static inline bool is_of_use(const struct goal *goal, uint32_t left, uint32_t misses)
{
    return goal->keep_redundant || left < misses;
}

void descent_open_root(struct descent *descent, struct root *root)
{
    const struct baskets *baskets = descent->baskets;
    const struct goal *goal = descent->goal;
    const uint32_t *own = root->rule.items[CONSEQUENT];
    uint32_t size = root->rule.size[CONSEQUENT];
    struct selection *selection = &level_at(descent, 0)->hits;
    struct candidates *candidates = &root->candidates;

    selection_of(selection, baskets, own, size);
    root->count = selection->count;
    uint32_t least = least_count_for(goal, descent->bar, root->count, size + 1);
    uint32_t least_grown =
        size < goal->max_size[CONSEQUENT] ? least_count(goal, descent->bar) : UINT32_MAX;
    uint32_t limit = MIN(least, least_grown) > root->count
                         ? 0
                         : baskets_frequent(baskets, MIN(least, least_grown));

    descent->work +=
        COST_OF_RULE + limit + selection_tally(selection, baskets, limit, descent->scratch);
    candidates->items.count = candidates->hits.count = candidates->tries.count = 0;
    root->extensions.count = 0;
    for (uint32_t item = 0; item < limit; item++) {
        uint32_t hits = descent->scratch[item];
        if (hits >= least_grown && item < own[0] && baskets->uses[item] & MAY_FOLLOW)
            array_push(&root->extensions, item);
        if (hits < least || !(baskets->uses[item] & MAY_PRECEDE) ||
            rule_side_of(&root->rule, item) != SIDES)
            continue;
        if (!is_of_use(goal, item_frequency(baskets, item) - hits, baskets->count - root->count))
            continue;
        array_push(&candidates->items, item);
        array_push(&candidates->hits, hits);
        array_push(&candidates->tries, item_frequency(baskets, item));
    }
}

/* Whether a rule with these counts would do, unless a rule off its path makes it redundant. */
static inline bool would_do(const struct descent *descent, struct rule_counts n, uint32_t length,
                            struct rule_counts surest)
{
    const struct goal *goal = descent->goal;

    return (goal->keep_redundant || rule_improves(n, surest.both, surest.antecedent)) &&
           rule_is_confident(goal, n) &&
           (!descent->bar.count || standing_reaches(rule_standing(goal, n, length), descent->bar));
}

static void offer(struct descent *descent, struct rule_counts counts)
{
    struct judge *judge = &descent->expedition->quest->judges[team_member()];

    descent->work += COST_OF_RULE;
    if (!descent->goal->keep_redundant) {
        descent->work += cost_of_judging(descent->baskets, &descent->rule, counts);
        if (rule_is_redundant(judge, &descent->rule, counts))
            return;
    }
    archive_add(&descent->found, &descent->rule, counts);
    if (descent->found.entries.count >= REPORT_RULES)
        descent_report(descent);
}

/*
 * Picks the candidates before `k` that could still lead to a rule beside it, with `room` more items
 * in all. An item cannot remove more misses here than it did from the parent.
 */
static void inherit(const struct descent *descent, const struct lineage *from, size_t k,
                    uint32_t room, struct rule_counts surest, index_array *items)
{
    const uint32_t *hits = from->candidates->hits.at;
    const uint32_t *tries = from->candidates->tries.at;
    uint32_t length = rule_length(&descent->rule) + 1;
    uint32_t fewest = from->misses;
    uint32_t *kept = array_resize(items, k);

    for (size_t j = 0; j < k; j++)
        fewest = MIN(fewest, tries[j] - hits[j]);
    int64_t left = (int64_t)(tries[k] - hits[k]) - (int64_t)(room - 1) * (from->misses - fewest);
    for (size_t j = 0; j < k; j++) {
        int64_t misses = left - (from->misses - (tries[j] - hits[j]));
        uint32_t most = MIN(hits[j], hits[k]);
        struct rule_counts best = {most, most + (uint32_t)MAX(misses, 0), descent->consequent};
        *kept = from->candidates->items.at[j];
        kept += would_do(descent, best, length, surest);
    }
    items->count = (size_t)(kept - items->at);
}

static void count_hits(struct descent *descent, struct level *level)
{
    struct candidates *candidates = &level->candidates;
    uint32_t *items = candidates->items.at;
    uint32_t *hits = array_resize(&candidates->hits, candidates->items.count);
    size_t kept = 0;

    descent->work += selection_tally_some(&level->hits, descent->baskets, items,
                                          candidates->items.count, hits, descent->scratch);
    for (size_t j = 0; j < candidates->items.count; j++) {
        items[kept] = items[j];
        hits[kept] = hits[j];
        kept += hits[j] >= descent->least;
    }
    candidates->items.count = kept;
}

static void count_tries(struct descent *descent, struct level *level, uint32_t misses)
{
    struct candidates *candidates = &level->candidates;
    uint32_t *items = candidates->items.at;
    uint32_t *hits = candidates->hits.at;
    uint32_t *tries = array_resize(&candidates->tries, candidates->items.count);
    size_t kept = 0;

    descent->work += selection_tally_some(&level->tries, descent->baskets, items,
                                          candidates->items.count, tries, descent->scratch);
    for (size_t j = 0; j < candidates->items.count; j++) {
        items[kept] = items[j];
        hits[kept] = hits[j];
        tries[kept] = tries[j];
        kept += is_of_use(descent->goal, tries[j] - hits[j], misses);
    }
    candidates->items.count = kept;
}

/* Counts the candidates of the antecedent that `item` has just joined, and says if any is left. */
static bool open_level(struct descent *descent, size_t depth, uint32_t item, uint32_t misses)
{
    struct level *level = &descent->levels[depth];
    const struct rule *rule = &descent->rule;

    selection_narrow(&level->hits, depth ? &level[-1].hits : NULL, descent->baskets, item);
    for (uint32_t i = 0; !depth && i < rule->size[CONSEQUENT]; i++)
        selection_narrow(&level->hits, &level->hits, descent->baskets, rule->items[CONSEQUENT][i]);
    descent->work += 2 * cost_of_bitset(level->hits.used);
    count_hits(descent, level);
    if (!level->candidates.items.count)
        return false;
    selection_narrow(&level->tries, depth ? &level[-1].tries : NULL, descent->baskets, item);
    count_tries(descent, level, misses);
    return true;
}

/* A list of all rules says whether the limit on length cut it, so at first that must not prune. */
static bool must_learn_of_limit(const struct descent *descent)
{
    return descent->expedition->quest->archive.keep == SIZE_MAX &&
           !descent->expedition->length_limited;
}

// NOLINTNEXTLINE(misc-no-recursion): at most MAX_SIDE deep
static void descend(struct descent *descent, const struct lineage *from, size_t k)
{
    const struct goal *goal = descent->goal;
    struct rule *rule = &descent->rule;
    uint32_t depth = rule->size[ANTECEDENT];
    uint32_t room = goal->max_size[ANTECEDENT] - depth - 1;
    uint32_t item = from->candidates->items.at[k];
    struct rule_counts n = {from->candidates->hits.at[k], from->candidates->tries.at[k],
                            descent->consequent};
    bool wanted = would_do(descent, n, rule_length(rule) + 1, from->surest);
    bool may_grow = k && (goal->keep_redundant || n.both < n.antecedent);

    if (may_grow && !room && !descent->expedition->length_limited)
        descent->expedition->length_limited = true;
    if (!wanted && !(may_grow && room))
        return;
    rule_add(rule, ANTECEDENT, item);
    if (wanted)
        offer(descent, n);
    if (may_grow && room) {
        struct level *level = level_at(descent, depth);
        bool surer = rule_improves(n, from->surest.both, from->surest.antecedent);
        struct lineage here = {&level->candidates, n.antecedent - n.both, surer ? n : from->surest};
        descent->work += (k + 1) * COST_OF_CANDIDATE;
        if (descent->work >= REPORT_WORK)
            descent_report(descent);
        inherit(descent, from, k, must_learn_of_limit(descent) ? MAX_SIDE : room, here.surest,
                &level->candidates.items);
        if (level->candidates.items.count && !expedition_must_stop(descent->expedition) &&
            open_level(descent, depth, item, here.misses))
            for (size_t j = 0; j < level->candidates.items.count; j++)
                descend(descent, &here, j);
    }
    rule_remove(rule, ANTECEDENT, item);
}

void descent_search(struct descent *descent, const struct root *root, size_t k)
{
    uint32_t baskets = descent->baskets->count;
    struct lineage start = {
        &root->candidates, baskets - root->count, {root->count, baskets, root->count}};

    if (expedition_must_stop(descent->expedition))
        return;
    descent->rule = root->rule;
    descent->consequent = root->count;
    descent->least =
        least_count_for(descent->goal, descent->bar, root->count, rule_length(&root->rule) + 2);
    descend(descent, &start, k);
}
