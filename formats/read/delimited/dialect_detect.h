/* A look at the first rows of a table, to find its separator. */
#ifndef ADIT_READ_DELIMITED_DIALECT_DETECT_H
#define ADIT_READ_DELIMITED_DIALECT_DETECT_H

#include "formats/infer/formatted_number.h"
#include "formats/read/scanner.h"

struct sampled_row {
    struct text raw;
    size_t line; /* from 0 at the start of the sample */
    size_t cells;
    size_t filled;
    size_t numbers;
    size_t words; /* cells that are neither numbers nor missing */
    bool comment; /* it starts with # */
    bool touches; /* no blank line parts it from the row above */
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
                    const struct text_options *options);

/* Separators at the end of a line do not make it wider. */
static inline bool row_fits(const struct sampled_row *row, size_t width)
{
    return row->filled <= width && width <= row->cells;
}

/* In a table 1,234.5 is one, but a basket's items are never grouped so. */
static inline bool cell_is_number(struct cell cell, const struct text_options *options)
{
    if (number_spelling(cell.text) != SPELLING_NONE)
        return true;
    struct formatted_number formatted =
        options->baskets ? (struct formatted_number){0} : formatted_number_parse(cell.text, 0);
    return formatted.number.spelling != SPELLING_NONE && !formatted.amount && !formatted.address;
}

static inline bool cell_is_word(struct cell cell, const struct text_options *options)
{
    return !cell_is_number(cell, options) && !cell_is_missing(cell, &options->missing);
}

#endif
