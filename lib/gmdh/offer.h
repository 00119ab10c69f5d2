/* The directed generator of the default search: the terms that each round may choose from. */
#ifndef ADIT_GMDH_OFFER_H
#define ADIT_GMDH_OFFER_H

#include "lib/gmdh/pairs.h"

/* Set the first four. */
struct offer {
    struct terms *terms; /* gains each new one */
    const index_array *line;
    struct pair_search search;
    size_t most_factors;

    index_array offered; /* the model's terms, and then the others */
    index_array marks;   /* for each term: the round that offered it last, from 1, or BANNED */
    uint32_t round;
};

/* Starts the next round, from the model whose residuals the search has. */
void offer_round(struct offer *offer, const index_array *model);

/* No later round offers it. */
void offer_ban(struct offer *offer, uint32_t term);
void offer_free(struct offer *offer);

#endif
