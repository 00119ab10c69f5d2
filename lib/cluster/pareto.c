#include "lib/cluster/pareto.h"

#include <math.h>

#include "lib/base/memory.h"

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

void points_sort_by_rank(struct point *points, size_t count)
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
