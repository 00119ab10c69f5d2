/* A look at the first rows of a table, to find its separator. */
#ifndef ADIT_READ_DELIMITED_DIALECT_DETECT_H
#define ADIT_READ_DELIMITED_DIALECT_DETECT_H

#include "formats/read/format.h"

struct sampled_row {
    struct text raw;
    size_t line; /* from 0 at the start of the sample */
    size_t cells;
    size_t filled;
    size_t indent; /* empty cells before the first that is filled */
    size_t numbers;
    size_t words;    /* cells that are neither numbers nor missing */
    bool hashed;     /* it starts with # */
    bool comment;    /* and then a blank, or nothing */
    bool kept;       /* by --keep-lines */
    bool open_quote; /* it could be split only as if its quotes were text */
    bool touches;    /* no blank line parts it from the row above */
};

struct sample {
    struct dialect dialect;
    ARRAY(struct sampled_row) rows; /* blank ones are left out */
    size_t width;                   /* the number of cells that most rows have */
    size_t agreeing;                /* those rows */
    size_t voting;                  /* the rows that are not comments */
};

/* Samples what lies ahead of the scanner, with the first separator that suits it. */
bool dialect_detect(struct sample *sample, const struct scanner *scanner,
                    const struct input *input);

/* Its two steps, for a probe, whose errors must not name the file. */
bool dialect_widen_window(struct source *source);
void dialect_choose(struct sample *sample, const struct scanner *scanner,
                    const struct input *input);

/* Splits row `i` again, as it was split for the sample. */
static inline void sample_split(const struct sample *sample, size_t i, struct row *row)
{
    const struct sampled_row *sampled = &sample->rows.at[i];

    row_split(
        row,
        (struct dialect){sample->dialect.separator, sample->dialect.quotes && !sampled->open_quote},
        sampled->raw, true);
}

/* Separators at the end of a line do not make it wider. */
static inline bool row_fits(const struct sampled_row *row, size_t width)
{
    return row->filled <= width && width <= row->cells;
}

/* A # that touches a word may be part of it, as in #sale. */
static inline bool line_is_comment(struct text line)
{
    return line.length && *line.at == '#' && (line.length == 1 || strchr(" \r\n", line.at[1]));
}

#endif
