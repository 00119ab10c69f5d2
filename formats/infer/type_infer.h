/* What the columns of a table say of its decimal mark, and of each column's type. */
#ifndef ADIT_INFER_TYPE_INFER_H
#define ADIT_INFER_TYPE_INFER_H

#include "formats/infer/column_stats.h"

/* What holds for the whole table. It never makes a mark separate thousands, unless it is given. */
struct decimal {
    char mark;
    bool given;     /* by the user */
    bool suspect;   /* no number has a point that is surely decimal, or one has such a comma */
    char separator; /* of the cells */
};

/* `given` and `separator` may be 0. */
struct decimal decimal_infer(const struct column_stats *columns, size_t count, size_t rows,
                             char given, char separator);

struct inferred_type {
    enum type type;
    char mark;    /* the column's decimal mark */
    bool settled; /* by the user or the column's own cells, so the other separates thousands */
    bool mostly_numbers;
    bool doubtful;  /* the user may well have meant another type, or other values */
    unsigned cause; /* the form that made it text, or doubtful */
    bool verbatim;  /* it holds names, of which NA may be one */
};

struct inferred_type type_infer(const struct column_stats *stats, struct decimal decimal);

/* Ends a sentence that starts with the cause, and names the option that settles it. */
void type_explain(struct inferred_type inferred, const char *column,
                  const struct cell_options *options, byte_array *message);

#endif
