#include "lib/cluster/dataset.h"

#include "lib/base/hash_set.h"
#include "lib/base/random.h"
#include "lib/base/sort.h"
#include "lib/features/counts.h"

/* So many that rounding to a scale of 2^30 / n keeps three digits of a short vector. */
#define MAX_DOCUMENTS ((size_t)4 << 20)

/* How far behind standardized rows the viewpoint lies, in their root mean square lengths. */
#define VIEWPOINT 3.0

/* Rows whose mean direction is longer than this are all but parallel. */
#define PARALLEL 0.95

static bool has_numbers(const struct schema *schema)
{
    for (size_t c = 0; c < schema->count; c++)
        if (type_is_number(schema->at[c]->type) || type_is_vector(schema->at[c]->type) ||
            schema->at[c]->first_non_number)
            return true;
    return false;
}

static bool is_outcome(const char *name)
{
    static const char *const names[] = {"label", "class", "target", "cluster", "similarity"};

    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (text_is_any_case(text_of(name), names[i]))
            return true;
    return false;
}

/* Text passes through to the output, so leaving it out needs no warning. */
static void warn_of_column(const struct field *field)
{
    bool replaced = strcmp(field->name, "cluster") == 0 || strcmp(field->name, "similarity") == 0;

    if (replaced && field->role != ROLE_ANNOTATION)
        warn(
            "left column '%s' out of the clustering, and the output replaces it; rename it to keep it",
            field->name);
    else if (field->role == ROLE_DATA && type_is_number(field->type) && is_outcome(field->name))
        warn("left column '%s' out of the clustering, for its name; rename it to have it in",
             field->name);
}

/* Dates have no zero, so they give a row no direction until they are standardized. */
static bool take_dates(struct schema *schema, const struct field *field, bool standardize)
{
    if (schema_find_type(schema, TYPE_SPARSE, "") != NO_COLUMN ||
        schema_find_type(schema, TYPE_DENSE, "") != NO_COLUMN)
        return false;
    if (standardize)
        schema_put(schema, field->name, TYPE_FLOAT, ROLE_DATA);
    else
        warn("left column '%s' out of the clustering; dates and times need --standardize",
             field->name);
    return standardize;
}

/* An outcome is no feature, and does not name the rows either. */
static struct table *read_matrix(struct table *records, const struct dataset_options *options)
{
    struct matrix_options reading = {.measurements = true};
    struct reader *reader = reader_of_table(records);
    bool named = false;

    array_append(&reading.ignored, options->ignored.at, options->ignored.count);
    for (size_t c = 0; c < records->schema.count; c++) {
        const struct field *field = records->schema.at[c];
        bool text = type_is_text(field->type) && !field->first_non_number;
        bool outcome = (text || type_is_number(field->type)) && is_outcome(field->name);
        bool words =
            field->role == ROLE_DATA &&
            (field->unit || (text && !column_has_codes(batch_column(&records->records, c))));
        named |= field->role == ROLE_IDENTIFIER;
        if (text_is_among(text_of(field->name), &options->ignored))
            continue;
        warn_of_column(field);
        if (words && field->unit && !outcome && schema_find(&records->schema, field->name) == c &&
            take_dates(&reader->head.schema, field, options->standardize))
            continue;
        if (outcome || (words && (c || named)))
            array_push(&reading.ignored, field->name);
    }
    struct table *matrix = matrix_read(reader, &reading);
    array_free(&reading.ignored);
    reader_close(reader);
    return matrix;
}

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

static void standardize_column(struct column *values, const index_array *rows, size_t j)
{
    int exponent = column_exponent(values, rows, j);
    double mean = 0;
    double squares = 0;

    for (size_t i = 0; i < rows->count; i++) {
        double step = ldexp(column_entries(values, rows->at[i])[j], -exponent) - mean;
        mean += step / (double)(i + 1);
        squares += step * step * (double)i / (double)(i + 1);
    }
    double deviation = sqrt(squares / (double)rows->count);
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
    dataset->terms = keys.count;
    array_free(&keys);
}

