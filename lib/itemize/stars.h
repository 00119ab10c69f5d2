/* A basket for each node of a graph: what the node has, and what enough of its neighbours have. */
#ifndef ADIT_ITEMIZE_STARS_H
#define ADIT_ITEMIZE_STARS_H

#include "lib/itemize/itemize.h"

/* The buffer holds the nodes' attributes, and nothing is left of it. */
struct reader *stars_open(struct basket_buffer *buffer, const struct head *from,
                          const struct itemize_options *options);

#endif
