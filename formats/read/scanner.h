/* Cuts text into lines, and lines into cells. Lines end in LF, CRLF or CR. */
#ifndef ADIT_READ_SCANNER_H
#define ADIT_READ_SCANNER_H

#include "formats/infer/cell.h"
#include "formats/source/encoding.h"

#define MAX_LINE (64 * MIB)
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* Stands for runs of spaces and tabs. */
#define SEPARATOR_BLANKS ' '

/* Leaves each line in one cell. */
#define SEPARATOR_NONE '\n'

/*
 * Rows of typed cells are stored with this, which UTF-8 never has, after each cell. A cell that is
 * not empty starts with its enum cell_type. A line feed where a cell would start ends the row.
 */
#define SEPARATOR_TYPED '\xff'

/* For an option's `parse`: a character, or the name of one. */
bool separator_parse(const char *name, void *separator);

struct dialect {
    char separator; /* 0 leaves each line in one cell too */
    bool quotes;
};

static inline bool dialect_is_typed(struct dialect dialect)
{
    return dialect.separator == SEPARATOR_TYPED;
}

/* Typed rows are no UTF-8 as a whole, and their cells were checked as they were made. */
static inline bool dialect_check_encoding(struct dialect dialect, struct text row)
{
    return dialect_is_typed(dialect) || encoding_check(row);
}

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

bool row_has_number(const struct row *row);

/*
 * In CSV, an apostrophe keeps a spreadsheet from taking text for a formula. This takes it off
 * again, unless it is the first of a pair, as in '-ve'.
 */
static inline struct cell cell_unguarded(struct cell cell, char separator)
{
    bool csv = separator == ',' || separator == SEPARATOR_NONE || !separator;

    if (csv && text_starts_with(cell.text, "'") && text_is_formula(cell.text) &&
        (cell.quoted || cell.text.at[cell.text.length - 1] != '\''))
        cell.text = (struct text){cell.text.at + 1, cell.text.length - 1};
    return cell;
}

struct scanner {
    struct source *source;
    const char *file;
    struct dialect dialect;
    struct row row;    /* has no cells at the end; valid until the next scan */
    size_t line;       /* where the row starts, from 1 */
    size_t lines_read; /* and where it ends */
    bool alone;        /* no other file is read with it */
};

/* Starts a closed scanner on a text file. `encoding` is as for source_decode. */
bool scanner_open(struct scanner *scanner, const char *path, const char *encoding);

/* Errors name the file and the line. */
bool scanner_next(struct scanner *scanner);

/* The same, but that a line of text is not split, whatever the dialect. */
bool scanner_next_line(struct scanner *scanner);

/* Passes over blank rows. */
bool scanner_next_filled(struct scanner *scanner);

static inline bool scanner_ended(const struct scanner *scanner)
{
    return !scanner->row.cells.count;
}

/* The first cell of the row, or an empty text at the end. */
static inline struct text scanner_first_cell(const struct scanner *scanner)
{
    return scanner->row.filled ? scanner->row.cells.at[0].text : text_of("");
}

static inline struct place scanner_place(const struct scanner *scanner)
{
    return (struct place){scanner->file, scanner->line};
}

/* Fails, naming the line, if the row is not UTF-8. */
bool scanner_check_encoding(const struct scanner *scanner);

/* Passes over the empty lines that are buffered, far sooner than scanner_next would. */
void scanner_skip_empty_lines(struct scanner *scanner);

static inline bool is_break(char c)
{
    return c == '\n' || c == '\r';
}

/* A CRLF counts once. */
size_t text_count_breaks(struct text text);

/* The next run of characters that are no blanks; empty at the end. */
static inline struct text text_take_word(struct text *rest)
{
    size_t length = 0;

    *rest = text_trim(*rest);
    while (length < rest->length && rest->at[length] != ' ' && rest->at[length] != '\t')
        length++;
    *rest = (struct text){rest->at + length, rest->length - length};
    return (struct text){rest->at - length, length};
}

/* Passes over Excel's `sep=;`, which gives the dialect a separator if it has none. */
bool scanner_take_separator_line(struct scanner *scanner);

/* Closes the source too. */
void scanner_close(struct scanner *scanner);

/* Puts the row's place in front of the latest error. Always false. */
#define fail_in_row(scanner) fail_at("%s:%zu", (scanner)->file, (scanner)->line)

/*
 * A file that is scanned twice. What cannot be opened again, such as a pipe, is spooled. So is a
 * lone file that had to be unpacked or decoded, as long as there is room.
 */
struct reread {
    const char *path;
    bool spooled;
    struct spool spool; /* for the owner to free */
    size_t offset;      /* where the second pass starts, in bytes... */
    size_t lines;       /* ...and in lines */
    struct dialect dialect;
};

/* In the first pass, sees to it that what lies ahead of the scanner can be read again. */
bool reread_keep(struct reread *file, const char *path, struct scanner *scanner);

/* Starts a closed scanner at that place. */
bool reread_open(const struct reread *file, struct scanner *scanner, const char *encoding);

/* For a second pass that does not find what the first did. It does not name the file. */
#define reread_fail_changed() fail("it changed while it was being read")

#endif
