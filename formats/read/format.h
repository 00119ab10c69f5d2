/* What an input format supplies, and what it is given. input.c has the table of them. */
#ifndef ADIT_READ_FORMAT_H
#define ADIT_READ_FORMAT_H

#include "formats/read/input.h"
#include "formats/read/scanner.h"

/* The reading options that some formats have no use for, as bits. */
enum read_option {
    OPTION_SEPARATOR = 1,
    OPTION_HEADER = 2,
    OPTION_DECIMAL = 4,
    OPTION_TYPE = 8,
    OPTION_NA = 16,
    OPTION_ENCODING = 32,
    OPTION_SKIP = 64,
    OPTION_LAYER = 128,

    OPTIONS_RARE = OPTION_LAYER, /* which a format excludes unless it admits them */
};

/* Where several sheets of a workbook are read, each takes a place among the files. */
struct sheet_files {
    string_array paths;                /* of all the files, once that has happened */
    ARRAY(struct source *) waiting;    /* the current workbook's later sheets, the next last */
    const struct input_format *format; /* of that workbook */
};

/*
 * The files that a reader is given. It takes this over by copying it. A reader of LEVEL_CELLS goes
 * through them all as it opens, and `next` may add to their count.
 */
struct input {
    struct read_options options;
    char *const *paths;
    size_t count;
    size_t current;
    struct sheet_files *sheets; /* NULL for any other reader */

    /* Of the current file. */
    const struct input_format *format;
    struct source *source; /* at its start, until input_scan takes it; NULL for a folder */
    char separator;        /* the user's, or SEPARATOR_TYPED for a sheet */

    /* Moves on to the next file, and fails if the same reader cannot take it. */
    bool (*next)(struct input *input);
};

/* What a format is told from. */
enum format_level {
    LEVEL_BYTES, /* a file that is decompressed, or a folder */
    LEVEL_TEXT,  /* UTF-8 */
    LEVEL_CELLS, /* that, or the typed cells of a sheet */
};

struct table_bounds;

struct input_format {
    const char *name;  /* for --from, or NULL */
    const char *title; /* for messages: "this is TITLE" */
    enum format_level level;
    unsigned excludes; /* the options that it cannot honour */

    /*
     * Says whether the current file has this format. It consumes nothing, and its errors do not
     * name the file. If it is NULL, any file has.
     */
    bool (*probe)(struct input *input, bool *found);

    /* Takes over the source, even if it fails. NULL if the probe leaves a sheet for later rows. */
    struct reader *(*open)(struct input *input);

    /* For a delimited format, whose `open` is table_open: reads up to the first record. */
    bool (*find_table)(struct table_bounds *bounds, struct scanner *scanner);

    unsigned admits; /* of OPTIONS_RARE */
    bool has_lines;  /* its reader can make a document of each line */
};

static inline const char *input_file_name(const struct input *input)
{
    return source_name(input->paths[input->current]);
}

static inline bool input_is_sheet(const struct input *input)
{
    return input->separator == SEPARATOR_TYPED;
}

/* Starts a closed scanner on the current file, which it takes over. It gives whole lines. */
static inline void input_scan(struct input *input, struct scanner *scanner)
{
    *scanner = (struct scanner){
        .source = input->source, .file = input_file_name(input), .alone = input->count == 1};
    input->source = NULL;
}

static inline bool line_ranges_have(const line_range_array *ranges, size_t line)
{
    for (size_t i = 0; i < ranges->count; i++)
        if (ranges->at[i].first <= line && line <= ranges->at[i].last)
            return true;
    return false;
}

static inline bool input_skips_line(const struct input *input, size_t line)
{
    return line_ranges_have(&input->options.skipped, line);
}

static inline bool input_keeps_line(const struct input *input, size_t line)
{
    return line_ranges_have(&input->options.kept, line);
}

#endif
