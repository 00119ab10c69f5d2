#include "lib/tree/class_tests.h"

#include "lib/base/sort.h"
#include "lib/base/team.h"

enum { FEWEST_BRANCH_ROWS = 5 };

/* A category is sorted by its share of a class, with so many cases of the node's own share added.
 */
#define SORTING_PRIOR 5.0

/* That is tried for each class, or if there are more than this for the heaviest. */
enum { MOST_SORTING_CLASSES = 32 };

/* What a rule pays for each condition, beside the logarithm of the tests that it was chosen from.
 */
#define CONDITION_CHARGE 2.0

enum { MOST_WEIGHT_BITS = 20 }; /* after the point */

/* A thread's share of the columns. */
struct column_group {
    struct histogram_layout layout;
    word_array histogram;
    word_array passed; /* for each lane: the weight that passes the cut at hand */
    real_array terms;  /* and its part in the gain */
    struct class_test best;
};

/* A row's word has its weight, in units, above a count of 1. */
struct class_search {
    const struct binned_table *table;
    struct row_word *rows;
    struct row_word *spare;
    uint8_t *room; /* for a sparse column */
    unsigned count_bits;
    double unit;
    double *n_ln_n; /* without weights: for each count */
    ARRAY(struct column_group) groups;

    /* The node at hand. Only the classes that it has get a lane. */
    struct row_range range;
    uint32_t *lane_of; /* for each class */
    word_array totals; /* for each lane */
    uint64_t total;
    word_array outer;    /* for each lane: the units that the cut parts */
    uint64_t all_outer;  /* of every class */
    word_array heaviest; /* the lanes, in the low halves */
    bool rule;
    double charge;
};

/* One column at the node. */
struct column_scan {
    const struct class_search *search;
    struct column_group *group;
    uint32_t column;
    const uint64_t *bins;
    uint64_t sums[BINS]; /* over the lanes */
    uint8_t order[BINS]; /* the bins that have rows */
    size_t count;
    double charge;
};

static double x_ln_x(double x)
{
    return x > 0 ? x * log(x) : 0;
}

static double units_ln_units(const struct class_search *search, uint64_t units)
{
    return search->n_ln_n ? search->n_ln_n[units] : x_ln_x((double)units * search->unit);
}

static uint64_t units_of(const struct class_search *search, uint64_t word)
{
    return word >> search->count_bits;
}

static double weight_of(const struct class_search *search, uint64_t word)
{
    return (double)units_of(search, word) * search->unit;
}

static size_t rows_of(const struct class_search *search, uint64_t word)
{
    return word & (((uint64_t)1 << search->count_bits) - 1);
}

double class_impurity(const double *weights, size_t classes)
{
    double total = 0;
    double parts = 0;

    for (size_t k = 0; k < classes; k++) {
        total += weights[k];
        parts += x_ln_x(weights[k]);
    }
    return x_ln_x(total) - parts;
}

/* What c ln c gains when `outer` is parted into `passed` and the rest. */
static double parting_term(const struct class_search *search, uint64_t passed, uint64_t outer)
{
    return units_ln_units(search, passed) + units_ln_units(search, outer - passed) -
           units_ln_units(search, outer);
}

/* A rule ranks by net / n^0.75, so that one that is sure goes before one that is merely wide. */
static double merit_of(const struct class_search *search, double net, uint64_t passed)
{
    if (!search->rule || net <= 0)
        return net;
    double root = sqrt(weight_of(search, passed));
    return net / (root * sqrt(root));
}

static void keep_cut(const struct column_scan *scan, size_t passed_bins, uint64_t passed,
                     double gain, double merit)
{
    const struct class_search *search = scan->search;
    bool heavier = !search->rule && passed >= search->total - passed;

    scan->group->best =
        (struct class_test){{test_of_cut(search->table->columns[scan->column].kind, scan->order,
                                         scan->count, passed_bins, heavier),
                             scan->column, .saw_gaps = scan->sums[MISSING_BIN]},
                            gain,
                            scan->charge,
                            merit};
}

/* Tries letting each start of the order pass. */
static void try_cuts(const struct column_scan *scan)
{
    const struct class_search *search = scan->search;
    struct column_group *group = scan->group;
    size_t lanes = search->totals.count;
    uint64_t *weights = memset(array_resize(&group->passed, lanes), 0, lanes * sizeof *weights);
    double *terms = memset(array_resize(&group->terms, lanes), 0, lanes * sizeof *terms);
    uint64_t passed = 0;
    double sum = 0;

    for (size_t i = 0; i + 1 < scan->count; i++) {
        const uint64_t *bin = scan->bins + scan->order[i] * lanes;
        for (size_t lane = 0; lane < lanes; lane++) {
            if (!bin[lane])
                continue;
            weights[lane] += units_of(search, bin[lane]);
            double term = parting_term(search, weights[lane], search->outer.at[lane]);
            sum += term - terms[lane];
            terms[lane] = term;
        }
        passed += scan->sums[scan->order[i]];
        if (rows_of(search, passed) < FEWEST_BRANCH_ROWS ||
            (!search->rule && rows_of(search, search->total - passed) < FEWEST_BRANCH_ROWS))
            continue;
        double gain = sum - parting_term(search, units_of(search, passed), search->all_outer);
        double merit = merit_of(search, gain - scan->charge, passed);
        if (merit > group->best.merit)
            keep_cut(scan, i + 1, passed, gain, merit);
    }
}

