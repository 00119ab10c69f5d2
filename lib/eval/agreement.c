#include "lib/eval/agreement.h"

#include <math.h>

/* A sum over the groups of each partition: the classes, the clusters, and their intersections. */
struct sums {
    double classes;
    double clusters;
    double cells;
};

double agreement_f_measure(const struct contingency *table)
{
    const size_array *classes = &table->truth.sizes;
    size_t none = contingency_unpredicted(table);
    double *best = memory_zeroed(classes->count, sizeof *best);
    double sum = 0;

    for (size_t i = 0; i < table->cells.count; i++) {
        struct joint_count cell = table->cells.at[i];
        size_t both = classes->at[cell.truth] + table->predicted.sizes.at[cell.predicted];
        if (cell.predicted != none)
            best[cell.truth] = fmax(best[cell.truth], 2 * (double)cell.count / (double)both);
    }
    for (size_t c = 0; c < classes->count; c++)
        sum += (double)classes->at[c] * best[c];
    free(best);
    return sum / (double)table->records;
}

static struct sums sum_groups(const struct contingency *table, double (*term)(double, double))
{
    double records = (double)table->records;
    struct sums sums = {0};

    for (size_t c = 0; c < table->truth.sizes.count; c++)
        sums.classes += term((double)table->truth.sizes.at[c], records);
    for (size_t k = 0; k < table->predicted.sizes.count; k++)
        sums.clusters += term((double)table->predicted.sizes.at[k], records);
    for (size_t i = 0; i < table->cells.count; i++)
        sums.cells += term((double)table->cells.at[i].count, records);
    return sums;
}

static double entropy_term(double size, double records)
{
    return size / records * log(records / size);
}

double agreement_nmi(const struct contingency *table)
{
    struct sums entropy = sum_groups(table, entropy_term);
    double both = entropy.classes + entropy.clusters;

    return both == 0 ? 1 : fmax(2 * (both - entropy.cells) / both, 0);
}

static double share_of_pairs(double size, double records)
{
    return size < 2 ? 0 : size * (size - 1) / (records * (records - 1));
}

double agreement_ari(const struct contingency *table)
{
    struct sums together = sum_groups(table, share_of_pairs);
    double expected = together.classes * together.clusters;
    double most = (together.classes + together.clusters) / 2;

    return together.cells == most ? 1 : (together.cells - expected) / (most - expected);
}
