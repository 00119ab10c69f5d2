/* One bicluster as a report or a terminal shows it: its members in order, their values and names.
 */
#ifndef ADIT_KINDS_BICLUSTERS_BICLUSTER_H
#define ADIT_KINDS_BICLUSTERS_BICLUSTER_H

#include "lib/kinds/biclusters/biclusters.h"
#include "lib/kinds/biclusters/enrichment.h"
#include "lib/plot/svg.h"

/* Some biclusters, with their sets expanded, and all that came with them. */
struct bicluster_list {
    const struct head *head;
    const struct table *records;
    size_t total; /* in the stream */
    const struct column *rows, *cols;
    const struct column *down;      /* NULL unless they are modules */
    const struct column *matrix;    /* vectors, or sets of bits; or NULL */
    const struct table *enrichment; /* or NULL */
    const struct column *genes;     /* of the side table `probes`; or NULL */
    struct dictionary probes;
    size_array probe_records; /* by probe */
    annotation_array annotations;
    const char *noun, *row_noun, *col_noun;
    string_array *pool; /* for phrases */
};

/* Fails if the records have no sets `rows` and `cols`. */
bool bicluster_list_init(struct bicluster_list *list, const struct head *head,
                         const struct tail *tail, const struct table *records, size_t total,
                         string_array *pool);
void bicluster_list_free(struct bicluster_list *list);

/* A module's rows that go one way, or all of any other bicluster's. */
enum direction { RAISED, LOWERED, DIRECTIONS };

/* A module's come strongest first, and others in the matrix's order. The caller frees them. */
index_array bicluster_rows(const struct bicluster_list *list, size_t place,
                           enum direction direction);

static inline size_t bicluster_lowered(const struct bicluster_list *list, size_t place)
{
    return list->down ? MIN(column_size(list->down, place), column_size(list->rows, place)) : 0;
}

/* Whether its rows follow one pattern across its columns, and are not just high or low there. */
bool bicluster_is_profile(const struct bicluster_list *list, size_t place);

/* A value's z-score is its distance from the mean, in deviations. */
struct moments {
    long double mean, deviation;
};

/* Over the whole of a row of the matrix. A constant row gets a deviation of 1. */
struct moments bicluster_row_moments(const struct bicluster_list *list, size_t row);
double bicluster_cell(const struct bicluster_list *list, size_t row, uint32_t col);

/* The gene of a row that is a probe; or NULL. */
const char *bicluster_gene(const struct bicluster_list *list, size_t row);

/* describe.c: the same in words. */

/* Records of the table `enrichment`, best first. */
struct term_range {
    size_t first, count;
};

/* Those that are within the false discovery rate. */
struct term_range bicluster_terms(const struct bicluster_list *list, size_t place, enum side side);

/* A figure of the side table `tested`; NaN if that side was not. */
double tested_number(const struct bicluster_list *list, enum side side, const char *name);

/* "cell cycle (GO:0007049)", and "16 of 67, q = 8.1e-10" */
const char *phrase_term(const struct bicluster_list *list, size_t record);
const char *phrase_term_evidence(const struct bicluster_list *list, size_t record);

/* At most so many of the best, each with its evidence; or NULL if there is none. */
const char *phrase_terms(const struct bicluster_list *list, size_t place, enum side side,
                         size_t most);

/* "Module 2: 40 genes raised and 12 lowered in 8 samples" */
const char *phrase_bicluster(const struct bicluster_list *list, size_t place);

/* Sentences on its best terms, each with a space after it. */
const char *phrase_enrichment(const struct bicluster_list *list, size_t place);

/* What the first one shows, and how far to trust that. */
const char *phrase_finding(const struct bicluster_list *list);

/* The pictures. */

enum { OVERVIEW_LINES = 25 };

void biclusters_draw_overview(struct svg *svg, const struct bicluster_list *list);

/* The heat map and the profiles of the record in that place. Fails if it has no matrix. */
bool bicluster_heat_map(struct svg *svg, const struct bicluster_list *list, size_t place);

#endif
