/* What adit-enrich adds to biclusters: four columns, and the side tables that bear them out. */
#ifndef ADIT_KINDS_BICLUSTERS_ENRICHMENT_H
#define ADIT_KINDS_BICLUSTERS_ENRICHMENT_H

#include "formats/record/flow.h"

/* A bicluster's rows are tested against gene sets, and its columns against annotations. */
enum side { SIDE_ROWS, SIDE_COLS, SIDES };

/* The columns of the records: the set that is tested, its best term, and that term's q. */
extern const struct side_columns {
    const char *set, *term, *q_value;
} side_columns[SIDES];

enum {
    ENRICHMENT_ID,
    ENRICHMENT_SIDE,
    ENRICHMENT_TERM,
    ENRICHMENT_DESCRIPTION,
    ENRICHMENT_OVERLAP,
    ENRICHMENT_SIZE,
    ENRICHMENT_EXPECTED,
    ENRICHMENT_P_VALUE,
    ENRICHMENT_Q_VALUE,
    ENRICHMENT_MEMBERS,
};

/* An empty table `enrichment`, whose members are among the names in `universe`. */
struct table *enrichment_create(struct table *universe);

/* Whether a table, which may be NULL, is such a one. */
bool enrichment_recognise(const struct table *table);

/* Forgets all of an earlier run's tables. */
void enrichment_drop(struct side_data *side_data);

/* What the table calls a record: its id, or without one its place in the file. */
int64_t enrichment_id(const struct schema *schema, const struct batch *batch, size_t row);

/* Whether it is one of adit-enrich's columns of q-values, of which the smallest are the best. */
bool enrichment_is_q_value(const struct head *head, const char *column);

/* For a tool that drops records, so that their enriched terms go with them. Start from zero. */
struct enrichment_filter {
    const struct schema *schema; /* NULL if the records were never enriched */
    word_array ids;
};

/* Adds a step that notes the records which are left. `input` must outlive the filter. */
void enrichment_filter_watch(struct enrichment_filter *filter, const struct head *input,
                             struct flow *flow);

/* Keeps those records' part of the table, and frees the filter. */
void enrichment_filter_apply(struct enrichment_filter *filter, struct tail *tail);

typedef ARRAY(const struct column *) annotation_array;

/*
 * Lists the text columns that describe the samples: those of the side table `annotations`, and
 * those of other names among the labels `columns`.
 */
void annotations_list(annotation_array *list, const struct table *columns, const struct head *head);

#endif
