#include "lib/bicluster/binarize.h"

#include "lib/base/number.h"
#include "lib/base/sort.h"
#include "lib/features/counts.h"

/* So that a value equal to the mean in decimal is high in whatever order the row is summed. */
#define TIE_MARGIN 1e-12

struct row_summary {
    size_t count; /* of the cells present, which the rest describe */
    double mean;
    double magnitude; /* the mean of absolute values */
    double least;
    bool flat;
    double cut; /* the least value that is high */
};

bool threshold_parse(const char *text, void *value)
{
    struct threshold *threshold = value;
    struct text parameter = text_of(text);
    struct text kind = text_split(&parameter, ':');
    struct number number = number_parse(parameter);
    bool numeric = number_is_plain(number) && isfinite(number.real);

    if (!parameter.at && text_is(kind, "mean"))
        *threshold = (struct threshold){THRESHOLD_MEAN, 0};
    else if (!parameter.at && text_is(kind, "median"))
        *threshold = (struct threshold){THRESHOLD_QUANTILE, 0.5};
    else if (numeric && text_is(kind, "quantile") && number.real >= 0 && number.real <= 1)
        *threshold = (struct threshold){THRESHOLD_QUANTILE, number.real};
    else if (numeric && text_is(kind, "zscore"))
        *threshold = (struct threshold){THRESHOLD_ZSCORE, number.real};
    else if (numeric && text_is(kind, "value"))
        *threshold = (struct threshold){THRESHOLD_VALUE, number.real};
    else
        return fail("expected mean, median, quantile:Q (from 0 to 1), zscore:Z or value:V");
    return true;
}

bool matrix_is_binary(const struct table *matrix)
{
    const real_array *cells = &matrix_values(matrix)->reals;

    for (size_t i = 0; i < cells->count; i++)
        if (cells->at[i] != 0 && cells->at[i] != 1 && !isnan(cells->at[i]))
            return false;
    return true;
}

static struct row_summary summarize(const double *cells, size_t width)
{
    struct row_summary row = {.least = INFINITY};
    double most = -INFINITY;

    for (size_t j = 0; j < width; j++) {
        if (isnan(cells[j]))
            continue;
        row.count++;
        row.least = MIN(row.least, cells[j]);
        most = MAX(most, cells[j]);
        row.mean += cells[j];
        row.magnitude += fabs(cells[j]);
    }
    row.flat = row.least >= most;
    row.mean /= (double)MAX(row.count, 1);
    row.magnitude /= (double)MAX(row.count, 1);
    return row;
}

/* No cell lies between two neighbours in rank, so the upper one cuts as an interpolation would. */
static double quantile_cut(const double *cells, size_t width, size_t count, double quantile)
{
    double *sorted = memory_zeroed(count, sizeof *sorted);

    for (size_t j = 0, k = 0; j < width; j++)
        if (!isnan(cells[j]))
            sorted[k++] = cells[j];
    reals_sort(sorted, count);
    double cut = sorted[(size_t)ceil(quantile * (double)(MAX(count, 1) - 1) * (1 - TIE_MARGIN))];
    free(sorted);
    return cut;
}

static double cut_of(const double *cells, size_t width, struct row_summary row,
                     struct threshold threshold)
{
    double squares = 0;

    if (threshold.kind == THRESHOLD_VALUE)
        return threshold.parameter;
    if (threshold.kind == THRESHOLD_QUANTILE)
        return quantile_cut(cells, width, row.count, threshold.parameter);
    for (size_t j = 0; threshold.kind == THRESHOLD_ZSCORE && !row.flat && j < width; j++)
        squares += isnan(cells[j]) ? 0 : (cells[j] - row.mean) * (cells[j] - row.mean);
    return row.mean + threshold.parameter * sqrt(squares / (double)MAX(row.count, 1)) -
           TIE_MARGIN * row.magnitude;
}

