/* An edge list over baskets, each of which is the node of its name. */
#ifndef ADIT_ITEMIZE_EDGES_H
#define ADIT_ITEMIZE_EDGES_H

#include "formats/record/baskets.h"

/*
 * Lists each basket's distinct neighbours: under `directed`, the nodes that its edges lead to.
 * Nodes that only the edges know join the buffer as empty baskets.
 */
bool edges_read(const char *path, bool directed, struct basket_buffer *buffer,
                struct column *neighbours);

#endif
