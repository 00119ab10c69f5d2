/*
 * The first stage: the normal matrices of the training and the validation rows. In them each term,
 * and the target, is *standard*: it has a mean of 0 and a length of 1 in the training rows. So the
 * intercept is never searched for. Without an intercept nothing is centred.
 */
#ifndef ADIT_GMDH_EQUATIONS_H
#define ADIT_GMDH_EQUATIONS_H

#include "kernels/normal.h"
#include "lib/gmdh/sparse_terms.h"

struct part_equations {
    double size;     /* the rows' weight */
    double **rows;   /* see equations_require */
    double *squares; /* the diagonal */
    double *sums;    /* of the terms before they were made standard */
    double *matrix;
    struct panel panel;                /* all of the part's rows, where there is no matrix... */
    const struct sparse_terms *sparse; /* ...unless they are here */
};

struct equations {
    size_t count; /* of terms, and so the index of the target */
    size_t width; /* of every vector */
    size_t rows;  /* in both parts */
    struct part_equations parts[FITTED_PARTS];
    struct sparse_terms sparse[FITTED_PARTS];
    double *means;         /* a standard term is (term - mean) * unit */
    double *units;         /* 0 for a term that does not vary */
    double *shifts;        /* its mean in both parts together */
    bool *validation_only; /* it varies in no training row, and has length 1 in all the rows */
    bool centred;
    bool on_demand; /* the rows take less room than whole matrices, and are held instead */
    size_t held;    /* how many of their rows there are */
    void *memory;
};

/* The memory for so many terms, as far as the rows have been seen. */
double equations_bytes(double terms, const struct rows *rows);

bool equations_form(struct equations *equations, const struct terms *terms, struct rows *rows);

/* The same for the squares, and for the rows of only the target and the first `leading` terms. */
bool equations_form_leading(struct equations *equations, const struct terms *terms,
                            struct rows *rows, size_t leading);

/* Makes sure of these terms' rows in both matrices, until the next call. The target's stay. */
void equations_require(struct equations *equations, const uint32_t *terms, size_t count);

/* An entry of the training matrix, whether its row is there or not. */
double equations_correlation(const struct equations *equations, size_t term, size_t other);

/* No model can choose a term whose square in the training rows is 0. */
static inline bool term_is_usable(const struct equations *equations, size_t term)
{
    return equations->parts[TRAINING].squares[term] > 0;
}

static inline void term_exclude(struct equations *equations, size_t term)
{
    equations->parts[TRAINING].squares[term] = 0;
}

/* Whether a validation row is so far out that the training rows all seem alike. */
bool term_is_dwarfed(const struct equations *equations, size_t term);

void equations_free(struct equations *equations);

/* What equations.c shares with equation_rows.c, which makes only some rows of the matrices. */

enum { COLUMNS_AT_ONCE = 2 * TILE_WIDTH };

#define HELD_BYTES (160 * MIB)

void equations_init(struct equations *equations, const struct terms *terms,
                    const struct rows *rows);

/* Given the parts' sizes, and their raw sums and squares, finds the means and units. */
void equations_find_standard(struct equations *equations, const struct terms *terms);
void equations_standardise_row(const struct equations *equations, const struct part_equations *part,
                               size_t term, size_t first, size_t end);
void equations_release_rows(struct equations *equations, size_t term);

#endif
