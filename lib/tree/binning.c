#include "lib/tree/binning.h"

#include <stdatomic.h>

#include "lib/base/sort.h"
#include "lib/base/team.h"

/* A number's bins come from so many evenly spaced rows. */
enum { SAMPLE_ROWS = 50000 };

/*
 * Every node of every tree looks at all bins. So the numbers of a very wide table share this many,
 * by their counts of values, though each may have at least the fewest.
 */
enum { ALL_BINS = 1 << 17, FEWEST_DENSE_BINS = 16, FEWEST_SPARSE_BINS = 2 };

/* A sparse column gets a bin for each so many values that are not 0, and none for too few. */
enum { SPARSE_BIN_ROWS = 8, FEWEST_SPARSE_ROWS = 3 };

struct binner {
    struct binned_column *columns;
    struct binned_features *features;
    struct training_set *set;
    double values;             /* of all numbers, without the zeros of sparse ones */
    struct extremes *extremes; /* for each column */
    real_array *numbers;       /* for each thread: a column's, read back */
    _Atomic bool failed;
    struct error error;
};

static size_t count_values(const struct training_set *set, const struct coded_feature *feature)
{
    return feature->kind == FEATURE_NUMBER ? set->rows : feature->rows.count;
}

static size_t most_bins(const struct binner *binner, const struct coded_feature *feature)
{
    size_t values = count_values(binner->set, feature);
    size_t share = (size_t)(ALL_BINS * ((double)values / binner->values));

    if (feature->kind == FEATURE_SPARSE)
        return MIN(MAX(MIN(share, values / SPARSE_BIN_ROWS), FEWEST_SPARSE_BINS), MOST_VALUE_BINS);
    return MIN(MAX(share, FEWEST_DENSE_BINS), MOST_VALUE_BINS);
}

/*
 * Ends a bin once it has its share of the values that are left, or before a value that alone has.
 * Where the bins suffice, each value gets its own.
 */
static void choose_bounds(real_array *bounds, const struct coded_feature *sample, size_t bins)
{
    size_t *counts = memory_zeroed(sample->size + 1, sizeof *counts);

    for (size_t i = 0; i < sample->codes.count; i++)
        counts[sample->codes.at[i]]++;
    size_t left = sample->codes.count - counts[sample->size];
    for (size_t code = 0, held = 0; code + 1 < sample->size && bins > 1; code++) {
        held += counts[code];
        if (sample->size - code > bins && MAX(held, counts[code + 1]) * bins < left)
            continue;
        array_push(bounds, sample->numbers.at[code]);
        left -= held;
        held = 0;
        bins--;
    }
    free(counts);
}

/* A column whose odd values are so rare that the sample has none still parts them from the rest. */
static void choose_bounds_of(real_array *bounds, const real_array *numbers, size_t bins,
                             const struct extremes *extremes)
{
    size_t count = MIN(numbers->count, SAMPLE_ROWS);
    struct coded_feature sample = {0};

    for (size_t i = 0; i < count; i++)
        array_push(&sample.numbers, numbers->at[i * numbers->count / count]);
    for (size_t i = 0; count < numbers->count && i < 2; i++) {
        if (extremes->low[i] < INFINITY)
            array_push(&sample.numbers, extremes->low[i]);
        if (extremes->high[i] > -INFINITY)
            array_push(&sample.numbers, extremes->high[i]);
    }
    feature_rank(&sample, sample.numbers.count);
    choose_bounds(bounds, &sample, bins);
    feature_free(&sample);
}

/* The zeros of a sparse column get a bin of their own, at least from the numbers above. */
static void add_zero_bound(real_array *bounds, const real_array *numbers)
{
    double below = -INFINITY;
    size_t kept = 0;

    for (size_t i = 0; i < numbers->count; i++)
        if (numbers->at[i] < 0)
            below = MAX(below, numbers->at[i]);
    if (below > -INFINITY)
        array_push(bounds, below);
    array_push(bounds, 0);
    reals_sort(bounds->at, bounds->count);
    for (size_t i = 0; i < bounds->count; i++)
        if (!i || bounds->at[i] != bounds->at[i - 1])
            bounds->at[kept++] = bounds->at[i];
    bounds->count = kept;
}

