#include "lib/cluster/latent.h"

#include <math.h>

#include "kernels/product.h"
#include "lib/base/array.h"
#include "lib/base/random.h"

enum { ROUNDS = 4 };

/* The share of a column's square that the earlier ones must leave, well above float32's errors. */
#define LEAST_PIVOT 1e-5

struct iteration {
    const struct vectors *vectors;
    const struct sparse *transpose;
    float *by_rows;
    float *by_terms;
    float *spare; /* as large as either */
};

float *latent_create(size_t rows)
{
    return memory_aligned(rows * DIRECTIONS, sizeof(float));
}

/* out = left * right, for a `left` of so many rows and steps, and others that are DIRECTIONS wide.
 */
static void multiply(struct product left, const float *right, float *out)
{
    left.columns = left.right_stride = left.out_stride = DIRECTIONS;
    left.right = right;
    left.out = out;
    product_compute(&left);
}

/*
 * Gram and Schmidt's method, on the columns' products alone: column j of `mix` combines them into
 * the j-th of an orthonormal basis, or is zero if column j adds no direction.
 */
static void find_mix(float gram[DIRECTIONS][DIRECTIONS], float mix[DIRECTIONS][DIRECTIONS])
{
    double basis[DIRECTIONS][DIRECTIONS] = {0};

    for (size_t j = 0; j < DIRECTIONS; j++) {
        double left = gram[j][j];
        basis[j][j] = 1;
        for (size_t earlier = 0; earlier < j; earlier++) {
            double shared = 0;
            for (size_t i = 0; i <= earlier; i++)
                shared += basis[earlier][i] * gram[j][i];
            for (size_t i = 0; i <= earlier; i++)
                basis[j][i] -= shared * basis[earlier][i];
            left -= shared * shared;
        }
        double factor = left > LEAST_PIVOT * gram[j][j] ? 1 / sqrt(left) : 0;
        for (size_t i = 0; i < DIRECTIONS; i++)
            mix[i][j] = (float)(basis[j][i] *= factor);
    }
}

static void orthonormalize(const float *columns, size_t rows, float *out)
{
    _Alignas(CACHE_LINE) float gram[DIRECTIONS][DIRECTIONS];
    _Alignas(CACHE_LINE) float mix[DIRECTIONS][DIRECTIONS];

    multiply((struct product){DIRECTIONS, rows, .left = columns, .row_step = 1,
                              .depth_step = DIRECTIONS},
             columns, *gram);
    find_mix(gram, mix);
    multiply((struct product){rows, DIRECTIONS, .left = columns, .row_step = DIRECTIONS,
                              .depth_step = 1},
             *mix, out);
}

static void project_rows(const struct iteration *self, float *out)
{
    const struct vectors *x = self->vectors;
    struct sparse rows = sparse_view(x, x->count);

    if (x->stride)
        multiply((struct product){x->count, x->terms, .left = x->weights, .row_step = x->stride,
                                  .depth_step = 1},
                 self->by_terms, out);
    else
        sparse_multiply(&rows, self->by_terms, DIRECTIONS, out);
}

static void project_terms(const struct iteration *self, float *out)
{
    const struct vectors *x = self->vectors;

    if (x->stride)
        multiply((struct product){x->terms, x->count, .left = x->weights, .row_step = 1,
                                  .depth_step = x->stride},
                 self->by_rows, out);
    else
        sparse_multiply(self->transpose, self->by_rows, DIRECTIONS, out);
}

/*
 * A basis is made after each product, since float32 could not tell the columns apart after two.
 * The start does not depend on --seed, so all shards of a search have the same vectors.
 */
float *latent_coordinates(const struct vectors *vectors, const struct sparse *transpose)
{
    struct iteration self = {vectors, transpose, latent_create(vectors->count),
                             latent_create(vectors->terms),
                             latent_create(MAX(vectors->count, vectors->terms))};
    struct random random = random_start(0, 0);

    for (size_t i = 0; i < vectors->count * DIRECTIONS; i++)
        self.by_rows[i] = (float)(random_uniform(&random) - 0.5);
    for (size_t round = 0; round <= ROUNDS; round++) {
        project_terms(&self, self.spare);
        orthonormalize(self.spare, vectors->terms, self.by_terms);
        project_rows(&self, round < ROUNDS ? self.spare : self.by_rows);
        if (round < ROUNDS)
            orthonormalize(self.spare, vectors->count, self.by_rows);
    }
    free(self.by_terms);
    free(self.spare);
    return self.by_rows;
}
