/* A look at the first lines of a basket file: what parts its items, and whether it is a table. */
#ifndef ADIT_READ_DELIMITED_BASKET_SAMPLE_H
#define ADIT_READ_DELIMITED_BASKET_SAMPLE_H

#include "formats/read/delimited/dialect_detect.h"

/* What may part the names in a list, the likeliest not to be in a name first. */
#define PUNCTUATION "\t;|,"

/* For one of those, as separator_parse reads it. */
static inline const char *separator_name(char mark)
{
    return mark == '\t' ? "tab" : mark == ';' ? "semicolon" : mark == '|' ? "bar" : "comma";
}

static inline size_t count_marks(struct text text, char mark)
{
    size_t count = 0;

    for (size_t i = 0; i < text.length; i++)
        count += text.at[i] == mark;
    return count;
}

/* A # that touches a word is part of an item, as in #sale. */
static inline bool line_is_comment(struct text line)
{
    return line.length && *line.at == '#' && (line.length == 1 || strchr(" \r\n", line.at[1]));
}

/* Gives the scanner a separator if it has none. `earlier` is that of the file before, or 0. */
bool basket_sample_separator(struct scanner *scanner, char earlier,
                             const struct text_options *options);

/* Warns if the sample's items seem to hold another separator. */
void basket_sample_report_marks(const struct sample *sample, const char *file,
                                const struct text_options *options);

/* Fails if what lies ahead is plainly a table, and warns if it may be one or may have a header. */
bool basket_sample_check(const struct scanner *scanner, const struct text_options *options);

#endif
