#include "kernels/gram.h"

#include <string.h>

#include "lib/base/memory.h"

int32_t *gram_create(const struct vectors *vectors)
{
    size_t count = vectors->count;
    int32_t *gram = memory_zeroed(count * count, sizeof *gram);

#pragma omp parallel
    {
        int32_t *dense = memory_zeroed(vectors->terms, sizeof *dense);
#pragma omp for schedule(dynamic, 16)
        for (size_t a = 0; a < count; a++) {
            for (size_t i = vectors->starts[a]; i < vectors->starts[a + 1]; i++)
                dense[vectors->indices[i]] = (int32_t)vectors->weights[i];
            for (size_t b = 0; b <= a; b++) {
                int32_t dot = 0;
                for (size_t i = vectors->starts[b]; i < vectors->starts[b + 1]; i++)
                    dot += dense[vectors->indices[i]] * (int32_t)vectors->weights[i];
                gram[a * count + b] = gram[b * count + a] = dot;
            }
            for (size_t i = vectors->starts[a]; i < vectors->starts[a + 1]; i++)
                dense[vectors->indices[i]] = 0;
        }
        free(dense);
    }
    return gram;
}

/* Neighbouring entries go to different totals, so that one addition need not wait for the last. */
static void dot_clusters(const int32_t *row, size_t count, size_t k, const label *labels,
                         int64_t *dots)
{
    enum { WAYS = 4 };
    int64_t totals[WAYS * MAX_CLUSTERS];
    size_t j = 0;

    memset(totals, 0, WAYS * k * sizeof *totals);
    for (; j + WAYS <= count; j += WAYS)
        for (size_t way = 0; way < WAYS; way++)
            totals[way * k + labels[j + way]] += row[j + way];
    for (; j < count; j++)
        totals[labels[j]] += row[j];
    for (size_t c = 0; c < k; c++)
        dots[c] = totals[c] + totals[k + c] + totals[2 * k + c] + totals[3 * k + c];
}

void gram_update(const int32_t *gram, size_t count, size_t k, label *from, const label *to,
                 int64_t *products)
{
    int64_t dots[MAX_CLUSTERS];

    for (size_t i = 0; i < count; i++) {
        size_t a = from[i];
        size_t b = to[i];
        if (a == b)
            continue;
        int64_t square = gram[i * count + i];
        dot_clusters(gram + i * count, count, k, from, dots);
        dots[a] -= square;
        for (size_t c = 0; c < k; c++) {
            products[a * k + c] -= dots[c];
            products[c * k + a] -= dots[c];
            products[b * k + c] += dots[c];
            products[c * k + b] += dots[c];
        }
        products[a * k + a] -= square;
        products[b * k + b] += square;
        from[i] = to[i];
    }
}
