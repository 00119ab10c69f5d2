/* The syntax of Weka's ARFF: the attributes that a file declares, and then its rows one by one. */
#ifndef ADIT_READ_ARFF_PARSER_H
#define ADIT_READ_ARFF_PARSER_H

#include "formats/read/format.h"

struct arff_value {
    size_t attribute;
    struct text text;
    bool missing;
};

struct arff {
    struct reader base; /* which arff.c fills in */
    struct input input;
    struct scanner scanner;
    struct schema attributes;

    /* The row, valid until the next. A sparse one has only some values, in ascending order. */
    ARRAY(struct arff_value) values;
    byte_array composed, unquoted;
    bool sparse;
    bool ended; /* there is no row */
};

/* Whether `@relation` follows any comments. */
bool arff_probe(struct input *input, bool *found);

/* Reads up to the first row. Close it in any case. */
bool arff_open(struct arff *arff, const struct input *input);
bool arff_next(struct arff *arff);
void arff_close(struct arff *arff);

/* Gives it the unit and the order of its format, or makes it a string if date_parse cannot. */
void arff_apply_date_format(struct field *attribute, struct text format);

/* Whether the first attribute names the rows. */
bool arff_has_ids(const struct arff *arff);

/* What a sparse row means by leaving an attribute out. */
struct arff_value arff_absent(const struct arff *arff, size_t attribute);

/* The value as a number, or as its place among the declared ones. Errors do not name the line. */
bool arff_number(const struct arff *arff, struct arff_value value, struct number *number);
bool arff_code(const struct arff *arff, struct arff_value value, size_t *code);

#endif