/* A rule's condition may be either side of a cut. */
static void try_sides(struct column_scan *scan)
{
    try_cuts(scan);
    if (!scan->search->rule)
        return;
    for (size_t i = 0; i < scan->count / 2; i++)
        SWAP(uint8_t, scan->order[i], scan->order[scan->count - 1 - i]);
    try_cuts(scan);
}

static void scan_number(struct column_scan *scan)
{
    bool either_side = scan->sums[MISSING_BIN] && !scan->search->rule;

    scan->charge += log((double)(scan->count - 1) * (1 + either_side));
    try_sides(scan);
    if (!either_side)
        return;
    memmove(scan->order, scan->order + 1, scan->count - 1);
    scan->order[scan->count - 1] = MISSING_BIN;
    try_cuts(scan);
}

static void sort_by_share(struct column_scan *scan, size_t lane)
{
    const struct class_search *search = scan->search;
    double prior = SORTING_PRIOR * weight_of(search, search->totals.at[lane]) /
                   weight_of(search, search->total);
    uint64_t keys[BINS];

    for (size_t i = 0; i < scan->count; i++) {
        size_t bin = scan->order[i];
        double share = (weight_of(search, scan->bins[bin * search->totals.count + lane]) + prior) /
                       (weight_of(search, scan->sums[bin]) + SORTING_PRIOR);
        keys[i] = (uint64_t)(share * INT32_MAX) * BINS + bin;
    }
    words_sort(keys, scan->count);
    for (size_t i = 0; i < scan->count; i++)
        scan->order[i] = (uint8_t)keys[i];
}

static void scan_category(struct column_scan *scan)
{
    const word_array *heaviest = &scan->search->heaviest;
    size_t tries = heaviest->count == 2 || scan->count == 2 ? 1 : heaviest->count;

    scan->charge += log(ldexp(1, (int)scan->count - 1) - 1);
    for (size_t i = 0; i < MIN(tries, MOST_SORTING_CLASSES); i++) {
        sort_by_share(scan, (uint32_t)heaviest->at[i]);
        try_sides(scan);
    }
}

static void scan_column(const struct class_search *search, struct column_group *group, uint32_t c)
{
    const struct binned_column *column = &search->table->columns[c];
    size_t lanes = search->totals.count;
    uint64_t *bins = group->histogram.at + group->layout.offsets.at[c] * lanes;
    struct column_scan scan;

    scan.search = search;
    scan.group = group;
    scan.column = c;
    scan.bins = bins;
    scan.count = scan.sums[MISSING_BIN] = 0;
    scan.charge = search->charge;
    if (column->kind == FEATURE_SPARSE)
        histogram_add_zeros(bins, lanes, column, search->totals.at);
    for (size_t bin = 0; bin < column->size; bin++) {
        uint64_t sum = 0;
        for (size_t lane = 0; lane < lanes; lane++)
            sum += bins[bin * lanes + lane];
        scan.sums[bin] = sum;
        scan.order[scan.count] = (uint8_t)bin;
        scan.count += sum != 0;
    }
    if (scan.count > 1)
        (column->kind == FEATURE_CATEGORY ? scan_category : scan_number)(&scan);
}

static void scan_group(void *context, size_t index)
{
    const struct class_search *search = context;
    struct column_group *group = &search->groups.at[index];
    size_t lanes = search->totals.count;
    size_t size = group->layout.size * lanes;

    memset(array_resize(&group->histogram, size), 0, size * sizeof(uint64_t));
    histogram_fill(group->histogram.at, lanes, &group->layout.source,
                   search->rows + search->range.first, search->range.count);
    group->best = (struct class_test){.node.feature = NO_FEATURE, .merit = -INFINITY};
    for (size_t c = 0; c < group->layout.column_count; c++)
        scan_column(search, group, group->layout.columns[c]);
}

