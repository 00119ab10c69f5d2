#include "lib/cluster/unit_rows.h"

#include <math.h>
#include <string.h>

#include "lib/base/memory.h"
#include "lib/base/random.h"

struct unit_rows unit_rows_create_dense(size_t count, size_t terms)
{
    struct unit_rows rows = {.count = count, .terms = terms};

    ALLOCATE(rows.starts, count + 1);
    ALLOCATE(rows.values, count * terms);
    for (size_t row = 0; row <= count; row++)
        rows.starts[row] = row * terms;
    return rows;
}

void unit_rows_normalize(struct unit_rows *rows)
{
    for (size_t row = 0; row < rows->count; row++) {
        double square = 0;
        for (size_t i = rows->starts[row]; i < rows->starts[row + 1]; i++)
            square += rows->values[i] * rows->values[i];
        double factor = square > 0 ? 1 / sqrt(square) : 0;
        for (size_t i = rows->starts[row]; i < rows->starts[row + 1]; i++)
            rows->values[i] *= factor;
    }
}

void unit_rows_centre(struct unit_rows *rows)
{
    double *sum = memory_zeroed(rows->terms, sizeof *sum);
    double share = 1 / (double)rows->count;

    unit_rows_normalize(rows);
    for (size_t row = 0; row < rows->count; row++)
        for (size_t j = 0; j < rows->terms; j++)
            sum[j] += rows->values[row * rows->terms + j];
    for (size_t row = 0; row < rows->count; row++)
        for (size_t j = 0; j < rows->terms; j++)
            rows->values[row * rows->terms + j] -= sum[j] * share;
    unit_rows_normalize(rows);
    free(sum);
}

/* Dense rows have each term once, so there each column is shuffled on its own. */
struct unit_rows unit_rows_shuffle(const struct unit_rows *rows)
{
    struct unit_rows copy = {.count = rows->count, .terms = rows->terms};
    struct random random = random_start(0, 0);
    size_t entries = rows->starts[rows->count];
    size_t step = rows->indices ? 1 : rows->terms;
    uint32_t *order = memory_resize(NULL, entries / step, sizeof *order);

    memcpy(ALLOCATE(copy.starts, rows->count + 1), rows->starts,
           (rows->count + 1) * sizeof *rows->starts);
    ALLOCATE(copy.values, entries);
    for (size_t first = 0; first < step; first++) {
        random_order(&random, order, entries / step);
        for (size_t i = 0; i < entries / step; i++)
            copy.values[first + i * step] = rows->values[first + order[i] * step];
    }
    if (rows->indices) {
        ALLOCATE(copy.indices, entries);
        for (size_t i = 0; i < entries; i++)
            copy.indices[i] = rows->indices[order[i]];
    }
    free(order);
    unit_rows_normalize(&copy);
    return copy;
}

void unit_rows_round(const struct unit_rows *rows, struct vectors *vectors)
{
    if (rows->indices)
        vectors_init(vectors, rows->count, rows->terms, rows->starts, rows->indices, rows->values);
    else
        vectors_init_dense(vectors, rows->count, rows->terms, rows->values);
}

void unit_rows_free(struct unit_rows *rows)
{
    free(rows->starts);
    free(rows->indices);
    free(rows->values);
}
