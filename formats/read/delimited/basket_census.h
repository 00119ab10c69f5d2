/* The first lines of a basket file, and counts of what they hold. */
#ifndef ADIT_READ_DELIMITED_BASKET_CENSUS_H
#define ADIT_READ_DELIMITED_BASKET_CENSUS_H

#include "formats/read/delimited/dialect_detect.h"

/* How many lines it takes to believe a pattern: a glaring one, a likely one, or any. */
enum { FEW_LINES = 3, SOME_LINES = 8, MANY_LINES = 20 };

/* As dialect_detect, with this separator and without the comments. */
bool sample_baskets(struct sample *sample, const struct scanner *scanner, char separator,
                    const struct text_options *options);

/* What some lines hold. */
struct census {
    size_t lines;
    size_t misfits;   /* lines of another width than the first of all */
    size_t padded;    /* lines that end in empty cells */
    size_t repeating; /* lines that hold something twice */
    size_t led;       /* lines of words after a number */
    size_t numbers;
    size_t decimals;
    size_t words;
    size_t headings;
    size_t numbered; /* words such as V2 */
    size_t absent;   /* cells such as NA */
    struct dictionary items;
    size_array latest; /* for each item, the last line that had it */
    size_array numbers_by_column;
};

/* Counts the rows from `first` up to `end`. */
struct census take_census(const struct sample *sample, size_t first, size_t end, size_t width,
                          const struct text_options *options);
void census_free(struct census *census);

#endif
