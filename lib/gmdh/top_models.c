#include "lib/gmdh/top_models.h"

#include <float.h>

#include "lib/base/hash_set.h"
#include "lib/base/random.h"

/* Around the median of three, without a branch on the order. Gives the pivot's place. */
static size_t partition(candidate *at, size_t count)
{
    candidate a = at[count / 4];
    candidate b = at[count / 2];
    candidate c = at[count / 4 * 3];
    size_t median = (a < b) == (b < c) ? count / 2 : (b < a) == (a < c) ? count / 4 : count / 4 * 3;
    candidate pivot = at[median];
    size_t lower = 0;

    at[median] = at[count - 1];
    for (size_t i = 0; i + 1 < count; i++) {
        candidate one = at[i];
        at[i] = at[lower];
        at[lower] = one;
        lower += one < pivot;
    }
    at[count - 1] = at[lower];
    at[lower] = pivot;
    return lower;
}

void candidates_select(candidate *at, size_t count, size_t wanted, bool sorted)
{
    while (count > 1 && wanted && (sorted || wanted < count)) {
        size_t place = partition(at, count);
        if (place >= wanted) {
            count = place;
            continue;
        }
        candidates_select(at, place, place, sorted);
        at += place + 1;
        count -= place + 1;
        wanted -= place + 1;
    }
}

uint64_t term_hash(uint32_t term)
{
    return word_mix((uint64_t)term + 1);
}

/* Keeps the first with each set of terms, until there are `wanted`. */
static void drop_repeats(candidate_array *list, size_t wanted, const uint64_t *hashes)
{
    struct hash_set seen = {0};

    for (size_t i = 0; i < list->count && seen.count < wanted; i++) {
        candidate one = list->at[i];
        if (hash_set_add(&seen, hashes[candidate_parent(one)] ^ term_hash(candidate_term(one))))
            list->at[seen.count - 1] = one;
    }
    list->count = seen.count;
    hash_set_free(&seen);
}

double top_models_trim(candidate_array *list, size_t wanted, const uint64_t *hashes, bool sorted)
{
    candidate worst = 0;

    candidates_select(list->at, list->count, hashes ? list->count : wanted, sorted || hashes);
    if (hashes)
        drop_repeats(list, wanted, hashes);
    if (list->count < wanted)
        return DBL_MAX;
    list->count = wanted;
    for (size_t i = 0; i < wanted; i++)
        worst = MAX(worst, list->at[i]);
    return candidate_error(worst);
}

/* From the worst end, so that the result can grow in place. */
static void merge_into(candidate_array *best, const candidate_array *list)
{
    size_t own = best->count;
    size_t other = list->count;

    (void)array_extend(best, other);
    while (own && other) {
        candidate a = best->at[own - 1];
        candidate b = list->at[other - 1];
        best->at[own + other - 1] = MAX(a, b);
        own -= a > b;
        other -= a <= b;
    }
    for (size_t i = 0; i < other; i++)
        best->at[i] = list->at[i];
}

void top_models_merge(candidate_array *best, candidate_array *const *lists, size_t count,
                      size_t wanted, const uint64_t *hashes)
{
    best->count = 0;
    for (size_t i = 0; i < count; i++) {
        merge_into(best, lists[i]);
        lists[i]->count = 0;
        if (hashes)
            drop_repeats(best, wanted, hashes);
        best->count = MIN(best->count, wanted);
    }
}
