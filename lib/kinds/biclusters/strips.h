/* Strips above a heat map, which colour each of its columns by the samples' annotations. */
#ifndef ADIT_KINDS_BICLUSTERS_STRIPS_H
#define ADIT_KINDS_BICLUSTERS_STRIPS_H

#include "lib/kinds/biclusters/bicluster.h"

enum { MOST_STRIPS = 4, STRIP_COLOURS = 2 * CATEGORY_COLOURS };

#define STRIP_HEIGHT 14.0

struct strip {
    const struct column *annotation;
    const char *name;
    size_t coloured;
    struct text values[STRIP_COLOURS]; /* any others are grey */
};

struct strips {
    size_t count;
    struct strip at[MOST_STRIPS];
};

/* Those of the record's best terms come first. One with a single value, or no value twice, is left
 * out. */
void strips_choose(struct strips *strips, const struct bicluster_list *list, size_t place);

/* The place of a column's value among those with colours. The others, and none, come after. */
size_t strip_category(const struct strip *strip, uint32_t col);

/* In the box, for these columns. */
void strips_draw(struct svg *svg, const struct strips *strips, struct box box, const uint32_t *cols,
                 size_t count);

/* A line or two of keys for each strip. Gives the y below them. */
double strips_draw_keys(struct svg *svg, const struct strips *strips, struct point corner,
                        const uint32_t *cols, size_t count);

#endif
