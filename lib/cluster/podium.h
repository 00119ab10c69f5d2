/* The few highest scores, best first, in an array. Ties go to the lower id. */
#ifndef ADIT_CLUSTER_PODIUM_H
#define ADIT_CLUSTER_PODIUM_H

#include <stdbool.h>
#include <stddef.h>

struct placing {
    double score;
    size_t id;
};

/* Only scores above `floor` will be taken, so a place that still has that score is vacant. */
static inline void podium_clear(struct placing *podium, size_t places, double floor)
{
    for (size_t place = 0; place < places; place++)
        podium[place] = (struct placing){floor, 0};
}

static inline bool placing_beats(struct placing a, struct placing b)
{
    return a.score >= b.score && (a.score > b.score || a.id < b.id);
}

static inline void podium_offer(struct placing *podium, size_t places, double score, size_t id)
{
    struct placing offer = {score, id};
    size_t place = places - 1;

    if (!placing_beats(offer, podium[place]))
        return;
    for (; place && placing_beats(offer, podium[place - 1]); place--)
        podium[place] = podium[place - 1];
    podium[place] = offer;
}

#endif