static void copy_rows(struct dataset *dataset, const struct source_rows *rows,
                      const double *lengths, const uint32_t *terms)
{
    size_t most = rows->values->reals.count + dataset->count;
    size_t end = 0;

    ALLOCATE(dataset->indices, most);
    ALLOCATE(dataset->values, most);
    array_push(&dataset->starts, 0);
    for (size_t place = 0; place < dataset->count; place++) {
        size_t row = dataset->records.at[place];
        for (size_t i = 0; i < row_size(rows, row); i++) {
            dataset->indices[end] = terms[row_entry(rows, row, i)];
            dataset->values[end] = row_value(rows, row, i) / lengths[row];
            end += row_value(rows, row, i) != 0;
        }
        array_push(&dataset->starts, end);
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
    dataset->count = dataset->records.count = keys.count;
    dataset->distinct = seen.count;
    for (size_t place = 0; place < keys.count; place++)
        dataset->records.at[place] = (uint32_t)keys.at[place];
    number_terms(dataset, terms, rows->width + 1);
    copy_rows(dataset, rows, lengths, terms);
    hash_set_free(&seen);
    array_free(&keys);
    free(terms);
    free(lengths);
    free(hashes);
}

static bool is_parallel(const struct dataset *dataset)
{
    double *sum = memory_zeroed(dataset->terms, sizeof *sum);
    double square = 0;

    for (size_t i = 0; i < dataset->starts.at[dataset->count]; i++)
        sum[dataset->indices[i]] += dataset->values[i];
    for (size_t term = 0; term < dataset->terms; term++)
        square += sum[term] * sum[term];
    free(sum);
    return sqrt(square) > PARALLEL * (double)dataset->count;
}

/* Seen from far enough, the angles between standardized rows follow their distances. */
static void take_rows(struct dataset *dataset, struct column *values, bool standardize)
{
    size_t width = dataset->term_names->records.count;
    const struct column *names = batch_column(&dataset->matrix->records, MATRIX_NAME);
    size_t summaries = 0;

    for (uint32_t row = 0; row < values->count; row++)
        if (!dataset->sparse && is_summary_row(column_text(names, row)))
            summaries++;
        else if (!has_gap(values, row))
            array_push(&dataset->records, row);
    size_t gaps = values->count - summaries - dataset->records.count;
    for (size_t j = 0; standardize && j < width; j++)
        standardize_column(values, &dataset->records, j);
    build(dataset,
          &(struct source_rows){values, width, standardize ? VIEWPOINT * sqrt((double)width) : 0});

    size_t empty = values->count - summaries - gaps - dataset->count;
    if (summaries)
        warn("%zu row%s of reads that belong to no gene got no cluster", summaries,
             PLURAL(summaries));
    if (gaps)
        warn("%zu record%s with missing numbers got no cluster", gaps, PLURAL(gaps));
    if (empty)
        warn(dataset->sparse ? "%zu empty document%s got no cluster"
                             : "%zu row%s of zeros got no cluster",
             empty, PLURAL(empty));
    if (!dataset->sparse && !standardize && is_parallel(dataset))
        warn(
            "the rows all point much the same way, and only their directions are compared; for measurements, use --standardize");
}

bool dataset_init(struct dataset *dataset, struct table *records,
                  const struct dataset_options *options)
{
    if (records->records.count > MAX_DOCUMENTS)
        return fail("there are more than the limit of %zu documents", MAX_DOCUMENTS);
    if (!has_numbers(&records->schema))
        return fail(
            "the input has no vectors and no columns of numbers; make them from text with vectorize");
    struct table *matrix = read_matrix(records, options);
    if (!matrix)
        return false;
    struct column *values = matrix_values(matrix);
    dataset->matrix = matrix;
    dataset->term_names = matrix_columns(matrix);
    dataset->sparse = values->field->type == TYPE_SPARSE;
    if (options->standardize && dataset->sparse)
        return fail_usage(
            "--standardize is for tables of numbers and dense vectors, not sparse ones");
    take_rows(dataset, values, options->standardize);
    array_free(&values->indices);
    array_free(&values->reals);
    vectors_init(&dataset->vectors, dataset->count, dataset->terms, dataset->starts.at,
                 dataset->indices, dataset->values);
    return true;
}

void dataset_free(struct dataset *dataset)
{
    vectors_free(&dataset->vectors);
    array_free(&dataset->starts);
    free(dataset->indices);
    free(dataset->values);
    array_free(&dataset->records);
    array_free(&dataset->entries);
    table_release(dataset->matrix);
}
