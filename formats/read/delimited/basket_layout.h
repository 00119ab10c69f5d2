/* What a basket file holds besides items: a header, ids and padding. Or it may be a table. */
#ifndef ADIT_READ_DELIMITED_BASKET_LAYOUT_H
#define ADIT_READ_DELIMITED_BASKET_LAYOUT_H

#include "formats/read/format.h"

struct basket_layout {
    bool header;
    bool ids;    /* the first cell of a line names its basket */
    bool padded; /* the lines are equally wide, so marks such as NA fill up the short ones */

    /* Where they are padded. */
    bool quotes_make_items; /* some words are bare, so "NA" is meant as text */
    bool na_is_code;        /* as in NA,EU */
    bool floats;            /* 7.0 is the item 7, in a column that padding made one of floats */
};

/* From the lines that lie ahead. Fails if they are a table, or can be read in two ways. */
bool basket_layout_detect(struct basket_layout *layout, const struct scanner *scanner,
                          const struct input *input);

/* Empties the cells of a padded row that are no items. */
void basket_layout_unpad(const struct basket_layout *layout, struct row *row,
                         const struct cell_options *options);

#endif
