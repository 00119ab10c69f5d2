/* Cuts text into lines, and lines into cells. Lines end in LF, CRLF or CR. */
#ifndef ADIT_READ_SCANNER_H
#define ADIT_READ_SCANNER_H

#include "formats/read/delimited/table.h"

#define MAX_LINE (64 * MIB)

struct dialect {
    char separator; /* 0 leaves each line in one cell */
    bool quotes;
};

struct cell {
    struct text text; /* without its quotes, or else without the blanks around it */
    bool quoted;
    char escape; /* if it holds quotes, what is before each: another, or a backslash */
};

struct row {
    ARRAY(struct cell) cells;
    size_t filled;   /* how many cells there are, less the empty ones at the end */
    struct text raw; /* with its line break */
    size_t lines;    /* more than one if quotes hold line breaks */
};

enum split {
    SPLIT_ROW,
    SPLIT_END,        /* the text is empty */
    SPLIT_INCOMPLETE, /* the row may go on past the text */
    SPLIT_OPEN_QUOTE,
    SPLIT_TOO_WIDE,
};

/* Splits the first row of `text`; `last` says that nothing follows the text. */
enum split row_split(struct row *row, struct dialect dialect, struct text text, bool last);

/* Appends the cell's own text. */
void cell_unescape(struct cell cell, byte_array *out);

/* The same, using `room` only if it must. */
static inline struct text cell_own_text(struct cell cell, byte_array *room)
{
    if (!cell.escape)
        return cell.text;
    room->count = 0;
    cell_unescape(cell, room);
    return (struct text){room->at, room->count};
}

/* Whether it is empty or spells a missing value, in a usual way or one of `more`. */
bool cell_is_missing(struct cell cell, const string_array *more);

struct scanner {
    struct source *source;
    const char *file;
    struct dialect dialect;
    struct row row;    /* has no cells at the end; valid until the next scan */
    size_t line;       /* where the row starts, from 1 */
    size_t lines_read; /* and where it ends */
};

/* Starts a closed scanner on a file, which it opens unless it is given `prepared`. */
bool scanner_open(struct scanner *scanner, const char *path, struct source *prepared,
                  enum encoding encoding);

/* Errors name the file and the line. */
bool scanner_next(struct scanner *scanner);

/* Passes over the empty lines that are buffered, far sooner than scanner_next would. */
void scanner_skip_empty_lines(struct scanner *scanner);

static inline bool is_break(char c)
{
    return c == '\n' || c == '\r';
}

/* Passes over Excel's `sep=;`, which sets `separator` unless that is set. */
bool scanner_take_separator_line(struct scanner *scanner, char *separator);

/* Closes the source too. */
void scanner_close(struct scanner *scanner);

/* Puts the row's place in front of the latest error. Always false. */
#define fail_in_row(scanner) fail_at("%s:%zu", (scanner)->file, (scanner)->line)

#endif
