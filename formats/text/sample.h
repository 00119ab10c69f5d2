/* A look at the first rows of a table, to find its separator and its header. */
#ifndef ADIT_TEXT_SAMPLE_H
#define ADIT_TEXT_SAMPLE_H

#include "formats/text/scanner.h"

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

/* What the table starts with: sample row `row`, or nothing if that is past the last. */
struct opening {
    size_t row;
    size_t width;
    bool header;
    bool short_header; /* as R writes it, with no name over the row names */
    bool doubtful;     /* a name followed by numbers could be either header or data */
};

struct opening sample_find_opening(const struct sample *sample, const struct text_options *options);

#endif
