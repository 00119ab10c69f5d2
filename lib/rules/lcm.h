/*
 * Frequent, closed and maximal itemsets by LCM (Uno, Kiyomi and Arimura), depth first.
 *
 * A node is an itemset with the baskets that hold it. Its extensions are the items that are
 * frequent in those baskets, in some order. The child that adds one of them may go on to add those
 * before it, its candidates, but not those after it, its rivals, so that no set is reached twice.
 * A candidate in all of a node's baskets joins it without a branch. A rival in all of them shows
 * that nothing at or below the node is closed, and any rival that the node is not maximal.
 */
#ifndef ADIT_RULES_LCM_H
#define ADIT_RULES_LCM_H

#include "kernels/baskets.h"
#include "kernels/support.h"
#include "lib/rules/itemset_list.h"

enum itemset_kind { ITEMSETS_CLOSED, ITEMSETS_FREQUENT, ITEMSETS_MAXIMAL };

struct itemset_goal {
    enum itemset_kind kind;
    uint32_t min_count;
    size_t min_size, max_size;
};

/* Adds the sets that reach the list's cutoff, which must not be under the goal's count. */
void lcm_search(const struct baskets *baskets, struct itemset_goal goal, struct itemset_list *list);

/* The rest is for the search's own files. */

/* What one thread keeps to itself. */
struct lcm {
    _Alignas(CACHE_LINE) struct itemset_goal goal;
    struct itemset_list *list;
    support_function *recount;
    struct itemset_runs found;
    index_array required; /* the labels that the path has branched on */
    index_array implied;  /* and those that joined it */

    uint32_t *counts;  /* for each item; zero between uses */
    uint32_t *numbers; /* the same */
    uint32_t *met;
    index_array sorted, chosen, slots;
};

/* The count under which an item cannot matter. */
static inline uint32_t lcm_least(const struct lcm *lcm)
{
    return lcm->goal.kind == ITEMSETS_MAXIMAL ? lcm->goal.min_count : lcm->list->cutoff;
}

/* Whether the path has all the items that it may. A frequent set need not take the implied. */
static inline bool lcm_is_full(const struct lcm *lcm)
{
    return lcm->required.count + (lcm->goal.kind == ITEMSETS_FREQUENT ? 0 : lcm->implied.count) >=
           lcm->goal.max_size;
}

/* Whether a node can be listed without a look at its baskets. */
static inline bool lcm_needs_no_counts(const struct lcm *lcm)
{
    return lcm->goal.kind == ITEMSETS_FREQUENT && lcm_is_full(lcm);
}

bool lcm_is_in_sample(const struct lcm *lcm, uint32_t label);

/* Whether to leave out the child that adds this label. */
static inline bool lcm_skips(const struct lcm *lcm, uint32_t label)
{
    return lcm->list->sample && !lcm_is_in_sample(lcm, label);
}

/* Lists the sets of the node at the end of the path, and says whether to visit its children. */
bool lcm_list_node(struct lcm *lcm, uint32_t count, size_t candidates, size_t rivals);

struct weighted_row {
    size_t start; /* in `members`, where its items ascend */
    uint32_t size;
    uint32_t weight;
};

/* A node's baskets, with only its extensions. Those are numbered anew, the candidates first. */
struct conditional_baskets {
    uint32_t candidates, items;
    uint32_t *labels, *counts; /* for each item */
    size_t count;
    struct weighted_row *rows;
    uint32_t *members;
};

/* The words that each of their bitsets would take. */
size_t lcm_bitset_words(const struct conditional_baskets *baskets);

/* Visits all that is below their node, on bitsets. */
void lcm_search_bitsets(struct lcm *lcm, const struct conditional_baskets *baskets);

#endif
