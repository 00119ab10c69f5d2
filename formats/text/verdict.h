/* What the makeups of a table say of its decimal mark, and of each column's type. */
#ifndef ADIT_TEXT_VERDICT_H
#define ADIT_TEXT_VERDICT_H

#include "formats/text/makeup.h"

/* What holds for the whole table. It never makes a mark separate thousands, unless it is given. */
struct decimal {
    char mark;
    bool given;      /* by the user */
    bool suspect;    /* no number has a point that is surely decimal, or one has such a comma */
    bool semicolons; /* part the cells, as they do where commas are decimal */
};

/* `given` may be 0. */
struct decimal decimal_conclude(const struct makeup *makeups, size_t count, size_t rows, char given,
                                bool semicolons);

struct verdict {
    enum type type;
    char mark;    /* the column's decimal mark */
    bool settled; /* by the user or the column's own cells, so the other separates thousands */
    bool mostly_numbers;
    bool doubtful;    /* the user may well have meant another type, or other values */
    unsigned culprit; /* the form that made it text, or doubtful */
};

struct verdict verdict_reach(const struct makeup *makeup, struct decimal decimal,
                             bool codes_are_numbers);

/* Ends a sentence that starts with the culprit, and names the option that settles it. */
void verdict_explain(struct verdict verdict, const char *column, const struct text_options *options,
                     byte_array *message);

#endif
