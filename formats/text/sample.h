/* A look at the first rows of a table, to find its separator. */
#ifndef ADIT_TEXT_SAMPLE_H
#define ADIT_TEXT_SAMPLE_H

#include "formats/text/scanner.h"
#include "lib/base/number.h"

struct sampled_row {
    struct text raw;
    size_t line; /* from 0 at the start of the sample */
    size_t cells;
    size_t filled;
    size_t numbers;
    size_t words; /* cells that are neither numbers nor missing */
    bool comment; /* it starts with # */
};

struct sample {
    struct dialect dialect;
    ARRAY(struct sampled_row) rows; /* blank ones are left out */
    size_t width;                   /* the number of cells that most rows have */
    size_t agreeing;                /* those rows */
    size_t voting;                  /* the rows that are not comments */
};

/* Samples what lies ahead of the scanner, with the first separator that suits it. */
bool sample_take(struct sample *sample, const struct scanner *scanner,
                 const struct text_options *options);

/* Separators at the end of a line do not make it wider. */
static inline bool row_fits(const struct sampled_row *row, size_t width)
{
    return row->filled <= width && width <= row->cells;
}

static inline bool cell_is_number(struct cell cell)
{
    return number_parse(cell.text).spelling != SPELLING_NONE;
}

static inline bool cell_is_word(struct cell cell, const struct text_options *options)
{
    return !cell_is_number(cell) && !cell_is_missing(cell, &options->missing);
}

#endif
