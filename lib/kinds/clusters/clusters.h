/* The records of the kind "clusters": the input's own, with side tables on their clustering. */
#ifndef ADIT_KINDS_CLUSTERS_CLUSTERS_H
#define ADIT_KINDS_CLUSTERS_CLUSTERS_H

#include "lib/kinds/kind.h"
#include "lib/kinds/model.h"

struct pick;

/* The first columns of the side tables `front` and `range`. */
enum {
    SOLUTION_K,
    SOLUTION_NUMBER,
    SOLUTION_CH,
    SOLUTION_DB,
    SOLUTION_MODULARITY,
    SOLUTION_LARGEST,
    SOLUTION_SMALLEST,
    SOLUTION_CHOSEN,
    RANGE_SCORE
};
extern const struct column_spec solution_columns[], range_columns[];

/* Topics are clear if they score so much more than shuffled words would. */
#define CLEAR_LEAD 0.05

/* What was searched, as the side table `method` says. Without it, the vectors were unchanged. */
enum cluster_vectors {
    VECTORS_UNCHANGED,
    VECTORS_SMOOTHED,
    VECTORS_STANDARDIZED,
    VECTORS_EMBEDDINGS
};
extern const char *const cluster_vectors_names[];
extern const struct column_spec method_columns[];

bool clusters_find_vectors(const struct head *head, enum cluster_vectors *vectors);

/* That table also has the score of shuffled words, which may be NaN. */
double clusters_chance(const struct head *head);

/* The side table `scales` has a record for each column of a table that was clustered. */
enum { SCALE_COLUMN, SCALE_MEAN, SCALE_DEVIATION };
extern const struct column_spec scale_columns[];

/*
 * The entry that is added to standardized rows of this width: three times their root mean square
 * length. Seen from so far, the angles between the rows follow their distances.
 */
static inline double standardized_constant(size_t width)
{
    return 3 * sqrt((double)width);
}

/* Whether documents were clustered, and what that makes one record: "document" or "row". */
bool clusters_are_of_text(const struct head *head);
const char *clustered_noun(const struct head *head);

/* Whether the tool at hand has just made the clusters, so that its tables describe the records. */
bool clusters_are_as_mined(const struct head *head);

/* The start of a cluster's `words`. */
const char *clusters_first_words(string_array *pool, struct text words, size_t count);

/* Takes the next of a cluster's `examples`, with an ellipsis if it was cut. NULL after the last. */
const char *clusters_next_example(string_array *pool, struct text *examples);

/* What was found and how far to trust it, in a few sentences; NULL if the tables are gone. */
const char *clusters_finding(string_array *pool, const struct head *head);

/* For such records. It shows what each cluster is about, and none of them. */
text_function clusters_put_view;

plot_function clusters_plot;

extern const struct model_kind clusters_model;

/* The records, clustered as the joint front's pick. With no `pick`, it is by the run's own rule. */
struct reader *clusters_join(const struct shard_set *set, const struct pick *pick);

#endif
