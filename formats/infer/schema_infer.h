/* The first pass over a text table: what its cells look like, and from that the columns' types. */
#ifndef ADIT_INFER_SCHEMA_INFER_H
#define ADIT_INFER_SCHEMA_INFER_H

#include "formats/infer/summary_rows.h"
#include "formats/infer/type_infer.h"
#include "formats/read/encoding.h"

/* Start with a zeroed one and `options`. */
struct survey {
    const struct text_options *options;
    ARRAY(struct column_stats) columns;
    size_t rows;
    struct dictionary names; /* the first column's values, in the first rows */
    size_t named_rows;
    ARRAY(struct text) first_cells; /* of a part, which leaves `names` to the whole */
    bool semicolons;
    bool quick; /* no number stands for a missing value, so plain_number_parse may come first */
    struct charset charset;
    summary_rows_array odd;

    /* The conclusions. */
    struct decimal decimal;
    ARRAY(struct inferred_type) verdicts;
    ARRAY(bool) verbatim; /* for each column: NA and its like are names there */
};

void survey_add_names(struct survey *survey, const struct table_bounds *bounds, const char *file);

/* Any thread may survey the records of a block into a part. Parts join the whole in order. */
void survey_begin_part(struct survey *part, const struct survey *whole);
void survey_add_record(struct survey *survey, const struct table_bounds *bounds,
                       const struct scanner *scanner);
void survey_join(struct survey *survey, const struct survey *part);

/* Fills an empty schema. */
bool survey_conclude(struct survey *survey, const struct table_bounds *bounds,
                     struct schema *schema);
void survey_free(struct survey *survey);

/* Applies the `types` of the options. */
bool schema_force_types(struct schema *schema, const struct text_options *options);

#endif
