#include "lib/features/counts.h"

#include "lib/base/name_list.h"
#include "lib/base/sort.h"

enum {
    FEWEST_GENES = 100,
    FEWEST_REFERENCE_GENES = 20,
    GENES_PER_REFERENCE = 20, /* at most */
    LEAST_SKEW = 2,           /* the mean count, over the median of the rows' means */
    DEPTH_ROWS = 300,         /* suffice to tell whether depths differ */
};

/* Of the variance within rows. Scaled microarrays stay under half of this. */
#define DEPTH_SHARE (1.0 / 3)

bool is_summary_row(struct text name)
{
    static const char *const summaries[] = {"__no_feature",
                                            "__ambiguous",
                                            "__too_low_aQual",
                                            "__not_aligned",
                                            "__alignment_not_unique",
                                            "N_unmapped",
                                            "N_multimapping",
                                            "N_noFeature",
                                            "N_ambiguous"};

    for (size_t i = 0; i < COUNT_OF(summaries); i++)
        if (text_is(name, summaries[i]))
            return true;
    return false;
}

bool counts_drop_summary_rows(struct table *matrix)
{
    const struct column *names = batch_column(&matrix->records, MATRIX_NAME);
    struct name_list summaries = {0};
    index_array kept = {0};

    for (uint32_t row = 0; row < names->count; row++) {
        byte_array *out = NULL;
        if (is_summary_row(column_text(names, row)))
            out = name_list_next(&summaries);
        else
            array_push(&kept, row);
        if (out)
            bytes_put_text(out, column_text(names, row));
    }
    if (summaries.count)
        batch_keep(&matrix->records, kept.at, kept.count);
    name_list_warn(&summaries, "left out", "row", "of reads that belong to no gene");
    array_free(&kept);
    return summaries.count;
}

static double mean_of(const double *cells, size_t count)
{
    double sum = 0;
    size_t present = 0;

    for (size_t i = 0; i < count; i++) {
        sum += isnan(cells[i]) ? 0 : cells[i];
        present += isnan(cells[i]) == 0;
    }
    return sum / (double)MAX(present, 1);
}

