/* The records of the kind "clusters": the input's own, with side tables on their clustering. */
#ifndef ADIT_KINDS_CLUSTERS_CLUSTERS_H
#define ADIT_KINDS_CLUSTERS_CLUSTERS_H

#include "lib/kinds/kind.h"

struct pick;

/* The first columns of the side tables `front` and `range`. */
enum {
    SOLUTION_K,
    SOLUTION_NUMBER,
    SOLUTION_CH,
    SOLUTION_DB,
    SOLUTION_MODULARITY,
    SOLUTION_LARGEST,
    SOLUTION_SMALLEST
};
extern const struct column_spec solution_columns[];

/* Whether documents were clustered, and what that makes one record: "document" or "row". */
bool clusters_are_of_text(const struct head *head);
const char *clustered_noun(const struct head *head);

/* Whether the tool at hand has just made the clusters, so that its tables describe the records. */
bool clusters_are_as_mined(const struct head *head);

/* For such records. It shows what each cluster is about, and none of them. */
text_function clusters_put_view;

plot_function clusters_plot;

/* The records, clustered as the joint front's pick. With no `pick`, it is by the run's own rule. */
struct reader *clusters_join(const struct shard_set *set, const struct pick *pick);

#endif
