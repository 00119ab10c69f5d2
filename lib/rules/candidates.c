#include "lib/rules/candidates.h"

#include "kernels/significance.h"

/*
 * For an item that leaves so many of an antecedent's misses. One that removes none here removes
 * none further down, and only makes rules redundant.
 */
static inline bool is_of_use(const struct goal *goal, uint32_t left, uint32_t misses)
{
    return goal->keep_redundant || left < misses;
}

void rule_candidates_keep_useful(struct rule_candidates *candidates, const struct goal *goal,
                                 uint32_t misses)
{
    uint32_t *items = candidates->items.at;
    uint32_t *hits = candidates->hits.at;
    uint32_t *covered = candidates->covered.at;
    uint32_t *fewest = array_resize(&candidates->fewest, candidates->items.count);
    uint32_t least = misses;
    size_t kept = 0;

    for (size_t j = 0; j < candidates->items.count; j++) {
        uint32_t left = covered[j] - hits[j];
        items[kept] = items[j];
        hits[kept] = hits[j];
        covered[kept] = covered[j];
        fewest[kept] = least;
        least = MIN(least, left);
        kept += is_of_use(goal, left, misses);
    }
    candidates->items.count = kept;
}

void rule_candidates_free(struct rule_candidates *candidates)
{
    array_free(&candidates->items);
    array_free(&candidates->hits);
    array_free(&candidates->covered);
    array_free(&candidates->fewest);
}

/* What it takes to open a root. */
struct opener {
    const struct goal *goal;
    const struct baskets *baskets;
    struct tally *tally;
    uint32_t *scratch;
    size_t work;
};

/* Lists the items under `limit` that are in `least` selected baskets, and gives all counts. */
static const uint32_t *find_frequent(struct opener *opener, const struct selection *selection,
                                     uint32_t limit, uint32_t least, index_array *items)
{
    const struct baskets *baskets = opener->baskets;
    uint32_t *next = array_resize(items, limit);

    if (cost_of_tally(baskets, selection->count, limit) < limit) {
        opener->work += cost_of_tally(baskets, selection->count, limit);
        selection_tally(selection, baskets, limit, opener->tally);
        items->count = tally_reaching(opener->tally, least, next);
        return opener->tally->counts;
    }
    opener->work += limit + selection_count_items(selection, baskets, limit, opener->scratch);
    for (uint32_t item = 0; item < limit; item++) {
        *next = item;
        next += opener->scratch[item] >= least;
    }
    items->count = (size_t)(next - items->at);
    return opener->scratch;
}

/* Of the items that are in `least` baskets of a root. Others need `least_grown` to extend it. */
static void list_root_candidates(struct opener *opener, struct root *root, uint32_t least,
                                 uint32_t least_grown)
{
    const struct baskets *baskets = opener->baskets;
    struct rule_candidates *candidates = &root->candidates;
    uint32_t lower = MIN(least, least_grown);
    uint32_t limit = lower > root->selection.count ? 0 : baskets_frequent(baskets, lower);
    const uint32_t *counts =
        find_frequent(opener, &root->selection, limit, lower, &candidates->items);

    candidates->hits.count = candidates->covered.count = root->extensions.count = 0;
    for (size_t j = 0; j < candidates->items.count; j++) {
        uint32_t item = candidates->items.at[j];
        if (counts[item] >= least_grown && item < root->rule.items[CONSEQUENT][0] &&
            baskets->uses[item] & MAY_FOLLOW)
            array_push(&root->extensions, item);
        if (counts[item] < least || !(baskets->uses[item] & MAY_PRECEDE) ||
            rule_side_of(&root->rule, item) != SIDES)
            continue;
        candidates->items.at[candidates->hits.count] = item;
        array_push(&candidates->hits, counts[item]);
        array_push(&candidates->covered, item_frequency(baskets, item));
    }
    candidates->items.count = candidates->hits.count;
    rule_candidates_keep_useful(candidates, opener->goal, baskets->count - root->selection.count);
}

size_t root_open(struct root *root, const struct goal *goal, const struct baskets *baskets,
                 struct tally *tally, uint32_t *scratch)
{
    struct opener opener = {goal, baskets, tally, scratch, 0};
    uint32_t size = root->rule.size[CONSEQUENT];
    uint32_t least_grown = UINT32_MAX;

    if (!root->selection.bits)
        selection_init(&root->selection, baskets);
    selection_of(&root->selection, baskets, root->rule.items[CONSEQUENT], size);
    uint32_t count = root->selection.count;
    for (uint32_t x = 1; x <= goal->max_size[ANTECEDENT]; x++)
        root->least[x] = MAX(least_count_for(goal, root->cutoff, count, size + MIN(x, 2)),
                             least_significant_count(goal, baskets, count, x, size));
    if (size < goal->max_size[CONSEQUENT])
        least_grown = MAX(least_count(goal, root->cutoff),
                          least_significant_count(goal, baskets, 0, 1, size + 1));
    list_root_candidates(&opener, root, root->least[1], least_grown);
    return opener.work;
}

void root_free(struct root *root)
{
    selection_free(&root->selection);
    rule_candidates_free(&root->candidates);
    array_free(&root->extensions);
}
