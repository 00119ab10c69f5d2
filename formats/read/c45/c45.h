/* The syntax of C4.5's files, which have no quotes: a backslash makes the next character plain. */
#ifndef ADIT_READ_C45_C45_H
#define ADIT_READ_C45_C45_H

#include "formats/read/format.h"

/* For a decoded source: if the first line ends in a bare CR, every CR becomes a line feed. */
bool c45_prepare(struct source **source);

/* Start with the first three. */
struct c45_scanner {
    const char *file;
    size_t lines_before;
    struct text text;  /* whole lines, each with its line feed */
    const char *at;    /* set by c45_start */
    const char *token; /* where the latest one starts */
    byte_array composed, spelt;
};

/*
 * Fails, naming the place, unless the text is UTF-8, which it puts in NFC. Eight bytes past its end
 * must be readable.
 */
bool c45_start(struct c45_scanner *scanner);

/* Passes blanks, blank lines and comments. False if nothing follows them. */
bool c45_more(struct c45_scanner *scanner);

/*
 * Reads a token, which lasts until the next, and gives what ended it: a comma, a colon, a line
 * feed (after any period or comment), or a period that more text follows on its line.
 */
char c45_token(struct c45_scanner *scanner, struct text *token);

/* Puts the latest token's place in front of the latest error. Always false. */
bool c45_fail_here(const struct c45_scanner *scanner);
void c45_scanner_free(struct c45_scanner *scanner);

/* Whole lines, up to the end of a row. */
struct c45_span {
    size_t length;
    size_t lines;
    size_t rows;
};

/* The longest such start of `text`. A row ends with its line, unless that ends in a comma. */
struct c45_span c45_span_rows(struct text text);

/* Ends the last line, if it is open, and leaves the room after it that a scanner needs. */
void c45_end_text(byte_array *text);

/* What STEM.names says beyond the schema. */
struct c45_layout {
    size_t target;  /* the place in a row of the schema's last column */
    bool sure_form; /* it has a keyword, and so is no prose, even if it has a fault */
};

/*
 * Fills an empty schema from STEM.names: a column for each attribute, and last the class. Nominals
 * have all of their declared values, in order. Ignored attributes are annotations.
 */
bool c45_names_read(const char *path, const char *encoding, struct schema *schema,
                    struct c45_layout *layout);

/*
 * Fills a batch of that schema, numbering from `origin`. Errors name their place. If `open` is the
 * schema and not NULL, its nominals take on values that were not declared.
 */
bool c45_rows_parse(struct c45_scanner *scanner, struct batch *batch, size_t origin, size_t target,
                    const struct schema *open);

#endif
