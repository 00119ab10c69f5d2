#include "lib/gmdh/candidates.h"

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
