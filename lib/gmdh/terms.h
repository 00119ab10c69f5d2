/* The candidate terms, each a product of standardised inputs, and the two generators of them. */
#ifndef ADIT_GMDH_TERMS_H
#define ADIT_GMDH_TERMS_H

#include "lib/gmdh/inputs.h"

/* Start with only `inputs` set. */
struct terms {
    const struct inputs *inputs;
    struct polynomial products; /* whose coefficients mean nothing */
    struct dictionary known;    /* their factors, as bytes */
    size_t forced;              /* so many come first, and are in every model */
};

static inline size_t terms_count(const struct terms *terms)
{
    return terms->products.terms.count;
}

static inline size_t term_degree(const struct terms *terms, size_t term)
{
    return terms->products.terms.at[term].degree;
}

/* How many products of so many inputs there are, up to a degree. */
double terms_expected(double inputs, size_t degree);

/* Adds a term by its name, or the indicators of a text column. Call it before the generators. */
bool terms_force(struct terms *terms, const char *name, const struct schema *schema);

/* The exhaustive generator: every product up to a degree. */
void terms_add_all(struct terms *terms, size_t degree, bool even_implied);

/* The directed generator: these terms times each input, up to a degree. */
void terms_add_multiples(struct terms *terms, const index_array *chosen, size_t degree);

void term_name(const struct terms *terms, size_t term, byte_array *out);

/*
 * Writes a term's value for each of some rows, `step` apart. The target counts as the term after
 * the last, and then comes the constant 1. Any others are 0.
 */
void term_values(const struct terms *terms, size_t term, const struct page *page,
                 const uint32_t *rows, size_t count, double *values, size_t step);

/* Starts to fetch the cells of a term's last factor, for some rows. */
void term_prefetch(const struct terms *terms, size_t term, const struct page *page,
                   const uint32_t *rows, size_t count);
void terms_free(struct terms *terms);

#endif
