/* The first pass over a text table: what its cells look like, and from that the columns' types. */
#ifndef ADIT_TEXT_SURVEY_H
#define ADIT_TEXT_SURVEY_H

#include "formats/text/encoding.h"
#include "formats/text/layout.h"
#include "lib/base/number.h"

struct sighting {
    const char *file;
    size_t line;
    char text[32];
};

/* Counted besides their spellings: the numbers that a workbook holds as text. */
enum { STORED_AS_TEXT = SPELLING_CODE + 1 };

struct tally {
    size_t cells[STORED_AS_TEXT + 1]; /* that are not missing, by spelling */
    size_t sure_commas;               /* that cannot be thousands separators */
    struct sighting *first;           /* of each spelling; NULL while there are only integers */
};

/* Start with a zeroed one and `options`. */
struct survey {
    const struct text_options *options;
    ARRAY(struct tally) tallies;
    size_t rows;
    struct dictionary names; /* the first column's values, in the first rows */
    size_t named_rows;
    ARRAY(struct text) first_cells; /* of a part, which leaves `names` to the whole */
    bool semicolons;
    bool quick; /* no number stands for a missing value, so decimal_parse may come first */
    struct charset charset;

    /* The conclusions. */
    char decimal;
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
