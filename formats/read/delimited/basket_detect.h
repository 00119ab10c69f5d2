/* A look at the first lines of a basket file: what parts its items, and whether it is a table. */
#ifndef ADIT_READ_DELIMITED_BASKET_DETECT_H
#define ADIT_READ_DELIMITED_BASKET_DETECT_H

#include "formats/read/delimited/dialect_detect.h"

/* What may part the names in a list, the least likely to be in a name first. */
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

/* Gives the scanner a separator if it has none. `earlier` is that of the file before, or 0. */
bool basket_detect_separator(struct scanner *scanner, char earlier, const struct input *input);

/* Fails if what lies ahead is a table with a header, and warns if it may be no baskets. */
bool basket_detect_table(const struct scanner *scanner, const struct input *input);

#endif
