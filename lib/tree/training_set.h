/* The rows that have a class, column by column. */
#ifndef ADIT_TREE_TRAINING_SET_H
#define ADIT_TREE_TRAINING_SET_H

#include "lib/base/file.h"
#include "lib/features/features.h"
#include "lib/features/suspects.h"
#include "lib/kinds/tree/tree.h"

#define MAX_ROWS ((size_t)INT32_MAX)

enum { MAX_CLASSES = UINT16_MAX };

/* A column, coded as small integers: a number by its rank among the distinct ones. */
struct coded_feature {
    char *name;
    enum feature_kind kind;
    struct date_reading dates;
    uint32_t size;     /* how many codes there are; the code `size` is an unknown value */
    index_array codes; /* for each row, or if it is sparse for each of `rows` */
    uint8_t *bytes;    /* the same, if they are dense and fit: deep nodes read them at random */
    bool has_unknowns;

    const struct dictionary *values; /* a discrete one's: its field's, or `own_values` */
    struct dictionary own_values;

    real_array numbers; /* for each code; until it is ranked, in place of `codes` */
    size_t place;       /* among the dense numbers */
    bool fits_floats;   /* they stay apart as C4.5's floats */
    index_array rows;   /* of a sparse one: those that are not 0, ascending */
    uint32_t zero;      /* and the code of the others */
};

/* Codes the numbers of a feature of so many rows. */
void feature_rank(struct coded_feature *feature, size_t rows);

/* Makes `bytes`, if it can. */
void feature_narrow(struct coded_feature *feature);

uint32_t feature_sparse_code(const struct coded_feature *feature, uint32_t row);

static inline uint32_t feature_code(const struct coded_feature *feature, uint32_t row)
{
    if (feature->bytes)
        return feature->bytes[row];
    return feature->kind == FEATURE_SPARSE ? feature_sparse_code(feature, row)
                                           : feature->codes.at[row];
}

/* The code of the threshold between two codes: the greatest number up to their midpoint. */
uint32_t feature_threshold(const struct coded_feature *feature, uint32_t low, uint32_t high);
void feature_free(struct coded_feature *feature);

struct training_set {
    size_t rows;
    ARRAY(struct coded_feature) features;
    struct coded_feature target;
    real_array weights;  /* for each row, with the mean 1; or none */
    uint32_t *originals; /* NULL, or the first copy of each row (copies.h) */
    bool complete;       /* no value is unknown */

    /* If `spooling` is set, dense numbers leave memory in runs of rows, each column by column. */
    bool spooling;
    struct spool spool;
    size_array run_rows;
    size_t dense_numbers; /* how many features are */
};

/*
 * Fills a zeroed set, which needs `input` to stay open, and must be freed even if this fails. Its
 * numbers are not yet coded.
 */
bool training_set_read(struct training_set *set, struct reader *input,
                       const struct feature_options *columns);

/* Codes the numbers of a set that is not spooling, and reports its suspects. */
void training_set_code(struct training_set *set);

/* All the numbers of a dense feature that is not coded. Many threads may ask at once. */
bool training_set_numbers(const struct training_set *set, size_t feature, real_array *numbers);

/* Warns of values that may be mistakes. `extremes` has those of each feature that is a number. */
void training_set_report_suspects(const struct training_set *set, const struct extremes *extremes);
void training_set_free(struct training_set *set);

#endif
