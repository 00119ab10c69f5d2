/* F, NMI and ARI against worked examples, and against their definitions record by record. */
#include "lib/eval/contingency.h"

#include <math.h>

#include "lib/base/random.h"
#include "tests/unit/check.h"

/* A partition is a string with a letter for each record. This one is a record without a cluster. */
#define NONE '-'

struct scores {
    double f_measure, nmi, ari;
};

static void check_scores(const char *classes, const char *clusters, struct scores wanted)
{
    struct contingency table = {0};

    for (size_t i = 0; classes[i]; i++)
        contingency_add(&table, (struct text){classes + i, 1},
                        (struct text){clusters + i, clusters[i] != NONE});
    CHECK(fabs(agreement_f_measure(&table) - wanted.f_measure) < 1e-12);
    CHECK(fabs(agreement_nmi(&table) - wanted.nmi) < 1e-12);
    CHECK(fabs(agreement_ari(&table) - wanted.ari) < 1e-12);
    contingency_free(&table);
}

/* How many records are like record i in the first partition and like record j in the second. */
static double alike(const char *first, size_t i, const char *second, size_t j)
{
    double count = 0;

    for (size_t k = 0; first[k]; k++)
        count += first[k] == first[i] && second[k] == second[j];
    return count;
}

static double group_size(const char *partition, size_t i)
{
    return alike(partition, i, partition, i);
}

static double naive_f_measure(const char *classes, const char *clusters)
{
    double sum = 0;

    for (size_t i = 0; classes[i]; i++) {
        double best = 0;
        for (size_t j = 0; clusters[j]; j++) {
            double precision = alike(classes, i, clusters, j) / group_size(clusters, j);
            double recall = alike(classes, i, clusters, j) / group_size(classes, i);
            if (clusters[j] != NONE && recall > 0)
                best = fmax(best, 2 * precision * recall / (precision + recall));
        }
        sum += best;
    }
    return sum / (double)strlen(classes);
}

static double information(const char *first, const char *second)
{
    double records = (double)strlen(first);
    double sum = 0;

    for (size_t i = 0; first[i]; i++)
        sum += log(records * alike(first, i, second, i) / group_size(first, i) /
                   group_size(second, i));
    return sum / records;
}

static double naive_nmi(const char *classes, const char *clusters)
{
    double mean = (information(classes, classes) + information(clusters, clusters)) / 2;

    return mean == 0 ? 1 : information(classes, clusters) / mean;
}

static double naive_ari(const char *classes, const char *clusters)
{
    double pairs[2][2] = {{0}};

    for (size_t i = 0; classes[i]; i++)
        for (size_t j = 0; j < i; j++)
            pairs[classes[i] == classes[j]][clusters[i] == clusters[j]]++;
    if (pairs[0][1] + pairs[1][0] == 0)
        return 1;
    return 2 * (pairs[0][0] * pairs[1][1] - pairs[0][1] * pairs[1][0]) /
           ((pairs[0][0] + pairs[0][1]) * (pairs[0][1] + pairs[1][1]) +
            (pairs[0][0] + pairs[1][0]) * (pairs[1][0] + pairs[1][1]));
}

static void check_worked_examples(void)
{
    check_scores("aabb", "yyxx", (struct scores){1, 1, 1});
    check_scores("aabb", "xyxy", (struct scores){0.5, 0, -0.5});
    check_scores("aabb", "xxyz", (struct scores){5.0 / 6, 0.8, 4.0 / 7});
    check_scores("aabb", "xxxx", (struct scores){2.0 / 3, 0, 0});
    check_scores("aabb", "xx--", (struct scores){0.5, 1, 1});
    check_scores("aaaa", "wxyz", (struct scores){0.4, 0, 0});
    check_scores("abc", "xyz", (struct scores){1, 1, 1});
    check_scores("a", "x", (struct scores){1, 1, 1});
}

static void check_random_partitions(struct random random)
{
    char classes[41] = {0};
    char clusters[sizeof classes] = {0};
    size_t class_count = 1 + random_below(&random, 6);
    size_t cluster_count = 1 + random_below(&random, 8);

    for (size_t i = 1 + random_below(&random, sizeof classes - 1); i--;) {
        classes[i] = "abcdef"[random_below(&random, class_count)];
        clusters[i] = "st-vwxyz"[random_below(&random, cluster_count)];
    }
    check_scores(classes, clusters,
                 (struct scores){naive_f_measure(classes, clusters), naive_nmi(classes, clusters),
                                 naive_ari(classes, clusters)});
}

int main(void)
{
    check_worked_examples();
    for (uint64_t trial = 0; trial < 1000; trial++)
        check_random_partitions(random_start(1, trial));
    return EXIT_SUCCESS;
}
