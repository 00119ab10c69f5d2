/* A look at the first lines of a basket file, to find what parts its items. */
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

/* Fewer lines than this are alike by chance. */
enum { FEW_LINES = 3 };

static inline size_t count_marks(struct text text, char mark)
{
    size_t count = 0;

    for (size_t i = 0; i < text.length; i++)
        count += text.at[i] == mark;
    return count;
}

/* Samples what lies ahead, less comments. With the separator 0, it is split as a table would be. */
bool basket_sample(struct sample *sample, const struct scanner *scanner, char separator,
                   const struct input *input);

/* Gives the scanner a separator if it has none. `earlier` is that of the file before, or 0. */
bool basket_detect_separator(struct scanner *scanner, char earlier, const struct input *input);

/* Fails if the items seem to be lists themselves. */
bool basket_check_separator(const struct sample *sample, const char *file);

#endif
