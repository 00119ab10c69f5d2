#include "lib/cluster/pareto.h"

#include <math.h>
#include <stdint.h>

#include "lib/base/memory.h"
#include "lib/base/top_k.h"

#define NONE SIZE_MAX

static int compare_pairs(double a, double b, double c, double d)
{
    return a != b ? (a > b) - (a < b) : (c > d) - (c < d);
}

static int then_by_id(int order, const struct point *a, const struct point *b)
{
    return order ? order : (a->id > b->id) - (a->id < b->id);
}

static int compare_costs(const void *left, const void *right)
{
    const struct point *a = left;
    const struct point *b = right;

    return then_by_id(compare_pairs(a->costs[0], b->costs[0], a->costs[1], b->costs[1]), a, b);
}

static int compare_ranks(const void *left, const void *right)
{
    const struct point *a = left;
    const struct point *b = right;
    int order = compare_pairs(a->rank, b->rank, a->crowding, b->crowding);

    return order ? order : compare_costs(a, b);
}

void points_sort_by_costs(struct point *points, size_t count)
{
    qsort(points, count, sizeof *points, compare_costs);
}

static void points_sort_by_rank(struct point *points, size_t count)
{
    qsort(points, count, sizeof *points, compare_ranks);
}

/* In order of cost, a front dominates a point if its latest member does, so bisection finds it. */
static void number_fronts(struct point *points, size_t count)
{
    size_t *latest = memory_zeroed(count, sizeof *latest);
    size_t fronts = 0;

    points_sort_by_costs(points, count);
    for (size_t i = 0; i < count; i++) {
        size_t front = 0;
        for (size_t end = fronts; front < end;) {
            size_t middle = (front + end) / 2;
            if (point_dominates(&points[latest[middle]], &points[i]))
                front = middle + 1;
            else
                end = middle;
        }
        fronts += front == fronts;
        latest[front] = i;
        points[i].rank = (double)front;
        points[i].crowding = 0;
    }
    free(latest);
}

/* Along a front one cost rises as the other falls, so one order serves both. */
static void measure_crowding(struct point *front, size_t count)
{
    for (size_t cost = 0; cost < COSTS; cost++) {
        double range = fabs(front[count - 1].costs[cost] - front[0].costs[cost]);
        for (size_t i = 1; range > 0 && i + 1 < count; i++)
            front[i].crowding -= fabs(front[i + 1].costs[cost] - front[i - 1].costs[cost]) / range;
    }
    front[0].crowding = front[count - 1].crowding = -INFINITY;
}

void nsga2_sort(struct point *points, size_t count)
{
    number_fronts(points, count);
    points_sort_by_rank(points, count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && points[end].rank == points[first].rank)
            end++;
        measure_crowding(points + first, end - first);
    }
    points_sort_by_rank(points, count);
}

/* A point whose costs are scaled by their ranges, and its place in a list. */
struct scaled_point {
    double x, y;
    size_t before, after;
};

static double square_distance(const struct scaled_point *a, const struct scaled_point *b)
{
    return (a->x - b->x) * (a->x - b->x) + (a->y - b->y) * (a->y - b->y);
}

static struct scaled_point *scale_points(const struct point *points, size_t count)
{
    struct scaled_point *scaled = memory_zeroed(count, sizeof *scaled);
    double width = points[count - 1].costs[0] - points[0].costs[0];
    double low = INFINITY;
    double high = -INFINITY;

    for (size_t i = 0; i < count; i++) {
        low = MIN(low, points[i].costs[1]);
        high = MAX(high, points[i].costs[1]);
    }
    for (size_t i = 0; i < count; i++) {
        scaled[i].x = width > 0 ? (points[i].costs[0] - points[0].costs[0]) / width : 0;
        scaled[i].y = high > low ? (points[i].costs[1] - low) / (high - low) : 0;
    }
    return scaled;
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
static double kth_distance(const struct scaled_point *scaled, size_t count, size_t i, size_t k,
                           struct scored_id *nearest)
{
    top_k_clear(nearest, k, -INFINITY);
    for (size_t step = 1, near = 1; near; step++) {
        size_t others[] = {i - step, i + step};
        near = 0;
        for (size_t side = 0; side < COUNT_OF(others); side++) {
            const struct scaled_point *other = others[side] < count ? &scaled[others[side]] : NULL;
            if (other &&
                (other->x - scaled[i].x) * (other->x - scaled[i].x) < -nearest[k - 1].score) {
                top_k_offer(nearest, k, -square_distance(other, &scaled[i]), 0);
                near++;
            }
        }
    }
    return sqrt(-nearest[k - 1].score);
}

/* Along a front, distances grow both ways, so merging the two sides lists them in order. */
static double next_distance(const struct scaled_point *scaled, size_t i,
                            struct scaled_point *cursor)
{
    double left =
        cursor->before == NONE ? INFINITY : square_distance(&scaled[cursor->before], &scaled[i]);
    double right =
        cursor->after == NONE ? INFINITY : square_distance(&scaled[cursor->after], &scaled[i]);

    if (left < right)
        cursor->before = scaled[cursor->before].before;
    else if (cursor->after != NONE)
        cursor->after = scaled[cursor->after].after;
    return MIN(left, right);
}

/* By the nearest neighbour, then the second nearest, and so on. */
static bool is_more_crowded(const struct scaled_point *scaled, size_t a, size_t b)
{
    struct scaled_point from_a = scaled[a];
    struct scaled_point from_b = scaled[b];

    for (;;) {
        double of_a = next_distance(scaled, a, &from_a);
        double of_b = next_distance(scaled, b, &from_b);
        if (of_a != of_b || isinf(of_a))
            return of_a < of_b;
    }
}

static void truncate_front(struct point *points, struct scaled_point *scaled, size_t count,
                           size_t keep)
{
    size_t first = NONE;
    size_t size = 0;

    for (size_t i = count; i--;) {
        if (points[i].rank > 0)
            continue;
        scaled[i].before = NONE;
        scaled[i].after = first;
        if (first != NONE)
            scaled[first].before = i;
        first = i;
        size++;
    }
    for (; size > keep && first != NONE; size--) {
        size_t worst = first;
        for (size_t i = scaled[first].after; i != NONE; i = scaled[i].after)
            worst = is_more_crowded(scaled, i, worst) ? i : worst;
        struct scaled_point gone = scaled[worst];
        *(gone.before == NONE ? &first : &scaled[gone.before].after) = gone.after;
        if (gone.after != NONE)
            scaled[gone.after].before = gone.before;
        points[worst].rank = 0.5;
    }
}

/* Zitzler's SPEA2. The points are taken in order of cost, which bounds every search. */
void spea2_sort(struct point *points, size_t count, size_t keep)
{
    size_t k = (size_t)sqrt((double)count);

    if (!count)
        return;
    points_sort_by_costs(points, count);
    struct scaled_point *scaled = scale_points(points, count);
    struct scored_id *nearest = memory_zeroed(k, sizeof *nearest);
    rank_by_strength(points, count);
    for (size_t i = 0; i < count; i++)
        points[i].crowding = 1 / (kth_distance(scaled, count, i, k, nearest) + 2);
    truncate_front(points, scaled, count, keep);
    points_sort_by_rank(points, count);
    free(scaled);
    free(nearest);
}