static double median_of(double *values, size_t count)
{
    reals_sort(values, count);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

static bool has_zero(const real_array *cells)
{
    for (size_t i = 0; i < cells->count; i++)
        if (cells->at[i] == 0)
            return true;
    return false;
}

/* Zeros and ones alone are bits. */
static bool could_be_counts(const real_array *cells)
{
    bool several = false;

    for (size_t i = 0; i < cells->count; i++) {
        if (cells->at[i] < 0 || cells->at[i] > floor(cells->at[i]))
            return false;
        several |= cells->at[i] > 1;
    }
    return several;
}

bool counts_are_likely(const struct table *matrix)
{
    const struct column *values = matrix_values(matrix);

    if (values->count < FEWEST_GENES || !could_be_counts(&values->reals))
        return false;
    if (matrix_is_sparse(matrix) || !has_zero(&values->reals))
        return matrix_is_sparse(matrix);
    double *means = memory_zeroed(values->count, sizeof *means);
    for (size_t i = 0; i < values->count; i++)
        means[i] = mean_of(column_entries(values, i), column_size(values, i));
    bool skewed = mean_of(values->reals.at, values->reals.count) >=
                  LEAST_SKEW * median_of(means, values->count);
    free(means);
    return skewed;
}

/* For every `step`th row, the logarithms less their mean. */
static real_array centre_logarithms(const struct column *values, size_t width, size_t step)
{
    real_array logarithms = {0};

    for (size_t i = 0; i < values->count; i += step) {
        double *row = array_extend(&logarithms, width);
        for (size_t j = 0; j < width; j++)
            row[j] = log1p(column_entries(values, i)[j]);
        double mean = mean_of(row, width);
        for (size_t j = 0; j < width; j++)
            row[j] -= mean;
    }
    return logarithms;
}

/* A column's shift is the median of those, which a module in under half of the rows moves little.
 */
bool counts_differ_in_depth(const struct table *matrix)
{
    const struct column *values = matrix_values(matrix);
    size_t width = matrix_width(matrix);
    double all = 0, of_shifts = 0;
    real_array column = {0};

    if (matrix_is_sparse(matrix) || values->count < FEWEST_REFERENCE_GENES)
        return false;
    real_array logarithms = centre_logarithms(values, width, divide_up(values->count, DEPTH_ROWS));
    for (size_t j = 0; j < width; j++) {
        column.count = 0;
        for (size_t at = j; at < logarithms.count; at += width)
            if (!isnan(logarithms.at[at]))
                array_push(&column, logarithms.at[at]);
        double shift = column.count ? median_of(column.at, column.count) : 0;
        of_shifts += (double)column.count * shift * shift;
        for (size_t i = 0; i < column.count; i++)
            all += column.at[i] * column.at[i];
    }
    array_free(&column);
    array_free(&logarithms);
    return of_shifts > DEPTH_SHARE * all;
}

static bool check_not_negative(const struct table *matrix)
{
    const struct column *values = matrix_values(matrix);

    for (size_t i = 0; i < values->count; i++)
        for (size_t at = values->starts.at[i]; at < values->starts.at[i + 1]; at++)
            if (values->reals.at[at] < 0)
                return fail(
                    "row %lld holds %g, which is no count; mend it, or use --na or --no-counts",
                    (long long)matrix->records.origins.at[i], values->reals.at[at]);
    return true;
}

/* The column of a row's entry. */
static size_t entry_column(const struct column *values, size_t row, size_t entry)
{
    return values->field->type == TYPE_SPARSE ? column_indices(values, row)[entry] : entry;
}

/* Gives the totals of the columns that remain. */
static real_array drop_empty_columns(struct table *matrix)
{
    const struct column *values = matrix_values(matrix);
    size_t width = matrix_width(matrix);
    struct name_list empty = {0};
    real_array totals = {0};
    index_array kept = {0};

    array_pad(&totals, width);
    for (size_t i = 0; i < values->count; i++)
        for (size_t k = 0; k < column_size(values, i); k++)
            if (column_entries(values, i)[k] > 0)
                totals.at[entry_column(values, i, k)] += column_entries(values, i)[k];
    for (uint32_t j = 0; j < width; j++) {
        byte_array *out = totals.at[j] > 0 ? NULL : name_list_next(&empty);
        if (out)
            table_label(matrix_columns(matrix), j, out);
        if (totals.at[j] > 0) {
            totals.at[kept.count] = totals.at[j];
            array_push(&kept, j);
        }
    }
    totals.count = kept.count;
    name_list_warn(&empty, "left out", "column", "with no counts");
    matrix_keep_columns(matrix, &kept);
    array_free(&kept);
    return totals;
}

/* NaN if a count is zero or missing. */
static double geometric_mean(const double *counts, size_t width)
{
    double sum = 0;

    for (size_t j = 0; j < width; j++) {
        if (!(counts[j] > 0))
            return NAN;
        sum += log(counts[j]);
    }
    return exp(sum / (double)width);
}

/* Anders and Huber's median of ratios takes the place of the totals, if enough rows allow it. */
static void refine_depths(real_array *depths, const struct column *values)
{
    index_array rows = {0};
    real_array means = {0};

    for (uint32_t i = 0; i < values->count; i++) {
        if (column_size(values, i) < depths->count)
            continue;
        double mean = geometric_mean(column_entries(values, i), depths->count);
        if (isnan(mean))
            continue;
        array_push(&rows, i);
        array_push(&means, mean);
    }
    if (rows.count >= FEWEST_REFERENCE_GENES && rows.count * GENES_PER_REFERENCE >= values->count) {
#pragma omp parallel for if (values->reals.count > MIB)
        for (size_t j = 0; j < depths->count; j++) {
            double *ratios = memory_zeroed(rows.count, sizeof *ratios);
            for (size_t k = 0; k < rows.count; k++)
                ratios[k] = column_entries(values, rows.at[k])[j] / means.at[k];
            depths->at[j] = median_of(ratios, rows.count);
            free(ratios);
        }
    }
    array_free(&rows);
    array_free(&means);
}

static void take_logarithms(struct column *values, const real_array *depths)
{
    double usual = geometric_mean(depths->at, depths->count);

#pragma omp parallel for schedule(dynamic, 64) if (values->reals.count > MIB)
    for (size_t i = 0; i < values->count; i++) {
        double *cells = values->reals.at + values->starts.at[i];
        for (size_t k = 0; k < column_size(values, i); k++)
            cells[k] = log2(1 + cells[k] / (depths->at[entry_column(values, i, k)] / usual));
    }
}

bool counts_normalize(struct table *matrix)
{
    if (!check_not_negative(matrix))
        return false;
    real_array depths = drop_empty_columns(matrix);
    if (!depths.count) {
        array_free(&depths);
        return fail("the matrix holds no count above 0");
    }
    refine_depths(&depths, matrix_values(matrix));
    take_logarithms(matrix_values(matrix), &depths);
    note("took the values as counts of reads, and made each log2(1 + count / its sample's depth); "
         "use --no-counts if they are not");
    array_free(&depths);
    return true;
}
