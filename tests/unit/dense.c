/* Local search on dense rows, neighbours and leading directions, against their definitions. */
#include "kernels/refine.h"
#include "lib/cluster/latent.h"
#include "lib/cluster/neighbours.h"
#include "lib/cluster/unit_rows.h"
#include "tests/unit/check.h"
#include "tests/unit/random_vectors.h"

/* Each is a random mix of `rank` directions. */
static struct vectors random_dense(struct random *random, size_t count, size_t terms, size_t rank)
{
    struct unit_rows rows = unit_rows_create_dense(count, terms);
    struct vectors vectors;

    for (size_t row = 0; row < count; row++)
        for (size_t term = 0; term < terms; term++)
            rows.values[row * terms + term] =
                term < rank ? random_normal(random) : rows.values[row * terms + term - rank];
    unit_rows_normalize(&rows);
    unit_rows_round(&rows, &vectors);
    unit_rows_free(&rows);
    return vectors;
}

static double dot(const float *a, const float *b, size_t count)
{
    double total = 0;

    for (size_t i = 0; i < count; i++)
        total += (double)a[i] * b[i];
    return total;
}

static double product_of(const struct vectors *vectors, size_t a, size_t b)
{
    double total = 0;

    for (size_t i = vectors->starts[a]; i < vectors->starts[a + 1]; i++)
        for (size_t j = vectors->starts[b]; j < vectors->starts[b + 1]; j++)
            total += vectors->indices[i] == vectors->indices[j]
                         ? (double)vectors->weights[i] * vectors->weights[j]
                         : 0;
    return total / (vectors->scale * vectors->scale);
}

/* The sums stay exact, and the search gets about as far as that for sparse rows. */
static label *check_refine(const struct vectors *vectors, size_t k, enum simd level)
{
    struct random random = random_start(k, 1);
    label *labels = random_labels(&random, vectors->count, k);
    label *others = random_labels(&random, vectors->count, k);
    int64_t *products = memory_zeroed(k * k, sizeof *products);
    struct vectors sparse = *vectors;
    struct refiner refiner;

    simd_limit(level);
    refiner_init(&refiner, vectors, k);
    double before = refine(&refiner, labels, 0, &random);
    double reached = refine(&refiner, labels, 30, &random);
    refiner_multiply(&refiner, NULL, products);
    CHECK(are_products_of(products, vectors, k, labels));
    refiner_free(&refiner);

    sparse.stride = 0;
    refiner_init(&refiner, &sparse, k);
    CHECK(fabs(refine(&refiner, labels, 0, &random) - reached) < 1e-4 * reached);
    CHECK(reached > before && reached > 0.95 * refine(&refiner, others, 30, &random));
    refiner_free(&refiner);
    free(products);
    free(others);
    return labels;
}

/* Each has its true product, and no row that is left out has a greater one. It frees them. */
static void check_neighbours(struct sparse found, const struct vectors *vectors, size_t places)
{
    for (size_t row = 0; row < found.rows; row += 7) {
        size_t count = found.starts[row + 1] - found.starts[row];
        double least =
            count < places ? 0 : product_of(vectors, row, found.indices[found.starts[row + 1] - 1]);
        size_t nearer = 0;
        for (size_t i = found.starts[row]; i < found.starts[row + 1]; i++) {
            double product = product_of(vectors, row, found.indices[i]);
            CHECK(found.indices[i] != row && found.indices[i] < found.columns && product > 0);
            CHECK(fabs(found.weights[i] / (vectors->scale * vectors->scale) - product) < 1e-5);
            nearer += product > least + 1e-5;
        }
        for (size_t other = 0; other < found.columns; other++)
            nearer -= other != row && product_of(vectors, row, other) > least + 1e-5;
        CHECK(nearer == 0);
    }
    sparse_free(&found);
}

/* Rows of a low rank keep all their products, and the directions that they lack are dropped. */
static void check_latent(struct random *random)
{
    struct vectors vectors = random_dense(random, 150, 90, 20);
    float *latent = latent_coordinates(&vectors, NULL);

    for (size_t a = 0; a < vectors.count; a++) {
        size_t b = random_below(random, vectors.count);
        double wanted = dot(vectors.weights + a * vectors.stride,
                            vectors.weights + b * vectors.stride, vectors.terms);
        CHECK(fabs(dot(latent + a * DIRECTIONS, latent + b * DIRECTIONS, DIRECTIONS) - wanted) <
              1e-3 * vectors.scale * vectors.scale);
        CHECK(latent[(a + 1) * DIRECTIONS - 1] == 0);
    }
    free(latent);
    vectors_free(&vectors);
}

static void check_heaviest(void)
{
    struct sparse matrix = {2, 9, (size_t[]){0, 4, 5}, (uint32_t[]){1, 3, 5, 7, 2},
                            (float[]){2, 1, -4, 2, 6}};
    struct sparse kept = sparse_heaviest(&matrix, 2);

    CHECK(kept.starts[1] == 2 && kept.starts[2] == 3);
    CHECK(memcmp(kept.indices, (uint32_t[]){1, 5, 2}, 3 * sizeof *kept.indices) == 0);
    CHECK(kept.weights[0] == 2 && kept.weights[1] == -4 && kept.weights[2] == 6);
    sparse_free(&kept);
}

int main(void)
{
    static const size_t ks[] = {2, 9, 60};
    struct random random = random_start(1, 0);

    for (size_t i = 0; i < COUNT_OF(ks); i++) {
        struct vectors vectors = random_dense(&random, 190 + 65 * i, 5 + 14 * i, SIZE_MAX);
        vectors_list(&vectors);
        free(check_refine(&vectors, ks[i], SIMD_SCALAR));
        label *narrow = check_refine(&vectors, ks[i], SIMD_AVX2);
        label *wide = check_refine(&vectors, ks[i], SIMD_AVX512);
        CHECK(memcmp(narrow, wide, vectors.count * sizeof *wide) == 0);
        check_neighbours(neighbours_of_dense(&vectors, vectors.count, 70, 15), &vectors, 15);
        free(narrow);
        free(wide);
        vectors_free(&vectors);
    }
    for (size_t terms = 30; terms <= 300; terms *= 10) {
        struct vector_sample sample = random_vectors(&random, 400, terms, 5);
        check_neighbours(neighbours_of_sample(&sample.vectors), &sample.vectors, SAMPLE_NEIGHBOURS);
        vector_sample_free(&sample);
    }
    check_latent(&random);
    check_heaviest();
    return 0;
}
