/* What the cells of a table prove of its decimal mark, and of each column's type. */
#ifndef ADIT_INFER_TYPE_INFER_H
#define ADIT_INFER_TYPE_INFER_H

#include "formats/infer/column_stats.h"

/* What holds for the whole table. */
struct conventions {
    const struct cell_options *options;
    char separator;    /* of the cells, or 0 */
    bool point, comma; /* a column of numbers proves this decimal mark */
    bool bare_na;      /* so that one in quotes is a value */
};

struct conventions conventions_infer(const struct column_stats *columns, size_t count,
                                     const struct cell_options *options, char separator);

/* Why a column that looks like amounts or dates is text. */
enum doubt {
    DOUBT_NONE,
    DOUBT_NOT_NUMBER,
    DOUBT_NOT_DATE,
    DOUBT_PADDED,
    DOUBT_UNIT,
    DOUBT_MIXED_UNITS,
    DOUBT_MIXED_SIGNS,
    DOUBT_LIST,
    DOUBT_MARK,
    DOUBT_OTHER_MARK,
    DOUBT_ORDER,
    DOUBT_OTHER_ORDER,
    DOUBT_MONTH_OR_DAY,
};

struct inferred_type {
    enum type type;
    enum unit unit;
    enum date_order order;
    char mark; /* the column's decimal mark; the other separates thousands */

    enum doubt doubt;
    enum form cause; /* of the cell that shows it */

    /* Of text. */
    bool verbatim;    /* it holds names, so only an empty cell is missing */
    bool codes;       /* it holds codes in capitals, with no quotes, so NA is one */
    bool quotes_tell; /* NA and the like are values if they are in quotes */
    bool truths;      /* it holds only true and false, in any letter case */
};

struct inferred_type type_infer(const struct column_stats *stats, struct conventions table);

/* The same for a column that the user has called numbers, with only the doubts that remain. */
struct inferred_type type_infer_given(const struct column_stats *stats, struct conventions table);

/* Ends a sentence that starts with a cell, and names the option that settles the doubt. */
void doubt_explain(enum doubt doubt, const char *column, byte_array *message);

#endif
