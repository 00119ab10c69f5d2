#include "lib/cluster/dataset.h"

#include "lib/base/hash_set.h"
#include "lib/base/random.h"
#include "lib/base/sort.h"
#include "lib/cluster/columns.h"
#include "lib/features/counts.h"
#include "lib/kinds/clusters/clusters.h"

/* So many that rounding to a scale of 2^30 / n keeps three digits of a short vector. */
#define MAX_DOCUMENTS ((size_t)4 << 20)

/* Rows whose mean direction is longer than this are all but parallel. */
#define PARALLEL 0.95

static bool has_gap(const struct column *values, size_t row)
{
    for (size_t i = 0; i < column_size(values, row); i++)
        if (isnan(column_entries(values, row)[i]))
            return true;
    return column_is_missing(values, row);
}

/* The power of two of the largest entry. Dividing by it is exact, and keeps squares in range. */
static int column_exponent(const struct column *values, const index_array *rows, size_t j)
{
    double largest = 0;

    for (size_t i = 0; i < rows->count; i++)
        largest = MAX(largest, fabs(column_entries(values, rows->at[i])[j]));
    return largest > 0 ? ilogb(largest) : 0;
}

static void standardize_column(struct dataset *dataset, struct column *values, size_t j)
{
    const index_array *rows = &dataset->records;
    int exponent = column_exponent(values, rows, j);
    double mean = 0;
    double squares = 0;

    for (size_t i = 0; i < rows->count; i++) {
        double step = ldexp(column_entries(values, rows->at[i])[j], -exponent) - mean;
        mean += step / (double)(i + 1);
        squares += step * step * (double)i / (double)(i + 1);
    }
    double deviation = sqrt(squares / (double)rows->count);
    array_push(&dataset->means, ldexp(mean, exponent));
    array_push(&dataset->deviations, ldexp(deviation, exponent));
    for (size_t i = 0; i < rows->count; i++) {
        double *cell = &values->reals.at[values->starts.at[rows->at[i]] + j];
        *cell = deviation > 0 ? (ldexp(*cell, -exponent) - mean) / deviation : 0;
    }
}

/* The matrix's rows, each with one more entry of `lift` unless that is 0. */
struct source_rows {
    const struct column *values;
    size_t width;
    double lift;
};

static size_t row_size(const struct source_rows *rows, size_t row)
{
    return column_size(rows->values, row) + (rows->lift > 0);
}

static double row_value(const struct source_rows *rows, size_t row, size_t i)
{
    return i < column_size(rows->values, row) ? column_entries(rows->values, row)[i] : rows->lift;
}

static size_t row_entry(const struct source_rows *rows, size_t row, size_t i)
{
    return rows->values->field->type == TYPE_SPARSE ? column_indices(rows->values, row)[i] : i;
}

/* Dividing by the largest entry first keeps squares from overflowing or vanishing. */
static double row_length(const struct source_rows *rows, size_t row)
{
    double largest = 0;
    double square = 0;

    for (size_t i = 0; i < row_size(rows, row); i++)
        largest = MAX(largest, fabs(row_value(rows, row, i)));
    for (size_t i = 0; largest > 0 && i < row_size(rows, row); i++)
        square += (row_value(rows, row, i) / largest) * (row_value(rows, row, i) / largest);
    return largest * sqrt(square);
}

/* Of the direction, to six decimals. It also counts the row's entries into `frequencies`. */
static uint64_t row_hash(const struct source_rows *rows, size_t row, double length,
                         uint32_t *frequencies)
{
    uint64_t hash = 0;

    for (size_t i = 0; i < row_size(rows, row); i++) {
        if (row_value(rows, row, i) == 0)
            continue;
        frequencies[row_entry(rows, row, i)]++;
        hash += word_mix((row_entry(rows, row, i) << 32) +
                         (uint32_t)lround(row_value(rows, row, i) / length * 1e6 + 2e6));
    }
    return hash;
}

/* Turns each entry's frequency into its term. */
static void number_terms(struct dataset *dataset, uint32_t *frequencies, size_t width)
{
    word_array keys = {0};

    for (size_t entry = 0; entry < width; entry++)
        if (frequencies[entry])
            array_push(&keys, (uint64_t)~frequencies[entry] << 32 | entry);
    words_sort(keys.at, keys.count);
    for (size_t term = 0; term < keys.count; term++) {
        array_push(&dataset->entries, (uint32_t)keys.at[term]);
        frequencies[(uint32_t)keys.at[term]] = (uint32_t)term;
    }
    dataset->rows.terms = keys.count;
    array_free(&keys);
}

static void copy_sparse(struct dataset *dataset, const struct source_rows *from,
                        const double *lengths, uint32_t *frequencies)
{
    struct unit_rows *rows = &dataset->rows;

    number_terms(dataset, frequencies, from->width);
    rows->count = dataset->records.count;
    ALLOCATE(rows->starts, rows->count + 1);
    ALLOCATE(rows->indices, from->values->reals.count + 1);
    ALLOCATE(rows->values, from->values->reals.count + 1);
    for (size_t place = 0, end = 0; place < rows->count; rows->starts[++place] = end) {
        size_t row = dataset->records.at[place];
        for (size_t i = 0; i < row_size(from, row); i++) {
            rows->indices[end] = frequencies[row_entry(from, row, i)];
            rows->values[end] = row_value(from, row, i) / lengths[row];
            end += row_value(from, row, i) != 0;
        }
    }
}

