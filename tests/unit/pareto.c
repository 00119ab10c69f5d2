/* NSGA-II's fronts and crowding, and SPEA2's fitness and truncation: by hand, and naively. */
#include "lib/cluster/pareto.h"

#include <math.h>
#include <string.h>

#include "lib/base/memory.h"
#include "lib/base/random.h"
#include "tests/unit/check.h"

enum { MOST = 40 };

/* Four on the front, one that two of them dominate, and one that all dominate. */
static const double example[][COSTS] = {{0, 10}, {1, 6}, {2, 5}, {10, 0}, {3, 7}, {10, 10}};

static void fill_example(struct point *points)
{
    for (size_t i = 0; i < COUNT_OF(example); i++)
        points[i] = (struct point){{example[i][0], example[i][1]}, .id = i};
}

static void check_order(const struct point *points, const size_t *ids, const double *ranks)
{
    for (size_t i = 0; i < COUNT_OF(example); i++)
        CHECK(points[i].id == ids[i] && points[i].rank == ranks[i]);
}

static void check_examples(void)
{
    struct point points[COUNT_OF(example)];

    fill_example(points);
    nsga2_sort(points, COUNT_OF(points));
    check_order(points, (size_t[]){0, 3, 2, 1, 4, 5}, (double[]){0, 0, 0, 0, 1, 2});
    CHECK(isinf(points[1].crowding) && fabs(points[2].crowding + 0.9 + 0.6) < 1e-12 &&
          fabs(points[3].crowding + 0.2 + 0.5) < 1e-12);

    /* Strengths are 1, 2, 2, 1 and 1. Of the close pair, (1, 6) is nearer to a third, and goes. */
    fill_example(points);
    spea2_sort(points, COUNT_OF(points), 3);
    check_order(points, (size_t[]){3, 0, 2, 1, 4, 5}, (double[]){0, 0, 0, 0.5, 4, 7});
}

/* A front is what nothing dominates once the earlier ones are gone. */
static void check_fronts(struct point *points, size_t count)
{
    nsga2_sort(points, count);
    for (size_t i = 0; i < count; i++) {
        double front = 0;
        for (size_t j = 0; j < count; j++)
            if (point_dominates(&points[j], &points[i]))
                front = MAX(front, points[j].rank + 1);
        CHECK(points[i].rank == front && (!i || points[i - 1].rank <= front));
    }
}

static int compare_reals(const void *left, const void *right)
{
    return (*(const double *)left > *(const double *)right) -
           (*(const double *)left < *(const double *)right);
}

/* To the other points that are `present`, ascending, and then infinities. Both ranges must be 1. */
static void list_distances(const struct point *points, size_t count, const bool *present, size_t i,
                           double *out)
{
    for (size_t j = 0; j < count; j++)
        out[j] = j == i || !present[j] ? INFINITY
                                       : hypot(points[i].costs[0] - points[j].costs[0],
                                               points[i].costs[1] - points[j].costs[1]);
    qsort(out, count, sizeof *out, compare_reals);
}

static void truncate_naively(const struct point *points, size_t count, bool *present, size_t keep)
{
    size_t size = 0;

    for (size_t i = 0; i < count; i++)
        size += present[i];
    for (; size > keep; size--) {
        double least[MOST] = {INFINITY};
        size_t worst = 0;
        for (size_t i = 0; i < count; i++) {
            double own[MOST];
            size_t j = 0;
            list_distances(points, count, present, i, own);
            while (j + 1 < count && own[j] == least[j])
                j++;
            if (present[i] && own[j] < least[j]) {
                memcpy(least, own, count * sizeof *own);
                worst = i;
            }
        }
        present[worst] = false;
    }
}

static void check_spea2(struct point *points, size_t count, size_t keep, bool ties)
{
    bool all[MOST];
    bool kept[MOST];
    double distances[MOST];

    spea2_sort(points, count, keep);
    memset(all, true, sizeof all);
    for (size_t i = 0; i < count; i++) {
        double raw = 0;
        for (size_t j = 0; j < count * count; j++)
            raw += point_dominates(&points[j / count], &points[i]) &&
                   point_dominates(&points[j / count], &points[j % count]);
        CHECK(floor(points[i].rank) == raw);
        kept[i] = raw == 0;
        list_distances(points, count, all, i, distances);
        CHECK(fabs(points[i].crowding - 1 / (distances[(size_t)sqrt((double)count) - 1] + 2)) <
              1e-12);
    }
    truncate_naively(points, count, kept, keep);
    for (size_t i = 0; i < count && !ties; i++)
        CHECK(kept[i] == (points[i].rank == 0));
}

int main(void)
{
    check_examples();
    for (size_t seed = 0; seed < 300; seed++) {
        struct random random = random_start(seed, 0);
        struct point points[MOST] = {{{0, 1}, .id = 0}, {{1, 0}, .id = 1}};
        size_t count = 2 + random_below(&random, MOST - 1);
        bool ties = seed % 2;
        for (size_t i = 2; i < count; i++) {
            double x = random_uniform(&random);
            double y = (1 - x) * 0.9 + 0.1 * random_uniform(&random);
            points[i] =
                (struct point){{ties ? round(6 * x) / 6 : x, ties ? round(6 * y) / 6 : y}, .id = i};
        }
        check_fronts(points, count);
        check_spea2(points, count, 2 + random_below(&random, count), ties);
    }
    return 0;
}
