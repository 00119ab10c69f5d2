/*
 * Zitzler's SPEA2, for two costs.
 * The points are taken in order of cost, which bounds every search.
 */
#include <math.h>
#include <stdint.h>

#include "lib/base/memory.h"
#include "lib/base/top_k.h"
#include "lib/cluster/pareto.h"

#define NONE SIZE_MAX

/* A point whose costs are scaled by their ranges, and its place in a list. */
struct spot {
    double x, y;
    size_t before, after;
};

static double square_distance(const struct spot *a, const struct spot *b)
{
    return (a->x - b->x) * (a->x - b->x) + (a->y - b->y) * (a->y - b->y);
}

static struct spot *scale_points(const struct point *points, size_t count)
{
    struct spot *spots = memory_zeroed(count, sizeof *spots);
    double width = points[count - 1].costs[0] - points[0].costs[0];
    double low = INFINITY;
    double high = -INFINITY;

    for (size_t i = 0; i < count; i++) {
        low = MIN(low, points[i].costs[1]);
        high = MAX(high, points[i].costs[1]);
    }
    for (size_t i = 0; i < count; i++) {
        spots[i].x = width > 0 ? (points[i].costs[0] - points[0].costs[0]) / width : 0;
        spots[i].y = high > low ? (points[i].costs[1] - low) / (high - low) : 0;
    }
    return spots;
}

/* A point's strength is how many it dominates, and its raw fitness the sum of its dominators'. */
static void rank_by_strength(struct point *points, size_t count)
{
    for (size_t i = 0; i < count; i++)
        points[i].rank = 0;
    for (size_t i = 0; i < count; i++) {
        size_t later = i + 1;
        size_t strength = 0;
        double second = points[i].costs[1];
        while (later < count && points[later].costs[0] == points[i].costs[0] &&
               points[later].costs[1] == second)
            later++;
        for (size_t j = later; j < count; j++)
            strength += points[j].costs[1] >= second;
        for (size_t j = later; j < count; j++)
            points[j].rank += (double)(strength * (points[j].costs[1] >= second));
    }
}

/* The scores in `nearest` are the squares of distances, negated. */
static double kth_distance(const struct spot *spots, size_t count, size_t i, size_t k,
                           struct scored_id *nearest)
{
    top_k_clear(nearest, k, -INFINITY);
    for (size_t step = 1, near = 1; near; step++) {
        size_t others[] = {i - step, i + step};
        near = 0;
        for (size_t side = 0; side < COUNT_OF(others); side++) {
            const struct spot *other = others[side] < count ? &spots[others[side]] : NULL;
            if (other &&
                (other->x - spots[i].x) * (other->x - spots[i].x) < -nearest[k - 1].score) {
                top_k_offer(nearest, k, -square_distance(other, &spots[i]), 0);
                near++;
            }
        }
    }
    return sqrt(-nearest[k - 1].score);
}

/* Along a front, distances grow both ways, so merging the two sides lists them in order. */
static double next_distance(const struct spot *spots, size_t i, struct spot *cursor)
{
    double left =
        cursor->before == NONE ? INFINITY : square_distance(&spots[cursor->before], &spots[i]);
    double right =
        cursor->after == NONE ? INFINITY : square_distance(&spots[cursor->after], &spots[i]);

    if (left < right)
        cursor->before = spots[cursor->before].before;
    else if (cursor->after != NONE)
        cursor->after = spots[cursor->after].after;
    return MIN(left, right);
}

/* By the nearest neighbour, then the second nearest, and so on. */
static bool is_more_crowded(const struct spot *spots, size_t a, size_t b)
{
    struct spot from_a = spots[a];
    struct spot from_b = spots[b];

    for (;;) {
        double of_a = next_distance(spots, a, &from_a);
        double of_b = next_distance(spots, b, &from_b);
        if (of_a != of_b || isinf(of_a))
            return of_a < of_b;
    }
}

static void truncate_front(struct point *points, struct spot *spots, size_t count, size_t keep)
{
    size_t first = NONE;
    size_t size = 0;

    for (size_t i = count; i--;) {
        if (points[i].rank > 0)
            continue;
        spots[i].before = NONE;
        spots[i].after = first;
        if (first != NONE)
            spots[first].before = i;
        first = i;
        size++;
    }
    for (; size > keep && first != NONE; size--) {
        size_t worst = first;
        for (size_t i = spots[first].after; i != NONE; i = spots[i].after)
            worst = is_more_crowded(spots, i, worst) ? i : worst;
        struct spot gone = spots[worst];
        *(gone.before == NONE ? &first : &spots[gone.before].after) = gone.after;
        if (gone.after != NONE)
            spots[gone.after].before = gone.before;
        points[worst].rank = 0.5;
    }
}

void spea2_sort(struct point *points, size_t count, size_t keep)
{
    size_t k = (size_t)sqrt((double)count);

    if (!count)
        return;
    points_sort_by_costs(points, count);
    struct spot *spots = scale_points(points, count);
    struct scored_id *nearest = memory_zeroed(k, sizeof *nearest);
    rank_by_strength(points, count);
    for (size_t i = 0; i < count; i++)
        points[i].crowding = 1 / (kth_distance(spots, count, i, k, nearest) + 2);
    truncate_front(points, spots, count, keep);
    points_sort_by_rank(points, count);
    free(spots);
    free(nearest);
}