static void copy_dense(struct dataset *dataset, const struct source_rows *from,
                       const double *lengths)
{
    size_t terms = from->width + (from->lift > 0);

    dataset->rows = unit_rows_create_dense(dataset->records.count, terms);
    for (uint32_t term = 0; term < terms; term++)
        array_push(&dataset->entries, term);
    for (size_t place = 0; place < dataset->records.count; place++) {
        size_t row = dataset->records.at[place];
        for (size_t i = 0; i < terms; i++)
            dataset->rows.values[place * terms + i] = row_value(from, row, i) / lengths[row];
    }
}

/* Sorts keys of a hash's low half and a row. Those that tie are sorted again by the high half. */
static void sort_by_hash(word_array *keys, const uint64_t *hashes)
{
    words_sort(keys->at, keys->count);
    for (size_t first = 0, end = 0; first < keys->count; first = end) {
        uint64_t low = keys->at[first] >> 32;
        for (; end < keys->count && keys->at[end] >> 32 == low; end++) {
            uint32_t row = (uint32_t)keys->at[end];
            keys->at[end] = hashes[row] >> 32 << 32 | row;
        }
        words_sort(keys->at + first, end - first);
    }
}

/* Of the records that are listed, keeps those that have a direction. */
static void build(struct dataset *dataset, const struct source_rows *rows)
{
    uint32_t *terms = memory_zeroed(rows->width + 1, sizeof *terms);
    double *lengths = memory_zeroed(rows->values->count, sizeof *lengths);
    uint64_t *hashes = memory_zeroed(rows->values->count, sizeof *hashes);
    struct hash_set seen = {0};
    word_array keys = {0};

    for (size_t i = 0; i < dataset->records.count; i++) {
        size_t row = dataset->records.at[i];
        lengths[row] = row_length(rows, row);
        if (lengths[row] == 0 || isinf(lengths[row]))
            continue;
        hashes[row] = row_hash(rows, row, lengths[row], terms);
        hash_set_add(&seen, hashes[row]);
        array_push(&keys, hashes[row] << 32 | row);
    }
    sort_by_hash(&keys, hashes);
    dataset->records.count = keys.count;
    dataset->distinct = seen.count;
    for (size_t place = 0; place < keys.count; place++)
        dataset->records.at[place] = (uint32_t)keys.at[place];
    if (rows->values->field->type == TYPE_SPARSE)
        copy_sparse(dataset, rows, lengths, terms);
    else
        copy_dense(dataset, rows, lengths);
    hash_set_free(&seen);
    array_free(&keys);
    free(terms);
    free(lengths);
    free(hashes);
}

static bool is_parallel(const struct unit_rows *rows)
{
    double *sum = memory_zeroed(rows->terms, sizeof *sum);
    double square = 0;

    for (size_t row = 0; row < rows->count; row++)
        for (size_t term = 0; term < rows->terms; term++)
            sum[term] += rows->values[row * rows->terms + term];
    for (size_t term = 0; term < rows->terms; term++)
        square += sum[term] * sum[term];
    free(sum);
    return sqrt(square) > PARALLEL * (double)rows->count;
}

static void take_rows(struct dataset *dataset, struct column *values)
{
    size_t width = dataset->term_names->records.count;
    const struct column *names = batch_column(&dataset->matrix->records, MATRIX_NAME);
    size_t summaries = 0;

    for (uint32_t row = 0; row < values->count; row++)
        if (!dataset->documents && is_summary_row(column_text(names, row)))
            summaries++;
        else if (!has_gap(values, row))
            array_push(&dataset->records, row);
    size_t gaps = values->count - summaries - dataset->records.count;
    for (size_t j = 0; dataset->standardized && j < width; j++)
        standardize_column(dataset, values, j);
    build(dataset, &(struct source_rows){values, width,
                                         dataset->standardized ? standardized_constant(width) : 0});

    size_t empty = values->count - summaries - gaps - dataset->rows.count;
    if (summaries)
        warn("%zu row%s of reads that belong to no gene got no cluster", summaries,
             PLURAL(summaries));
    if (gaps)
        warn("%zu record%s with missing numbers got no cluster", gaps, PLURAL(gaps));
    if (empty)
        warn(dataset->rows.indices ? "%zu empty document%s got no cluster"
                                   : "%zu row%s of zeros got no cluster",
             empty, PLURAL(empty));
}

bool dataset_init(struct dataset *dataset, struct table *records,
                  const struct dataset_options *options)
{
    if (records->records.count > MAX_DOCUMENTS)
        return fail("there are more than the limit of %zu documents", MAX_DOCUMENTS);
    struct table *matrix = columns_read(dataset, records, options);
    if (!matrix)
        return false;
    struct column *values = matrix_values(matrix);
    dataset->matrix = matrix;
    dataset->term_names = matrix_columns(matrix);
    take_rows(dataset, values);
    if (options->standardize == STANDARDIZE_MEASUREMENTS && !dataset->standardized &&
        !dataset->documents && !dataset->embeddings && is_parallel(&dataset->rows))
        warn(
            "the rows of a table of over %d columns are compared by direction, and these all point "
            "much the same way; for measurements, use --standardize",
            MOST_MEASUREMENTS);
    array_free(&values->indices);
    array_free(&values->reals);
    return true;
}

void dataset_free(struct dataset *dataset)
{
    unit_rows_free(&dataset->rows);
    array_free(&dataset->means);
    array_free(&dataset->deviations);
    array_free(&dataset->records);
    array_free(&dataset->entries);
    table_release(dataset->matrix);
}
