#include "lib/cluster/solution.h"

/* Clusters of one size go by their first record. */
static void number_by_size(struct solution *solution, const struct dataset *dataset,
                           const label *labels)
{
    uint32_t sizes[MAX_CLUSTERS] = {0};
    uint32_t firsts[MAX_CLUSTERS];
    label names[MAX_CLUSTERS] = {0};

    memset(firsts, 0xff, sizeof firsts);
    for (size_t row = 0; row < dataset->rows.count; row++) {
        sizes[labels[row]]++;
        firsts[labels[row]] = MIN(firsts[labels[row]], dataset->records.at[row]);
    }
    for (size_t a = 0; a < solution->k; a++) {
        for (size_t b = 0; b < solution->k; b++)
            if (sizes[b] > sizes[a] || (sizes[b] == sizes[a] && firsts[b] < firsts[a]))
                names[a]++;
        solution->sizes[names[a]] = sizes[a];
    }
    for (size_t row = 0; row < dataset->rows.count; row++)
        solution->labels[row] = names[labels[row]];
}

double *solution_sums(const struct solution *solution, const struct unit_rows *rows)
{
    double *sums = memory_zeroed(rows->terms * solution->k, sizeof *sums);

    for (size_t row = 0; row < rows->count; row++)
        for (size_t i = rows->starts[row]; i < rows->starts[row + 1]; i++)
            sums[unit_rows_term(rows, row, i) * solution->k + solution->labels[row]] +=
                rows->values[i];
    return sums;
}

static struct validity measure(const struct solution *solution, const struct unit_rows *rows)
{
    size_t k = solution->k;
    double *sums = solution_sums(solution, rows);
    double *products = memory_zeroed(k * k, sizeof *products);

    for (const double *term = sums; term < sums + rows->terms * k; term += k)
        for (size_t a = 0; a < k; a++)
            if (term[a] != 0)
                for (size_t b = 0; b < k; b++)
                    products[a * k + b] += term[a] * term[b];
    struct validity validity = validity_of(k, solution->sizes, products);
    free(sums);
    free(products);
    return validity;
}

void solution_init(struct solution *solution, const struct dataset *dataset,
                   const struct space *space, size_t k, const label *labels)
{
    *solution = (struct solution){.k = k};
    ALLOCATE(solution->labels, dataset->rows.count);
    ALLOCATE(solution->sizes, k);
    number_by_size(solution, dataset, labels);
    solution->validity = measure(solution, &space->rows);
    solution->modularity =
        neighbours_modularity(&space->neighbours, solution->labels, k, solution->sizes);
}

static void solution_free(struct solution *solution)
{
    free(solution->labels);
    free(solution->sizes);
}

void solutions_free(solution_array *solutions)
{
    for (size_t i = 0; i < solutions->count; i++)
        solution_free(&solutions->at[i]);
    array_free(solutions);
}
