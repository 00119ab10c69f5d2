/* The records of the kind "clusters": the input's own, with side tables on their clustering. */
#ifndef ADIT_KINDS_CLUSTERS_CLUSTERS_H
#define ADIT_KINDS_CLUSTERS_CLUSTERS_H

#include "lib/kinds/kind.h"

/* Whether the tool at hand has just made the clusters, so that its tables describe the records. */
bool clusters_are_fresh(const struct head *head);

/* For such records. It shows what each cluster is about, and none of them. */
text_function clusters_put_view;

#endif
