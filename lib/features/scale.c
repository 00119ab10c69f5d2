#include "lib/features/scale.h"

#include "lib/features/counts.h"

/* No logarithm of a measurement is this great. */
#define GREATEST_LOGARITHM 100

const char *const scale_names[] = {"x", "log2(x)", "log2(x + 1)", "log2(1 + x / depth)"};

/* The place of a cell that is more than the rest of its row together, or NO_COLUMN. */
static size_t find_dominant(const double *cells, size_t width)
{
    double size = 0;

    for (size_t j = 0; j < width; j++)
        size += isnan(cells[j]) ? 0 : fabs(cells[j]);
    for (size_t j = 0; j < width; j++)
        if (2 * cells[j] > size)
            return j;
    return NO_COLUMN;
}

static bool is_whole_from_one(const struct column *values, size_t j)
{
    for (size_t i = 0; i < values->count; i++) {
        double cell = column_entries(values, i)[j];
        if (cell < 1 || cell > floor(cell))
            return false;
    }
    return true;
}

/* Gene numbers, lengths and positions are whole, never 0, and far above the values beside them. */
static bool check_samples(const struct table *matrix)
{
    enum { FEWEST_ROWS = 10, FEWEST_COLUMNS = 3 };
    const struct column *values = matrix_values(matrix);
    size_t width = matrix_width(matrix);
    bool ok = true;

    if (values->count < FEWEST_ROWS || width < FEWEST_COLUMNS || matrix_is_sparse(matrix))
        return true;
    size_t *wins = memory_zeroed(width, sizeof *wins);
    for (size_t i = 0; ok && i < values->count; i++) {
        size_t j = find_dominant(column_entries(values, i), width);
        if (j == NO_COLUMN || ++wins[j] != values->count / 2 + 1 || !is_whole_from_one(values, j))
            continue;
        byte_array name = {0};
        table_label(matrix_columns(matrix), j, &name);
        ok =
            fail("column '%.*s' outweighs all the others in most rows, as gene numbers and lengths "
                 "do; use --name or --ignore for it, or if it is a sample, --counts or --no-counts",
                 (int)name.count, name.at);
        array_free(&name);
    }
    free(wins);
    return ok;
}

bool matrix_guess_counts(const struct table *matrix, bool has_counts, bool *counts)
{
    *counts = has_counts || counts_are_likely(matrix);
    return has_counts || check_samples(matrix);
}

void matrix_take_logarithms(struct table *matrix, double offset)
{
    real_array *cells = &matrix_values(matrix)->reals;
    size_t lost = 0;

#pragma omp parallel for reduction(+ : lost) if (cells->count > MIB)
    for (size_t i = 0; i < cells->count; i++) {
        double cell = cells->at[i] + offset;
        lost += cell <= 0;
        cells->at[i] = cell > 0 ? log2(cell) : NAN;
    }
    if (lost)
        warn("--log2: %zu value%s zero or negative, and now missing", lost,
             lost == 1 ? " is" : "s are");
}

/* Values near 0 would have logarithms far below all others, so then 1 is added first. */
static bool choose_scale(const struct table *matrix, const struct scale_options *options,
                         enum scale *scale)
{
    const real_array *cells = &matrix_values(matrix)->reals;
    bool asked = options->log2;
    double least = matrix_is_sparse(matrix) ? 0 : INFINITY, most = -INFINITY;

    for (size_t i = 0; i < cells->count; i++) {
        least = cells->at[i] < least ? cells->at[i] : least;
        most = cells->at[i] > most ? cells->at[i] : most;
    }
    if (asked && least < 0 && matrix_is_sparse(matrix))
        return fail("--log2: the matrix holds %g, which has no logarithm", least);
    bool intensities = least >= 0 && most > GREATEST_LOGARITHM;
    if (intensities && !options->no_counts && counts_differ_in_depth(matrix))
        *scale = SCALE_COUNTS;
    else if (asked || intensities)
        *scale = least >= 0 && least < 1 ? SCALE_LOG2_PLUS_ONE : SCALE_LOG2;
    return true;
}

bool matrix_rescale(struct table *matrix, const struct scale_options *options, enum scale *scale)
{
    bool counts = options->counts;

    *scale = SCALE_AS_READ;
    if (options->no_log)
        return true;
    if (!counts && !options->no_counts &&
        !matrix_guess_counts(matrix, options->has_counts, &counts))
        return false;
    if (counts)
        *scale = SCALE_COUNTS;
    else if (!choose_scale(matrix, options, scale))
        return false;
    if (*scale == SCALE_COUNTS)
        return counts_normalize(matrix);
    if (*scale == SCALE_AS_READ)
        return true;
    matrix_take_logarithms(matrix, *scale == SCALE_LOG2_PLUS_ONE);
    if (!options->log2)
        note("took the values as intensities, and made each %s; --no-log leaves them as they are",
             scale_names[*scale]);
    return true;
}