static void bin_numbers(const struct binner *binner, size_t c, const real_array *numbers)
{
    const struct coded_feature *feature = &binner->set->features.at[c];
    struct binning *binning = &binner->features->binnings[c];
    struct binned_column *column = &binner->columns[c];
    bool sparse = feature->kind == FEATURE_SPARSE;

    extremes_add(&binner->extremes[c], numbers->at, numbers->count, 1);
    choose_bounds_of(&binning->bounds, numbers, most_bins(binner, feature) - 2 * sparse,
                     &binner->extremes[c]);
    if (sparse)
        add_zero_bound(&binning->bounds, numbers);
    column->size = (uint32_t)binning->bounds.count + 2;
    column->zero = binning_find(binning, 0);
    column->bins = memory_resize(NULL, numbers->count, 1);
    bins_of_numbers(column->bins, numbers->at, numbers->count, binning->bounds.at,
                    binning->bounds.count);
}

/* Keeps the commonest values, in their own order. */
static void bin_category(struct binned_column *column, struct dictionary *values,
                         const struct coded_feature *feature)
{
    uint64_t *ranks = memory_zeroed(feature->size + 1, sizeof *ranks);
    uint8_t *bins = memory_zeroed(feature->size + 1, 1);

    for (uint32_t code = 0; code < feature->size; code++)
        ranks[code] = (uint64_t)UINT32_MAX << 32 | code;
    for (size_t row = 0; row < feature->codes.count; row++)
        ranks[feature->codes.at[row]] -= (uint64_t)1 << 32;
    words_sort(ranks, feature->size);
    for (size_t i = 0; i < MIN(feature->size, MOST_VALUE_BINS); i++)
        bins[(uint32_t)ranks[i]] = 1;
    for (uint32_t code = 0; code < feature->size; code++)
        if (bins[code])
            bins[code] =
                (uint8_t)(dictionary_add(values, dictionary_text(feature->values, code)) + 1);
    column->size = (uint32_t)values->count + 1;
    column->bins = memory_resize(NULL, feature->codes.count, 1);
    for (size_t row = 0; row < feature->codes.count; row++)
        column->bins[row] = bins[feature->codes.at[row]];
    free(ranks);
    free(bins);
}

static void bin_column(void *context, size_t c)
{
    struct binner *binner = context;
    struct coded_feature *feature = &binner->set->features.at[c];
    struct binned_column *column = &binner->columns[c];
    real_array *numbers = &binner->numbers[team_member()];

    column->kind = feature->kind;
    binned_features_set(binner->features, c, text_of(feature->name), column->kind, feature->dates);
    binner->extremes[c] = NO_EXTREMES;
    if (column->kind == FEATURE_CATEGORY) {
        bin_category(column, &binner->features->binnings[c].values, feature);
    } else if (column->kind == FEATURE_SPARSE) {
        if (feature->rows.count >= FEWEST_SPARSE_ROWS)
            bin_numbers(binner, c, &feature->numbers);
        SWAP(index_array, column->rows, feature->rows);
    } else if (training_set_numbers(binner->set, c, numbers)) {
        bin_numbers(binner, c, numbers);
    } else if (!atomic_exchange(&binner->failed, true)) {
        binner->error = *error_latest();
    }
    array_free(&feature->codes);
    array_free(&feature->numbers);
}

bool bin_columns(struct binned_column *columns, struct binned_features *features,
                 struct training_set *set)
{
    struct binner binner = {columns, features, .set = set};

    binned_features_init(features, set->features.count);
    for (size_t c = 0; c < set->features.count; c++)
        binner.values += (double)count_values(set, &set->features.at[c]);
    ALLOCATE(binner.extremes, set->features.count);
    ALLOCATE(binner.numbers, team_size());
    team_for(set->features.count, bin_column, &binner);
    spool_free(&set->spool);
    if (binner.failed)
        *error_latest() = binner.error;
    else
        training_set_report_suspects(set, binner.extremes);
    for (size_t member = 0; member < team_size(); member++)
        array_free(&binner.numbers[member]);
    free(binner.numbers);
    free(binner.extremes);
    return !binner.failed;
}
