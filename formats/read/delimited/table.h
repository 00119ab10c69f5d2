/* Tables as people save them: delimited text, GCT, and GEO's SOFT and series matrix files. */
#ifndef ADIT_READ_DELIMITED_TABLE_H
#define ADIT_READ_DELIMITED_TABLE_H

#include "formats/record/reader.h"
#include "formats/source/source.h"

/* Each list of names follows its enum, and ends in NULL. */
enum table_format {
    FORMAT_AUTO,
    FORMAT_TABLE,
    FORMAT_GCT,
    FORMAT_SOFT,
    FORMAT_SERIES_MATRIX,
    FORMAT_ARFF,
    FORMAT_CLUTO,
    FORMAT_C45,
    FORMAT_JSONL,
    FORMAT_XLSX
};
extern const char *const table_format_names[];

/* Whether table_text_open reads it. The others have readers of their own. */
static inline bool format_is_delimited(enum table_format format)
{
    return format != FORMAT_ARFF && format != FORMAT_CLUTO && format != FORMAT_C45 &&
           format != FORMAT_JSONL;
}

enum encoding {
    ENCODING_AUTO,
    ENCODING_UTF8,
    ENCODING_UTF16LE,
    ENCODING_UTF16BE,
    ENCODING_WINDOWS_1252,
};
extern const char *const encoding_names[];

enum header { HEADER_AUTO, HEADER_PRESENT, HEADER_ABSENT };

/* Stands for runs of spaces and tabs. */
#define SEPARATOR_BLANKS ' '

/* Leaves each line in one cell. */
#define SEPARATOR_NONE '\n'

/* Lines of a file, from 1. */
struct line_range {
    size_t first;
    size_t last;
};
typedef ARRAY(struct line_range) line_range_array;

/* Whatever is zero is worked out from the input. */
struct text_options {
    enum table_format format;
    enum encoding encoding;
    enum header header;
    char separator;
    char decimal;
    line_range_array skipped; /* rows that start on these lines are left out */
    string_array missing;     /* more spellings of a missing value */
    string_array types;       /* each COLUMN=TYPE */
    const char *name_column;  /* keeps its text, whatever it looks like */
    const char *text_column;  /* if the first line is just this, the table has one column */
    const char *refusal;      /* text is of no use to the tool, and this says what to do */
    const char *tool;         /* one that has --header, --separator and --na itself */
    bool types_are_hints;  /* their columns may be absent, and they only tell text from numbers */
    bool heed_names;       /* STEM.data and STEM.test are C4.5's, if there is such a STEM.names */
    bool matrix;           /* numbers are wanted, so 007 and 1E5 after the first column are such */
    bool even_cluto;       /* equally long rows are CLUTO's too, if the first line counts them */
    bool several_files;    /* table_text_open sets this */
    bool verbatim;         /* every column keeps its text */
    bool percent_comments; /* lines that start with % are comments, as in files of graphs */
    bool baskets;          /* each line is a basket, and no row of a table... */
    bool surely_baskets;   /* ...however much it looks like one */
    bool sparse_baskets;   /* only sparse ARFF is baskets... */
    string_array ignored;  /* ...and these attributes give no items */
};

/* The tool that advice on those options names. */
static inline const char *tool_to_advise(const struct text_options *options)
{
    return options->tool ? options->tool : "adit-import";
}

/* Goes in front of advice to use --skip, which would leave records out of the other files. */
static inline const char *skip_proviso(const struct text_options *options)
{
    return options->several_files ? "import this file alone, and " : "";
}

static inline bool line_is_skipped(const struct text_options *options, size_t line)
{
    for (size_t i = 0; i < options->skipped.count; i++)
        if (options->skipped.at[i].first <= line && line <= options->skipped.at[i].last)
            return true;
    return false;
}

/* For an option's `parse`: a character, or the name of one. */
bool separator_parse(const char *name, void *separator);

/* Reads these files as one table. It takes over `first`: paths[0], after encoding_prepare. */
struct reader *table_text_open(struct source *first, char *const *paths, size_t count,
                               const struct text_options *options);

#endif
