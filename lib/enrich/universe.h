/* The genes, or the samples, that are both in the matrix and in some term: all that can be drawn.
 */
#ifndef ADIT_ENRICH_UNIVERSE_H
#define ADIT_ENRICH_UNIVERSE_H

#include "lib/enrich/enrich.h"
#include "lib/enrich/term_list.h"

#define NO_ITEM UINT32_MAX

/* Its items count from 0. Zeroed, it has no terms. */
struct universe {
    size_t size;
    size_t matched;         /* rows or columns that have an item; several rows may share one */
    index_array item_of;    /* for each row, or each column, of the matrix; or NO_ITEM */
    struct term_list terms; /* those to be tested, whose members are items */
};

/*
 * Both add the names of the items, in their order, to the labels `names`. The genes of
 * `options->map` go to the head as `probes`, unless it has such a table.
 */
bool universe_of_genes(struct universe *universe, struct table *names, const struct table *matrix,
                       struct head *head, const struct enrich_options *options);

/* The table of `options->samples` goes to the head as `annotations`. */
bool universe_of_samples(struct universe *universe, struct table *names,
                         const struct table *columns, struct head *head,
                         const struct enrich_options *options);

#endif
