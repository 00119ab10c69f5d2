/* Made-up baskets. Each follows from the seed and its number alone. */
#ifndef ADIT_SYNTH_BASKET_DATA_H
#define ADIT_SYNTH_BASKET_DATA_H

#include "formats/record/reader.h"

struct basket_data_options {
    size_t seed;
    size_t baskets;
    size_t items;
    double length; /* the mean number of distinct items in a basket */
    double skew;   /* the item of rank r is drawn in proportion to about r^-skew */
    size_t rules;
    double support; /* the share of baskets that hold a rule's antecedent */
};

/* Baskets with rules planted in them. The side table `planted` lists those. */
struct reader *synth_baskets(const struct basket_data_options *options);

#endif
