/* The itemsets found so far: all of them, or the best few. Any thread may add to it. */
#ifndef ADIT_RULES_ITEMSET_LIST_H
#define ADIT_RULES_ITEMSET_LIST_H

#include "lib/base/array.h"

/*
 * An itemset is a run of words: the complement of its count, its size, and its labels, ascending.
 * Compared word by word, runs put the greatest count first, and then the fewest items.
 */
enum { ITEMSET_NOT_COUNT, ITEMSET_SIZE, ITEMSET_LABELS };

#define MAX_ITEMSET_WORDS ((size_t)1 << 29)

struct itemset_runs {
    index_array words;
    size_t count;
    size_t estimated; /* the words of sets that a sample stands for, and that are not here */
};

/* Start with the first four. */
struct itemset_list {
    size_t top;              /* SIZE_MAX for all */
    size_t room;             /* in words. What would not fit is only counted in `needed` */
    size_t limit;            /* on `needed`, past which the list is abandoned */
    _Atomic uint32_t cutoff; /* a smaller count cannot enter. It rises as a top list fills */
    uint32_t sample; /* if not 0, a seed: `needed` is only estimated, from random branches */

    size_t needed;
    struct itemset_runs runs;
    word_array order; /* once it is sorted: the low half of each says where a run starts */
};

/* Takes all of a thread's runs. */
void itemset_list_add(struct itemset_list *list, struct itemset_runs *runs);

/* For a list that would pass its limit. Its cutoff then ends the search. */
void itemset_list_abandon(struct itemset_list *list);

static inline bool itemset_list_is_abandoned(const struct itemset_list *list)
{
    return list->cutoff == UINT32_MAX;
}

/* Fills `order` with the best `top`. */
void itemset_list_sort(struct itemset_list *list);

static inline const uint32_t *itemset_list_at(const struct itemset_list *list, size_t place)
{
    return list->runs.words.at + (uint32_t)list->order.at[place];
}

void itemset_list_free(struct itemset_list *list);

#endif
