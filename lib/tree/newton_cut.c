#include "lib/tree/newton_cut.h"

#include "lib/base/sort.h"

/* A category is sorted by (G_v - H_v G/H) / (H_v + SORTING_PRIOR). */
#define SORTING_PRIOR 5.0F

/* A gain that is less than this share of the node's own G^2 / (H + l2) may be only rounding. */
#define ROUNDING 1e-5F

/* The cuts of one column, each of which lets `start` and some of the first `bins` pass. */
struct cuts {
    uint32_t column;
    const uint64_t *bins;
    size_t count;
    uint64_t start;
    float best;  /* of the scores */
    float merit; /* that, less any charge */
    float scores[BINS];
    uint8_t order[BINS];   /* of a category's bins that have rows */
    uint64_t sorted[BINS]; /* and their sums */
};

struct cut_search {
    const struct cut_finder *finder;
    uint64_t total;
    struct cuts *best;
    struct cuts *next;
};

struct cut_finder cut_finder_of(const struct binned_table *table,
                                const struct histogram_layout *layout, const struct newton_job *job)
{
    const struct newton_settings *settings = job->settings;
    cuts_score_function *widest = SIMD_WIDEST(cuts_score);
    float scale = job->draw.scale;

    return (struct cut_finder){
        table,
        layout,
        widest ? widest : SIMD_PICK(cuts_score),
        {(float)settings->l2 * scale, (float)settings->least_curvature * scale},
        scale,
        0,
        (float)settings->value_charge * scale};
}

static void try_cuts(struct cut_search *search, uint32_t column, const uint64_t *bins, size_t count,
                     uint64_t start, float charge)
{
    const struct cut_finder *finder = search->finder;
    struct cuts *cuts = search->next;
    float best =
        finder->score_cuts(cuts->scores, bins, count, start, search->total, finder->limits);

    if (best - charge <= search->best->merit)
        return;
    cuts->column = column;
    cuts->bins = bins;
    cuts->count = count;
    cuts->start = start;
    cuts->best = best;
    cuts->merit = best - charge;
    SWAP(struct cuts *, search->best, search->next);
}

/* The bits of a float, in its own order. */
static uint32_t key_of(float value)
{
    uint32_t bits;

    memcpy(&bits, &value, sizeof bits);
    return bits >> 31 ? ~bits : bits | 1U << 31;
}

static void try_category(struct cut_search *search, uint32_t column, const uint64_t *bins,
                         size_t size)
{
    const struct cut_finder *finder = search->finder;
    float mean = word_gradient(search->total) / word_curvature(search->total);
    struct cuts *cuts = search->next;
    uint64_t keys[BINS];
    size_t count = 0;

    for (size_t bin = 0; bin < size; bin++) {
        float curvature = word_curvature(bins[bin]);
        float excess = (word_gradient(bins[bin]) - curvature * mean) /
                       (curvature + SORTING_PRIOR * finder->scale);
        keys[count] = (uint64_t)key_of(excess) * BINS + bin;
        count += bins[bin] != 0;
    }
    if (count < 2)
        return;
    words_sort(keys, count);
    for (size_t i = 0; i < count; i++) {
        cuts->order[i] = (uint8_t)keys[i];
        cuts->sorted[i] = bins[cuts->order[i]];
    }
    try_cuts(search, column, cuts->sorted, count, 0, finder->value_charge * (float)(count - 2));
}

/* With gaps failing, the last cut lets all numbers pass. With gaps passing, that would be no cut.
 */
static void try_number(struct cut_search *search, uint32_t column, const uint64_t *bins,
                       size_t size)
{
    try_cuts(search, column, bins + 1, size - 2 + (bins[MISSING_BIN] != 0), 0, 0);
    if (bins[MISSING_BIN])
        try_cuts(search, column, bins + 1, size - 2, bins[MISSING_BIN], 0);
}

/* Most terms of a sparse vector are too rare at any one node to make a branch. */
static void try_sparse(struct cut_search *search, uint32_t c, uint64_t *bins)
{
    const struct binned_column *column = &search->finder->table->columns[c];

    histogram_add_zeros(bins, 1, column, &search->total);
    if (word_curvature(search->total - bins[column->zero]) >=
        search->finder->limits.least_curvature)
        try_number(search, c, bins, column->size);
}

/* Of the bins on each side of a number's cut, test_of_cut needs only the nearest that have rows. */
static struct bin_set number_test(const struct cuts *cuts, size_t size, size_t cut, bool heavier)
{
    const uint64_t *bins = cuts->bins - 1;
    size_t last = cut + 1;
    size_t next = last + 1;
    uint8_t order[3];
    size_t count = 0;

    while (last && !bins[last])
        last--;
    while (next < size && !bins[next])
        next++;
    if (cuts->start && last)
        order[count++] = MISSING_BIN;
    order[count++] = (uint8_t)last;
    size_t passed = count;
    if (next < size)
        order[count++] = (uint8_t)next;
    if (!cuts->start && bins[MISSING_BIN])
        order[count++] = MISSING_BIN;
    return test_of_cut(FEATURE_NUMBER, order, count, passed, heavier);
}

/* The first of the best cuts. */
static uint64_t make_test(const struct cut_search *search, struct forest_node *node)
{
    const struct cuts *cuts = search->best;
    const struct binned_column *column = &search->finder->table->columns[cuts->column];
    uint64_t passed = cuts->start + cuts->bins[0];
    size_t cut = 0;

    while (cuts->scores[cut] != cuts->best)
        passed += cuts->bins[++cut];
    bool heavier = word_curvature(passed) >= word_curvature(search->total - passed);
    node->feature = cuts->column;
    node->passing = column->kind == FEATURE_CATEGORY
                        ? test_of_cut(FEATURE_CATEGORY, cuts->order, cuts->count, cut + 1, heavier)
                        : number_test(cuts, column->size, cut, heavier);
    return passed;
}

uint64_t cut_finder_choose(const struct cut_finder *finder, struct forest_node *node,
                           uint64_t *histogram, uint64_t total)
{
    const struct histogram_layout *layout = finder->layout;
    float gradient = word_gradient(total);
    float own = gradient * gradient / (word_curvature(total) + finder->limits.l2);
    struct cuts room[2];
    struct cut_search search = {finder, total, &room[0], &room[1]};

    search.best->column = NO_FEATURE;
    search.best->merit = own * (1 + ROUNDING) + finder->least_gain;
    for (size_t i = 0; i < layout->column_count; i++) {
        uint32_t c = layout->columns[i];
        const struct binned_column *column = &finder->table->columns[c];
        uint64_t *bins = histogram + layout->offsets.at[c];
        if (column->kind == FEATURE_SPARSE)
            try_sparse(&search, c, bins);
        else
            (column->kind == FEATURE_NUMBER ? try_number : try_category)(&search, c, bins,
                                                                         column->size);
    }
    if (search.best->column == NO_FEATURE)
        return 0;
    node->gain = (search.best->merit - own) / finder->scale;
    node->saw_gaps = histogram[layout->offsets.at[search.best->column] + MISSING_BIN];
    return make_test(&search, node);
}
