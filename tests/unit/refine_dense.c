/* The local search of dense rows against its definition, afresh and from a parent's state. */
#include "kernels/refine.h"
#include "tests/unit/check.h"
#include "tests/unit/random_vectors.h"

enum { ROWS = 601, TERMS = 37 };

/* Row i lies near centre i mod k. */
static void plant(struct vectors *vectors, size_t k, struct random *random)
{
    static double values[ROWS][TERMS];

    for (size_t row = 0; row < ROWS; row++) {
        struct random centre = random_start(row % k, 2);
        double square = 0;
        for (size_t j = 0; j < TERMS; j++) {
            values[row][j] = random_normal(&centre) + 0.3 * random_normal(random);
            square += values[row][j] * values[row][j];
        }
        for (size_t j = 0; j < TERMS; j++)
            values[row][j] /= sqrt(square);
    }
    vectors_init_dense(vectors, ROWS, TERMS, *values);
    vectors_list(vectors);
}

static struct partition planted(size_t k)
{
    struct partition partition = {0};

    ALLOCATE(partition.labels, ROWS);
    ALLOCATE(partition.products, k * k);
    for (size_t row = 0; row < ROWS; row++)
        partition.labels[row] = (label)(row % k);
    return partition;
}

/* Checks that the search ends at the planted clusters, with their products. */
static void check_search(struct refiner *refiner, struct partition *partition,
                         const struct partition *parent, struct random *random)
{
    size_t k = refiner->dense.k;

    refine_partition(refiner, partition, parent, 10, random);
    refiner_multiply(refiner, parent, partition->products);
    for (size_t row = 0; row < ROWS; row++)
        CHECK(partition->labels[row] == (parent && row % k < 2 ? 1 - row % k : row % k));
    CHECK(are_products_of(partition->products, refiner->vectors, k, partition->labels));
}

static void partition_free(struct partition *partition)
{
    free(partition->labels);
    free(partition->products);
    dense_state_free(&partition->state);
}

static void check_clusters(size_t k)
{
    struct random random = random_start(k, 0);
    struct partition parent = planted(k);
    struct partition child = planted(k);
    struct vectors vectors;
    struct refiner refiner;

    plant(&vectors, k, &random);
    refiner_init(&refiner, &vectors, k);
    memset(parent.labels + ROWS / 2, 0, ROWS / 2 * sizeof *parent.labels);
    dense_extend(&refiner.dense, parent.labels, ROWS / 2);
    CHECK(memcmp(parent.labels, child.labels, ROWS * sizeof *child.labels) == 0);
    for (size_t row = 0; row < ROWS; row += 7)
        parent.labels[row] = (label)random_below(&random, k);
    check_search(&refiner, &parent, NULL, &random);

    /* The child swaps the names of two clusters, and misplaces a few rows. */
    for (size_t row = 0; row < ROWS; row++)
        child.labels[row] = (label)(row % 97 == 5 ? 0 : row % k < 2 ? 1 - row % k : row % k);
    check_search(&refiner, &child, &parent, &random);
    partition_free(&parent);
    partition_free(&child);
    refiner_free(&refiner);
    vectors_free(&vectors);
}

int main(void)
{
    for (enum simd level = SIMD_SCALAR; level < SIMD_LEVELS; level++) {
        simd_limit(level);
        check_clusters(5);
        check_clusters(53);
    }
    return 0;
}
