#include "lib/gmdh/span.h"

#include "lib/base/simd.h"
#include "lib/base/team.h"
#include "lib/gmdh/pooled.h"

/* So many terms go through all directions together, while they are in the cache. */
enum { TERMS_AT_ONCE = 256 };

static size_t term_at(const struct span_vectors *vectors, size_t place)
{
    return vectors->terms ? vectors->terms[place] : place;
}

static void vectors_start(struct span_vectors *vectors, const struct equations *equations)
{
    vectors->squares = memory_resize(vectors->squares, vectors->count, sizeof(double));
    vectors->residuals = memory_resize(vectors->residuals, vectors->count, sizeof(double));
    for (size_t j = 0; j < vectors->count; j++) {
        vectors->squares[j] = pooled_square(equations, term_at(vectors, j));
        vectors->residuals[j] = pooled_product(equations, equations->count, term_at(vectors, j));
    }
}

static void vectors_reserve(struct span_vectors *vectors, size_t directions)
{
    while (vectors->products.count < directions)
        array_push(&vectors->products, memory_resize(NULL, vectors->count, sizeof(double)));
}

static void vectors_free(struct span_vectors *vectors)
{
    for (size_t i = 0; i < vectors->products.count; i++)
        free(vectors->products.at[i]);
    array_free(&vectors->products);
    free(vectors->squares);
    free(vectors->residuals);
}

/* The vectors must have been through the earlier ones. */
static void add_direction(struct span *span, const struct span_vectors *vectors, size_t place)
{
    double scale = vectors->squares[place] > 0 ? 1 / sqrt(vectors->squares[place]) : 0;
    double along = vectors->residuals[place] * scale;

    for (size_t i = 0; i < span->directions.count; i++)
        array_push(&span->weights, -vectors->products.at[i][place]);
    array_push(&span->directions,
               (struct span_direction){(uint32_t)term_at(vectors, place), scale, along});
    span->error -= along * along;
}

/* Takes the vectors through the directions from `from` on. */
struct projecting {
    const struct span *span;
    const struct span_vectors *vectors;
    size_t from;
};

static void project_some(void *context, size_t index)
{
    const struct projecting *job = context;
    const struct span *span = job->span;
    const struct span_vectors vectors = *job->vectors;
    size_t first = index * TERMS_AT_ONCE;
    size_t end = MIN(first + TERMS_AT_ONCE, vectors.count);
    const double **earlier = memory_resize(NULL, span->directions.count, sizeof *earlier);

    for (size_t i = 0; i < span->directions.count; i++)
        earlier[i] = vectors.products.at[i] + first;
    for (size_t i = job->from; i < span->directions.count; i++) {
        struct span_direction direction = span->directions.at[i];
        double *restrict products = vectors.products.at[i];
        for (size_t j = first; j < end; j++)
            products[j] = pooled_product(span->equations, direction.term, term_at(&vectors, j));
        if (i)
            SIMD_PICK(vectors_add)
        (products + first, earlier, span->weights.at + i * (i - 1) / 2, i, end - first);
        for (size_t j = first; j < end; j++) {
            products[j] *= direction.scale;
            vectors.squares[j] -= products[j] * products[j];
            vectors.residuals[j] -= direction.along * products[j];
        }
    }
    free(earlier);
}

static void project(const struct span *span, struct span_vectors *vectors, size_t from)
{
    vectors_reserve(vectors, span->directions.count);
    team_for(divide_up(vectors->count, TERMS_AT_ONCE), project_some,
             &(struct projecting){span, vectors, from});
    for (size_t i = from; !vectors->terms && i < span->directions.count; i++)
        vectors->squares[span->directions.at[i].term] = 0;
}

/* The model's own terms settle the directions, so that the others need not wait for each. */
void span_start(struct span *span, const index_array *terms, double total)
{
    struct span_vectors own = {terms->at, .count = terms->count};

    span->directions.count = span->weights.count = 0;
    span->error = total;
    vectors_start(&own, span->equations);
    for (size_t i = 0; i < terms->count; i++) {
        add_direction(span, &own, i);
        project(span, &own, i);
    }
    vectors_free(&own);
    span->all.count = span->equations->count;
    vectors_start(&span->all, span->equations);
    project(span, &span->all, 0);
}

void span_add(struct span *span, uint32_t term)
{
    add_direction(span, &span->all, term);
    project(span, &span->all, span->directions.count - 1);
}

void span_free(struct span *span)
{
    vectors_free(&span->all);
    array_free(&span->directions);
    array_free(&span->weights);
}