/* `outer` has the weights of the classes that the cut parts, or is NULL for the rows' own. */
static void assign_lanes(struct class_search *search, const double *outer)
{
    const struct binned_table *table = search->table;

    memset(search->lane_of, 0xff, table->classes * sizeof *search->lane_of);
    search->totals.count = search->outer.count = search->heaviest.count = 0;
    search->total = search->all_outer = 0;
    for (size_t i = 0; i < search->range.count; i++) {
        struct row_word *row = &search->rows[search->range.first + i];
        uint32_t class = row->class;
        if (search->lane_of[class] == UINT32_MAX) {
            search->lane_of[class] = (uint32_t)search->totals.count;
            array_push(&search->totals, 0);
        }
        row->lane = (uint16_t)search->lane_of[class];
        search->totals.at[row->lane] += row->word;
    }
    array_pad(&search->outer, search->totals.count);
    for (size_t k = 0; k < table->classes; k++) {
        uint32_t lane = search->lane_of[k];
        uint64_t own = lane == UINT32_MAX ? 0 : units_of(search, search->totals.at[lane]);
        uint64_t units = outer ? (uint64_t)(outer[k] / search->unit) : own;
        search->all_outer += units;
        if (lane == UINT32_MAX)
            continue;
        search->total += search->totals.at[lane];
        search->outer.at[lane] = units;
        array_push(&search->heaviest,
                   (UINT32_MAX - (uint64_t)((double)own * search->unit)) << 32 | lane);
    }
    words_sort_by_key(search->heaviest.at, search->heaviest.count);
}

/* Ties go to the first column, so the groups change nothing. */
static struct class_test find_best(struct class_search *search, struct row_range rows,
                                   const double *outer, double charge)
{
    struct class_test best = {.node.feature = NO_FEATURE, .merit = -INFINITY};

    search->range = rows;
    search->rule = outer;
    search->charge = charge;
    assign_lanes(search, outer);
    team_for(search->groups.count, scan_group, search);
    for (size_t g = 0; g < search->groups.count; g++)
        if (search->groups.at[g].best.merit > best.merit)
            best = search->groups.at[g].best;
    return best;
}

struct class_test class_search_test(struct class_search *search, struct row_range rows)
{
    return find_best(search, rows, NULL, 0);
}

struct class_test class_search_condition(struct class_search *search, struct row_range rows,
                                         const double *uncovered, double charge)
{
    return find_best(search, rows, uncovered, charge + CONDITION_CHARGE);
}

size_t class_search_divide(struct class_search *search, struct row_range rows,
                           const struct forest_node *test)
{
    const struct binned_table *table = search->table;

    return rows_partition(
        search->rows + rows.first, search->spare, rows.count,
        binned_column_read(&table->columns[test->feature], 0, table->rows, search->room),
        &test->passing);
}

/* The unit is a power of two, so these sums are exact. */
double class_search_weigh(const struct class_search *search, struct row_range rows, double *weights)
{
    double total = 0;

    memset(weights, 0, search->table->classes * sizeof *weights);
    for (size_t i = rows.first; i < rows.first + rows.count; i++)
        weights[search->rows[i].class] += weight_of(search, search->rows[i].word);
    for (size_t k = 0; k < search->table->classes; k++)
        total += weights[k];
    return total;
}

static void share_columns(struct class_search *search)
{
    const index_array *varying = &search->table->varying;
    size_t groups = MIN(team_size(), varying->count);

    array_pad(&search->groups, groups);
    for (size_t g = 0; g < groups; g++) {
        size_t first = g * varying->count / groups;
        histogram_layout_set(&search->groups.at[g].layout, search->table, varying->at + first,
                             (g + 1) * varying->count / groups - first);
    }
}

/* The weights have the mean 1, and a row has one unit at least. */
struct class_search *class_search_create(const struct binned_table *table, const index_array *rows)
{
    struct class_search *search = memory_zeroed(1, sizeof *search);
    unsigned bits = word_width(table->rows);

    search->table = table;
    search->count_bits = bits;
    search->unit = table->weights ? ldexp(1, -MIN(63 - 2 * (int)bits, MOST_WEIGHT_BITS)) : 1;
    ALLOCATE(search->rows, rows->count);
    ALLOCATE(search->spare, rows->count);
    ALLOCATE(search->room, table->rows);
    ALLOCATE(search->lane_of, table->classes);
    for (size_t i = 0; i < rows->count; i++) {
        double units = fmax(round(binned_weight(table, rows->at[i]) / search->unit), 1);
        search->rows[i] =
            (struct row_word){rows->at[i], .class = (uint16_t)table->labels[rows->at[i]],
                              .word = (uint64_t)units << bits | 1};
    }
    if (!table->weights) {
        ALLOCATE(search->n_ln_n, rows->count + 1);
        for (size_t n = 0; n <= rows->count; n++)
            search->n_ln_n[n] = x_ln_x((double)n);
    }
    share_columns(search);
    return search;
}

void class_search_free(struct class_search *search)
{
    for (size_t g = 0; g < search->groups.count; g++) {
        struct column_group *group = &search->groups.at[g];
        histogram_layout_free(&group->layout);
        array_free(&group->histogram);
        array_free(&group->passed);
        array_free(&group->terms);
    }
    array_free(&search->groups);
    array_free(&search->totals);
    array_free(&search->outer);
    array_free(&search->heaviest);
    free(search->rows);
    free(search->spare);
    free(search->room);
    free(search->lane_of);
    free(search->n_ln_n);
    free(search);
}
