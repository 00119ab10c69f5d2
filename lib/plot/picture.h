/* A picture is the figures that one kind of records calls for. */
#ifndef ADIT_PLOT_PICTURE_H
#define ADIT_PLOT_PICTURE_H

#include "lib/kinds/kind.h"
#include "lib/plot/chart.h"
#include "lib/plot/data.h"

/*
 * Draws at most `most` things one by one, from a digest that has records. If those lack what it
 * needs, it draws nothing and fails.
 */
typedef bool picture_function(struct svg *svg, const struct digest *digest, size_t most);

picture_function picture_biclusters, picture_histogram, picture_rules, picture_clusters,
    picture_tree, picture_formula, picture_scores;

/* For any records. */
picture_function picture_columns;

/* The heat map and the profiles of the leader in that place. Fails if it has no matrix. */
bool picture_heat_map(struct svg *svg, const struct digest *digest, size_t place);

/* From the tables of lib/kinds/scores/scores.h. `lead` starts the caption. */
void picture_confusion(struct svg *svg, const struct side_data *scores, size_t most,
                       const char *lead);

/* What was clustered: "document" or "row". */
const char *clustered_noun(const struct digest *digest);

/* For captions: "all 12 rules", or "a random 5,000 of the 81,234 rules". */
const char *phrase_sample(string_array *pool, const struct digest *digest, const char *noun);

/* The same for the leaders: "the first 20 of 300 rules, by largest lift". */
const char *phrase_leaders(string_array *pool, const struct digest *digest, size_t shown,
                           const char *noun);

/* "both clusters", "all 4 clusters", or "the largest 40 of 300 clusters", by `which`. */
const char *phrase_part(string_array *pool, const char *which, size_t shown, size_t total,
                        const char *noun);

/* A row of a table, and how much it matters. */
struct standing {
    double weight;
    size_t row;
};

typedef ARRAY(struct standing) standing_array;

/* Keeps the heaviest, heaviest first. NaN is the lightest, and ties go to the lower row. */
void standings_keep(standing_array *standings, size_t most);

/* Puts them back in the order of their rows. */
void standings_restore(standing_array *standings);

#endif