static struct row_summary *summarize_rows(const struct column *values, struct threshold threshold)
{
    struct row_summary *rows = memory_zeroed(values->count, sizeof *rows);
    size_t width = values->field->labels->records.count;

#pragma omp parallel for if (values->reals.count > MIB)
    for (size_t i = 0; i < values->count; i++) {
        const double *cells = column_entries(values, i);
        size_t size = column_size(values, i);
        rows[i] = summarize(cells, size);
        rows[i].flat &= size == width || rows[i].magnitude == 0;
        rows[i].cut = cut_of(cells, size, rows[i], threshold);
    }
    return rows;
}

static void add_bits(struct column *bits, const struct column *values, size_t row, double cut)
{
    const double *cells = column_entries(values, row);
    size_t size = column_size(values, row);
    uint32_t *ones = array_reserve(&bits->indices, size);
    size_t count = 0;

    for (size_t k = 0; k < size; k++) {
        bool sparse = values->field->type == TYPE_SPARSE;
        ones[count] = sparse ? column_indices(values, row)[k] : (uint32_t)k;
        count += cells[k] >= cut && !(sparse && cells[k] == 0);
    }
    bits->indices.count += count;
    column_end_list(bits, count);
}

static bool choose_threshold(const struct table *matrix, const struct binarize_options *options,
                             struct threshold *threshold)
{
    bool fixed = options->threshold.kind == THRESHOLD_VALUE;

    *threshold = options->threshold;
    if (matrix_values(matrix)->field->type != TYPE_SPARSE) {
        if (!fixed && matrix_is_binary(matrix))
            *threshold = (struct threshold){THRESHOLD_VALUE, 1};
        return true;
    }
    if (options->scaling.log2 ||
        (fixed ? threshold->parameter <= 0 : threshold->kind != THRESHOLD_MEAN))
        return fail_usage("in sparse input whatever is not zero is 1; of --log2 and --threshold "
                          "only value:V, above 0, applies");
    if (!fixed)
        *threshold = (struct threshold){THRESHOLD_VALUE, -INFINITY};
    return true;
}

/* A row of ones would join every bicluster. */
static double cut_above_least(struct row_summary row)
{
    return fmax(row.cut, nextafter(row.least + TIE_MARGIN * row.magnitude, INFINITY));
}

/* A threshold that is a value was chosen for the values as they stand. */
static bool prepare_values(struct table *matrix, const struct binarize_options *options)
{
    bool counts = options->scaling.counts;

    if (matrix_values(matrix)->field->type == TYPE_SPARSE)
        return !counts ||
               fail_usage("in sparse input whatever is not zero is 1, so --counts does not apply");
    if (!counts && !options->scaling.no_counts && !options->paper &&
        options->threshold.kind != THRESHOLD_VALUE && !matrix_is_binary(matrix) &&
        !matrix_guess_counts(matrix, options->scaling.has_counts, &counts))
        return false;
    if (counts)
        return counts_normalize(matrix);
    if (options->scaling.log2)
        matrix_take_logarithms(matrix, 0);
    return true;
}

bool binarize(struct table *matrix, const struct binarize_options *options)
{
    struct threshold threshold;
    index_array kept = {0};

    if (!prepare_values(matrix, options) || !choose_threshold(matrix, options, &threshold))
        return false;
    struct field *field =
        schema_add_labelled(&matrix->schema, "bits", TYPE_SET, matrix_columns(matrix));
    struct column *bits = batch_reset_column(&matrix->records, MATRIX_BITS, field);
    struct row_summary *rows = summarize_rows(matrix_values(matrix), threshold);
    bool literal = options->paper || threshold.kind == THRESHOLD_VALUE;

    for (size_t i = 0; i < matrix->records.count; i++) {
        add_bits(bits, matrix_values(matrix), i, literal ? rows[i].cut : cut_above_least(rows[i]));
        if (!options->drop_flat || !rows[i].flat)
            array_push(&kept, (uint32_t)i);
    }
    if (options->drop_flat)
        detail("dropped %zu constant rows", matrix->records.count - kept.count);
    batch_keep(&matrix->records, kept.at, kept.count);
    array_free(&kept);
    free(rows);
    return true;
}
