#include "lib/text/weighting.h"

#include "lib/base/sort.h"

static double count_at(const struct column *stems, size_t place)
{
    return stems->reals.count ? stems->reals.at[place] : 1;
}

bool has_terms(const struct vocabulary *vocabulary, const struct column *stems, size_t row)
{
    for (size_t i = stems->starts.at[row]; i < stems->starts.at[row + 1]; i++)
        if (vocabulary->term_of.at[stems->indices.at[i]] != NO_TERM && count_at(stems, i) > 0)
            return true;
    return false;
}

/* Lists a document's distinct terms in order, and gives how many. `counts` must start as zeros. */
static size_t count_terms(const struct vocabulary *vocabulary, const struct column *stems,
                          size_t row, double *counts, uint32_t *terms)
{
    size_t size = 0;

    for (size_t i = stems->starts.at[row]; i < stems->starts.at[row + 1]; i++) {
        uint32_t term = vocabulary->term_of.at[stems->indices.at[i]];
        double count = count_at(stems, i);
        if (term == NO_TERM || count == 0)
            continue;
        terms[size] = term;
        size += counts[term] == 0;
        counts[term] += count;
    }
    indices_sort(terms, size);
    return size;
}

/* BM25's tf (k1 + 1) / (tf + k1 (1 - b + b length / mean length)), less the constant factor. */
static void saturate(const struct recipe *recipe, double *entries, size_t size)
{
    double length = 0;

    for (size_t i = 0; i < size; i++)
        length += entries[i];
    double damping = recipe->k1 * (1 - recipe->b + recipe->b * length / recipe->mean_length);
    for (size_t i = 0; i < size; i++)
        entries[i] /= entries[i] + damping;
}

static void scale_to_unit(const double *idf, const uint32_t *terms, double *entries, size_t size)
{
    double squares = 0;

    for (size_t i = 0; i < size; i++) {
        entries[i] *= idf[terms[i]];
        squares += entries[i] * entries[i];
    }
    double norm = sqrt(squares);
    for (size_t i = 0; i < size; i++)
        entries[i] /= norm;
}

void weigh_documents(const struct recipe *recipe, const struct vocabulary *vocabulary,
                     const struct column *stems, struct column *vectors)
{
    double *counts = memory_zeroed(vocabulary->terms->records.count, sizeof *counts);

    for (size_t row = 0; row < stems->count; row++) {
        uint32_t *terms = array_reserve(&vectors->indices, column_size(stems, row));
        size_t size = count_terms(vocabulary, stems, row, counts, terms);
        double *entries = array_extend(&vectors->reals, size);
        for (size_t i = 0; i < size; i++) {
            entries[i] = counts[terms[i]];
            counts[terms[i]] = 0;
        }
        if (recipe->weight == WEIGHT_BM25)
            saturate(recipe, entries, size);
        if (recipe->weight != WEIGHT_COUNT)
            scale_to_unit(vocabulary->idf, terms, entries, size);
        vectors->indices.count += size;
        column_end_list(vectors, size);
    }
    free(counts);
}
