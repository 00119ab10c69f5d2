/* The few highest scores, best first, in an array. Ties go to the lower id. */
#ifndef ADIT_BASE_TOP_K_H
#define ADIT_BASE_TOP_K_H

#include <stdbool.h>
#include <stddef.h>

struct scored_id {
    double score;
    size_t id;
};

/* Only scores above `floor` will be taken, so a place that still has that score is vacant. */
static inline void top_k_clear(struct scored_id *top, size_t places, double floor)
{
    for (size_t place = 0; place < places; place++)
        top[place] = (struct scored_id){floor, 0};
}

static inline bool scored_id_beats(struct scored_id a, struct scored_id b)
{
    return a.score >= b.score && (a.score > b.score || a.id < b.id);
}

static inline void top_k_offer(struct scored_id *top, size_t places, double score, size_t id)
{
    struct scored_id offer = {score, id};
    size_t place = places - 1;

    if (!scored_id_beats(offer, top[place]))
        return;
    for (; place && scored_id_beats(offer, top[place - 1]); place--)
        top[place] = top[place - 1];
    top[place] = offer;
}

#endif
