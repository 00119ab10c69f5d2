/*
 * Short texts on one topic share few words, so each borrows from its neighbours. With X the rows,
 * unit() scaling rows to length 1 and centre() as in unit_rows.h:
 *
 *     U = unit(the coordinates of X along its leading directions)
 *     W = the products of each row with its nearest others, plus their transpose
 *     G = unit(W U)
 *     H = for each row the mean, over its terms, of each term's mean of G over its rows
 *     Y = unit(centre(H) + 0.4 centre(U))
 *
 * Those means are weighted by X. Dense rows are centred first. For them, and wherever X has
 * negative entries, there are no such means, and H = G.
 */
#ifndef ADIT_CLUSTER_SMOOTH_H
#define ADIT_CLUSTER_SMOOTH_H

#include "lib/cluster/unit_rows.h"

/* Whether the rows are sparse and have no negative entry, as documents' terms are. */
bool unit_rows_are_weights(const struct unit_rows *rows);

/* Gives Y. */
struct unit_rows unit_rows_smooth(const struct unit_rows *rows);
void unit_rows_smooth_and_round(const struct unit_rows *rows, struct vectors *vectors);

#endif
