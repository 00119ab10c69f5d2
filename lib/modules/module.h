/* A module, or a candidate for one: rows that move together in some columns. */
#ifndef ADIT_MODULES_MODULE_H
#define ADIT_MODULES_MODULE_H

#include "lib/base/array.h"
#include "lib/base/top_k.h"

typedef ARRAY(float) float_array;

enum module_model { MODEL_LEVEL, MODEL_PROFILE, MODEL_BOTH };

/* It ends in NULL. */
extern const char *const module_model_names[];

/* A zeroed one is empty. Its rows and columns ascend. */
struct module {
    enum module_model model;
    index_array rows, cols;
    float_array weights;  /* each row's r in a level, or v in a profile: below 0 if it is lowered */
    float_array evidence; /* each row's log likelihood ratio, L */
    double score;
    bool underneath; /* it was found once the first modules had been taken out */
};

typedef ARRAY(struct module) module_array;

/* What it takes to name k things of n: ln choose(n, k). */
double choice_cost(size_t n, size_t k);

/* Sums the evidence, less what it takes to name the members in a matrix of that size. */
void module_score(struct module *module, size_t rows, size_t cols);

void module_copy(struct module *module, const struct module *from);
void module_free(struct module *module);
void modules_free(module_array *modules);

/* How many indices two ascending lists share. */
size_t indices_shared(const index_array *a, const index_array *b);
uint64_t indices_hash(const index_array *indices);

enum { MOST_TOP = 12 };

/* Up to MOST_TOP of the largest values, best first. Places that they cannot fill score -INFINITY.
 */
void values_top(struct scored_id *top, size_t places, const float *values, size_t count);

/* Lists the values that reach the cutoff, or else the `fewest` largest, up to MOST_TOP. */
void values_choose(index_array *chosen, const float *values, size_t count, float cutoff,
                   size_t fewest);

/* A word that words_sort puts in falling order of value, and then by the index in its low half. */
static inline uint64_t falling_key(float value, size_t index)
{
    uint32_t bits;

    memcpy(&bits, &value, sizeof bits);
    return (uint64_t)(bits >> 31 ? bits : bits ^ INT32_MAX) << 32 | index;
}

#endif
