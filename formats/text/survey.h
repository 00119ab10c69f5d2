/* The first pass over a text table: what its cells look like, and from that the columns' types. */
#ifndef ADIT_TEXT_SURVEY_H
#define ADIT_TEXT_SURVEY_H

#include "formats/text/encoding.h"
#include "formats/text/odd_rows.h"
#include "formats/text/verdict.h"

/* Start with a zeroed one and `options`. */
struct survey {
    const struct text_options *options;
    ARRAY(struct makeup) makeups;
    size_t rows;
    struct dictionary names; /* the first column's values, in the first rows */
    size_t named_rows;
    ARRAY(struct text) first_cells; /* of a part, which leaves `names` to the whole */
    bool semicolons;
    bool quick; /* no number stands for a missing value, so decimal_parse may come first */
    struct charset charset;
    odd_rows_array odd;

    /* The conclusions. */
    struct decimal decimal;
    ARRAY(struct verdict) verdicts;
    ARRAY(bool) verbatim; /* for each column: NA and its like are names there */
};

void survey_add_names(struct survey *survey, const struct layout *layout, const char *file);

/* Any thread may survey the records of a passage into a part. Parts join the whole in order. */
void survey_begin_part(struct survey *part, const struct survey *whole);
void survey_add_record(struct survey *survey, const struct layout *layout,
                       const struct scanner *scanner);
void survey_join(struct survey *survey, const struct survey *part);

/* Fills an empty schema. */
bool survey_conclude(struct survey *survey, const struct layout *layout, struct schema *schema);
void survey_free(struct survey *survey);

/* Applies the `types` of the options. */
bool schema_force_types(struct schema *schema, const struct text_options *options);

#endif
