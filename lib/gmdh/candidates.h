/* Numbered things in the order of a score: models by their errors, but also terms, bins and rows.
 */
#ifndef ADIT_GMDH_CANDIDATES_H
#define ADIT_GMDH_CANDIDATES_H

#include "lib/base/array.h"
#include "lib/base/bits.h"

/* An error, a parent and a term, in one number that sorts by them. So no two tie. */
typedef uint128_t candidate;
typedef ARRAY(candidate) candidate_array;

static inline candidate candidate_of(double error, size_t parent, uint32_t term)
{
    uint64_t bits;

    memcpy(&bits, &error, sizeof bits);
    bits ^= bits >> 63 ? UINT64_MAX : (uint64_t)1 << 63;
    return (candidate)bits << 64 | (uint64_t)parent << 32 | term;
}

static inline double candidate_error(candidate one)
{
    uint64_t bits = (uint64_t)(one >> 64);
    double error;

    bits ^= bits >> 63 ? (uint64_t)1 << 63 : UINT64_MAX;
    memcpy(&error, &bits, sizeof error);
    return error;
}

static inline uint32_t candidate_parent(candidate one)
{
    return (uint32_t)(one >> 32);
}

static inline uint32_t candidate_term(candidate one)
{
    return (uint32_t)one;
}

/* Moves the best `wanted` to the front, in order if `sorted`. */
void candidates_select(candidate *at, size_t count, size_t wanted, bool sorted);

#endif
