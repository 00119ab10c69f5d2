/* The sets that one node of the search stands for. */
#include "lib/base/random.h"
#include "lib/base/sort.h"
#include "lib/rules/lcm.h"

enum {
    SETS_PER_HANDOVER = 1024,
    WORDS_PER_HANDOVER = 1 << 20, /* of an estimate */
    TOO_MANY_IMPLIED = 26,        /* their subsets alone pass MAX_ITEMSET_WORDS */
};

/*
 * A sample takes all of the root's children, and then one child in SAMPLED_ONE_IN for so many
 * levels. A set counts by the inverse of its chance, so the estimate has no bias (Knuth, 1975).
 */
enum { SAMPLED_ONE_IN = 4, SAMPLED_LEVELS = 5 };

bool lcm_is_in_sample(const struct lcm *lcm, uint32_t label)
{
    uint64_t hash = word_mix((uint64_t)lcm->list->sample << 32 | label);

    if (!lcm->required.count || lcm->required.count > SAMPLED_LEVELS)
        return true;
    for (size_t i = 0; i < lcm->required.count; i++)
        hash = word_mix(hash + lcm->required.at[i]);
    return hash % SAMPLED_ONE_IN == 0;
}

static void estimate_sets(struct lcm *lcm, double sets, size_t size)
{
    double words = sets * (double)(ITEMSET_LABELS + size);

    for (size_t level = 1; level < lcm->required.count && level <= SAMPLED_LEVELS; level++)
        words *= SAMPLED_ONE_IN;
    lcm->found.estimated += (size_t)MIN(words, (double)lcm->list->limit + 1);
    if (lcm->found.estimated >= WORDS_PER_HANDOVER)
        itemset_list_add(lcm->list, &lcm->found);
}

static void estimate_subsets(struct lcm *lcm)
{
    size_t implied = lcm->implied.count;
    size_t size = lcm->required.count;
    double sets = 1;

    for (size_t k = 0; k <= implied && size + k <= lcm->goal.max_size; k++) {
        if (size + k >= lcm->goal.min_size)
            estimate_sets(lcm, sets, size + k);
        sets *= (double)(implied - k) / (double)(k + 1);
    }
}

/* Gives the place for its labels. */
static uint32_t *begin_set(struct lcm *lcm, uint32_t count, size_t size)
{
    uint32_t *run = array_extend(&lcm->found.words, ITEMSET_LABELS + size);

    run[ITEMSET_NOT_COUNT] = ~count;
    run[ITEMSET_SIZE] = (uint32_t)size;
    return run + ITEMSET_LABELS;
}

static void end_set(struct lcm *lcm)
{
    if (++lcm->found.count >= MIN(lcm->list->top, SETS_PER_HANDOVER))
        itemset_list_add(lcm->list, &lcm->found);
}

/* The required labels, and then the implied. */
static void copy_path(const struct lcm *lcm, uint32_t *out)
{
    for (size_t i = 0; i < lcm->required.count; i++)
        *out++ = lcm->required.at[i];
    for (size_t i = 0; i < lcm->implied.count; i++)
        *out++ = lcm->implied.at[i];
}

static void list_whole(struct lcm *lcm, uint32_t count, size_t size)
{
    uint32_t *labels = begin_set(lcm, count, size);

    copy_path(lcm, labels);
    indices_sort(labels, size);
    end_set(lcm);
}

/* The next `count` ascending numbers under `bound`, in lexicographic order. */
static bool next_combination(uint32_t *chosen, size_t count, size_t bound)
{
    size_t i = count;

    while (i && chosen[i - 1] == bound - count + i - 1)
        i--;
    if (!i)
        return false;
    for (chosen[i - 1]++; i < count; i++)
        chosen[i] = chosen[i - 1] + 1;
    return true;
}

/* Merges the required labels with the chosen ones of the implied. */
static void list_combination(struct lcm *lcm, uint32_t count)
{
    const uint32_t *required = lcm->sorted.at;
    const uint32_t *implied = required + lcm->required.count;
    uint32_t *out = begin_set(lcm, count, lcm->required.count + lcm->chosen.count);

    for (size_t i = 0; i < lcm->chosen.count; i++) {
        uint32_t label = implied[lcm->chosen.at[i]];
        while (required < implied && *required < label)
            *out++ = *required++;
        *out++ = label;
    }
    while (required < implied)
        *out++ = *required++;
    end_set(lcm);
}

/* Any of the implied items may join a frequent set. They come best first, so `top` are enough. */
static void list_subsets(struct lcm *lcm, uint32_t count)
{
    size_t required = lcm->required.count;
    size_t implied = lcm->implied.count;
    size_t most = MIN(lcm->goal.max_size - required, implied);
    size_t left = lcm->list->top;

    if (most >= TOO_MANY_IMPLIED && lcm->goal.min_size <= required + 1 && left == SIZE_MAX)
        itemset_list_abandon(lcm->list);
    copy_path(lcm, array_resize(&lcm->sorted, required + implied));
    indices_sort(lcm->sorted.at, required);
    indices_sort(lcm->sorted.at + required, implied);
    for (size_t k = lcm->goal.min_size - MIN(lcm->goal.min_size, required); k <= most; k++) {
        uint32_t *chosen = array_resize(&lcm->chosen, k);
        for (uint32_t i = 0; i < k; i++)
            chosen[i] = i;
        do {
            if (!left-- || count < lcm->list->cutoff)
                return;
            list_combination(lcm, count);
        } while (next_combination(chosen, k, implied));
    }
}

bool lcm_list_node(struct lcm *lcm, uint32_t count, size_t candidates, size_t rivals)
{
    const struct itemset_goal *goal = &lcm->goal;
    size_t size = lcm->required.count + lcm->implied.count;

    if (count < lcm->list->cutoff)
        return false;
    bool wanted = size >= goal->min_size && size <= goal->max_size &&
                  (goal->kind == ITEMSETS_CLOSED || !(candidates + rivals));
    if (goal->kind == ITEMSETS_FREQUENT && lcm->list->sample)
        estimate_subsets(lcm);
    else if (goal->kind == ITEMSETS_FREQUENT)
        list_subsets(lcm, count);
    else if (wanted && lcm->list->sample)
        estimate_sets(lcm, 1, size);
    else if (wanted)
        list_whole(lcm, count, size);
    return candidates && size + candidates >= goal->min_size && !lcm_is_full(lcm);
}
