/* The candidate terms, each a product of standardised inputs, and the two generators of them. */
#ifndef ADIT_GMDH_TERMS_H
#define ADIT_GMDH_TERMS_H

#include "lib/gmdh/inputs.h"

#define NO_TERM UINT32_MAX

/* Start with only `inputs` set. */
struct terms {
    struct inputs *inputs;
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

static inline const uint32_t *term_factors(const struct terms *terms, size_t term)
{
    return polynomial_factors(&terms->products, term);
}

static inline const struct formula_input *term_input(const struct terms *terms, size_t term,
                                                     size_t factor)
{
    return &terms->inputs->formula->inputs.at[term_factors(terms, term)[factor]];
}

/* Whether two of them are of one column, and one is an indicator. */
bool factors_are_degenerate(const struct inputs *inputs, const uint32_t *factors, size_t degree);

/* Sorts the factors, and finds or adds their term. */
uint32_t terms_add(struct terms *terms, uint32_t *factors, size_t degree);

/* How many products of so many inputs there are, up to a degree. */
double terms_expected(double inputs, size_t degree);

/* Adds a term by its name, or the indicators of a text column. Call it before the generators. */
bool terms_force(struct terms *terms, const char *name, const struct schema *schema);

/* The exhaustive generator: every product up to a degree. */
void terms_add_all(struct terms *terms, size_t degree, bool even_implied);

/* The directed generator: these terms times each input, up to a degree. */
void terms_add_multiples(struct terms *terms, const index_array *chosen, size_t degree);

/* A copy of some terms, to which none can be added. Any forced ones must come first. */
struct terms terms_select(const struct terms *terms, const index_array *chosen);

/* Adds the sources that they read, and leaves the list ascending and distinct. */
void terms_list_sources(const struct terms *terms, const index_array *chosen, index_array *sources);
void term_name(const struct terms *terms, size_t term, byte_array *out);

/* The target counts as the term after the last, and then comes the constant 1. Any others are 0. */
void term_values(const struct terms *terms, size_t term, struct row_block block, double *values);

bool term_reads(const struct terms *terms, size_t term, size_t source);

/* A term in two parts: the factors of one source, for any cells, and the values of the others. */
void term_multiply_own(const struct terms *terms, size_t term, size_t source, const double *cells,
                       size_t count, double *products);
void term_other_values(const struct terms *terms, size_t term, size_t source,
                       struct row_block block, double *values);

/* Terms' values times the roots of their weights, as by strip_pack, for any number of rows. */
void terms_pack_strip(const struct terms *terms, const size_t which[STRIP], struct row_block rows,
                      double *strip, double *squares);

/* Starts to fetch the cells of a term's last factor. */
void term_prefetch(const struct terms *terms, size_t term, struct row_block block);
void terms_free(struct terms *terms);

#endif
