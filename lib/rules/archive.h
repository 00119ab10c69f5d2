/*
 * The best distinct rules so far. New ones wait, unsorted, until the archive is settled. The order
 * is total, so what is left at the end does not depend on the order in which rules came.
 */
#ifndef ADIT_RULES_ARCHIVE_H
#define ADIT_RULES_ARCHIVE_H

#include "kernels/rule.h"
#include "lib/base/array.h"

struct entry {
    double score;
    struct rule_counts counts;
    uint8_t size[SIDES];
    bool explored; /* by the swarm */
    size_t start;  /* of its antecedent in `items`; the consequent follows */
};

struct archive {
    const struct goal *goal;
    size_t keep; /* SIZE_MAX for all */
    bool one_per_itemset;
    ARRAY(struct entry) entries;
    size_t settled; /* the first entries, which are in order */
    index_array items;

    /*
     * The last rule's, once there are `keep`.
     * Until then any rule reaches it, and its count is 0.
     */
    struct standing bar;
};

void archive_init(struct archive *archive, const struct goal *goal, size_t keep,
                  bool one_per_itemset);
void archive_add(struct archive *archive, const struct rule *rule, struct rule_counts counts);

/* Moves in the rules of another archive, which has never been settled. */
void archive_take(struct archive *archive, struct archive *from);

/* Whether so many rules wait that raising the bar is worth settling for. */
bool archive_is_due(const struct archive *archive);
void archive_settle(struct archive *archive);

void archive_rule(const struct archive *archive, size_t entry, struct rule *rule);

/* Frees it. The name archive_free is libarchive's, whose own calls would come here. */
void archive_discard(struct archive *archive);

#endif
