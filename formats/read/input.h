/* Opens whatever a tool is given, telling the formats apart by their content. */
#ifndef ADIT_READ_INPUT_H
#define ADIT_READ_INPUT_H

#include "formats/infer/cell.h"
#include "formats/record/reader.h"
#include "formats/source/source.h"

/* What lines that are no table's are taken for. A file that is plainly a table is always one. */
enum want { WANT_TABLE, WANT_BASKETS, WANT_DOCUMENTS };

enum header { HEADER_AUTO, HEADER_PRESENT, HEADER_ABSENT };

/* Lines of a file, from 1. */
struct line_range {
    size_t first;
    size_t last;
};
typedef ARRAY(struct line_range) line_range_array;

/* Whatever is zero is worked out from the input. */
struct read_options {
    enum want want;
    bool by_lines; /* each line is one basket or document, however much it looks like a row */
    bool by_files; /* each file is one document, likewise */
    bool has_ids;  /* the first cell of each basket is its name */
    const struct input_format *format;
    const char *encoding;
    const char *sheet; /* of each workbook: its name, or "all" */
    const char *layer; /* which matrix of an .h5ad file */
    char separator;
    enum header header;
    line_range_array skipped; /* rows that start on these lines are left out */
    line_range_array kept;    /* and those on these are records, whatever they look like */
    struct cell_options cells;
    string_array given; /* the user's reading options, as words for a converter */
};

/*
 * Reads the files, "-" for standard input, as one run of records. The paths, and all that the
 * options point to, must outlive the reader.
 */
struct reader *input_open(char *const *paths, size_t count, const struct read_options *options);

/* Where only a record stream will do. `advice` ends the refusal of anything else. */
struct reader *input_open_stream(char *const *paths, size_t count, const char *advice);

/* The names of the formats that a user may choose, ending in NULL. */
const char **input_format_names(void);

/* For an option's `parse`: one of those gives a `const struct input_format *`. */
bool input_format_parse(const char *name, void *format);

#endif
