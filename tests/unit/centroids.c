/*
 * Sums, products and local search against their definitions, with the same bits in each SIMD form.
 */
#include "kernels/centroids.h"
#include "kernels/refine.h"
#include "tests/unit/check.h"
#include "tests/unit/random_vectors.h"

static int64_t *multiply(struct centroids *centroids, const struct vectors *vectors,
                         const label *labels)
{
    int64_t *products = memory_zeroed(centroids->k * centroids->k, sizeof *products);

    (SIMD_PICK(centroids_multiply))(centroids, vectors->terms, products);
    CHECK(are_products_of(products, vectors, centroids->k, labels));
    return products;
}

/* What local search maximises. */
static double total_length(struct centroids *centroids, const struct vectors *vectors,
                           const label *labels)
{
    double total = 0;

    centroids_sum(centroids, vectors, labels);
    int64_t *products = multiply(centroids, vectors, labels);
    for (size_t c = 0; c < centroids->k; c++)
        total += sqrt((double)products[c * centroids->k + c]);
    free(products);
    return total / vectors->scale;
}

/* Once a whole pass moves nothing, no single move gains. */
static void check_optimum(struct refiner *refiner, label *labels, struct random *random)
{
    const struct vectors *vectors = refiner->vectors;
    size_t k = refiner->centroids.k;

    for (size_t round = 0; round < 30; round++)
        refine(refiner, labels, 1, random);
    double reached = total_length(&refiner->centroids, vectors, labels);
    for (size_t trial = 0; trial < 30; trial++) {
        label *own = &labels[random_below(random, vectors->count)];
        label was = *own;
        *own = (label)random_below(random, k);
        CHECK(total_length(&refiner->centroids, vectors, labels) < reached + 1e-4);
        *own = was;
    }
}

static label *check_refine(const struct vectors *vectors, size_t k, enum simd level)
{
    struct random random = random_start(k, 1);
    label *labels = random_labels(&random, vectors->count, k);
    struct refiner refiner;

    simd_limit(level);
    refiner_init(&refiner, vectors, k);
    double before = total_length(&refiner.centroids, vectors, labels);
    refine(&refiner, labels, 3, &random);
    free(multiply(&refiner.centroids, vectors, labels));
    CHECK(total_length(&refiner.centroids, vectors, labels) > before);
    if (k < 10)
        check_optimum(&refiner, labels, &random);
    refiner_free(&refiner);
    return labels;
}

static void check_gram(const struct vectors *vectors, size_t k, label *from, struct random *random)
{
    int32_t *gram = gram_create(vectors);
    label *to = random_labels(random, vectors->count, k);
    struct centroids centroids;

    centroids_init(&centroids, vectors, k);
    centroids_sum(&centroids, vectors, from);
    int64_t *products = multiply(&centroids, vectors, from);
    gram_update(gram, vectors->count, k, from, to, products);
    CHECK(are_products_of(products, vectors, k, to));
    centroids_free(&centroids);
    free(products);
    free(gram);
    free(to);
}

int main(void)
{
    static const size_t ks[] = {2, 7, 8, 9, 20, 33, 41, 70};

    for (size_t i = 0; i < COUNT_OF(ks); i++) {
        struct random random = random_start(i, 0);
        struct vector_sample sample = random_vectors(&random, 201 + i, 60, 25);
        label *plain = check_refine(&sample.vectors, ks[i], SIMD_SCALAR);
        label *tuned = check_refine(&sample.vectors, ks[i], SIMD_AVX2);
        CHECK(memcmp(plain, tuned, sample.vectors.count * sizeof *plain) == 0);
        check_gram(&sample.vectors, ks[i], plain, &random);
        free(plain);
        free(tuned);
        vector_sample_free(&sample);
    }
    return 0;
}
