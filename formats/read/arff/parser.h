/* The syntax of Weka's ARFF: the attributes that a file declares, and then its rows one by one. */
#ifndef ADIT_READ_ARFF_PARSER_H
#define ADIT_READ_ARFF_PARSER_H

#include "formats/read/encoding.h"
#include "formats/read/scanner.h"
#include "lib/base/number.h"

struct arff_value {
    size_t attribute;
    struct text text;
    bool missing;
};

struct arff {
    struct text_options options;
    char *const *paths;
    size_t paths_left;
    struct scanner scanner;
    struct charset charset;
    struct schema attributes; /* a date is a string */

    /* The row, valid until the next. A sparse one has only some values, in ascending order. */
    ARRAY(struct arff_value) values;
    byte_array unquoted;
    bool sparse;
    bool ended; /* there is no row */
};

/* Whether `@relation` follows any comments. It consumes nothing, and fails only if reading does. */
bool arff_recognise(struct source *source, bool *recognised);

/* Takes `first` as table_text_open does, and reads up to the first row. Close it in any case. */
bool arff_open(struct arff *arff, struct source *first, char *const *paths, size_t count,
               const struct text_options *options);
bool arff_next(struct arff *arff);
void arff_close(struct arff *arff);

/* Whether the first attribute names the rows. */
bool arff_has_ids(const struct arff *arff);

/* What a sparse row means by leaving an attribute out. */
struct arff_value arff_absent(const struct arff *arff, size_t attribute);

/* The value as a number, or as its place among the declared ones. Errors do not name the line. */
bool arff_number(const struct arff *arff, struct arff_value value, struct number *number);
bool arff_code(const struct arff *arff, struct arff_value value, size_t *code);

#endif
