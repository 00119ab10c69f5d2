#include "lib/gmdh/top_models.h"

#include <float.h>

#include "lib/base/hash_set.h"
#include "lib/base/random.h"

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
