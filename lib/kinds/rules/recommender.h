/* Rules with one consequent, as a model that scores the items which a basket lacks. */
#ifndef ADIT_KINDS_RULES_RECOMMENDER_H
#define ADIT_KINDS_RULES_RECOMMENDER_H

#include "formats/record/reader.h"
#include "lib/base/top_k.h"

#define NO_RULE UINT32_MAX

struct scoring_rule {
    uint32_t row; /* in `antecedents` */
    uint32_t consequent;
    bool single;   /* its antecedent is one item */
    double gain;   /* max(0, c - ab/N) / (a + 10) */
    double weight; /* the gain to the power */
};

/* Items have the numbers that they have in the rules. */
struct recommender {
    struct table *records;
    const struct column *antecedents;
    struct table *items;
    struct dictionary names; /* of the items, by their numbers */
    bool per_item;

    double power;
    double *shares;         /* for each item: b/N if it is a candidate */
    index_array candidates; /* the most frequent first */

    /* The rules that have a gain, by the rarest item of their antecedents. */
    ARRAY(struct scoring_rule) rules;
    size_t *starts;
};

/* Reads all of the rules, and checks them. */
struct recommender *recommender_read(struct reader *reader);
void recommender_set_power(struct recommender *model, double power);
void recommender_free(struct recommender *model);

/* What one thread needs to score a basket. A zeroed one is ready. */
struct recommendation {
    index_array basket;          /* in: distinct items */
    ARRAY(struct scored_id) top; /* out: the best that it lacks */
    index_array reasons;         /* out: for each, the row of its strongest rule, or NO_RULE */
    bool fired;                  /* out: whether any rule suggested an item */

    byte_array held;       /* for each item */
    real_array sums;       /* the same */
    index_array strongest; /* the same: a place in `rules`, plus 1 */
    index_array suggested;
};

/* Without `use_rules`, it gives the best sellers. */
void recommender_score(const struct recommender *model, size_t top, bool use_rules,
                       struct recommendation *out);
void recommendation_free(struct recommendation *recommendation);

#endif
