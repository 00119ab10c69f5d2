/* What a terminal shows of a clustering: not its records, but what each cluster is about. */
#ifndef ADIT_KINDS_CLUSTERS_TEXT_H
#define ADIT_KINDS_CLUSTERS_TEXT_H

#include "formats/record/head.h"

/* Whether the tool at hand has just made the clusters, so that its tables describe the records. */
bool clusters_are_fresh(const struct head *head);

/* From the tables `clusters` and `range` of such a head. */
void cluster_text_put(const struct head *head, byte_array *out);

#endif
