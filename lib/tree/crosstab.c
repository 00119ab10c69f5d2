#include "lib/tree/crosstab.h"

#include "lib/base/sort.h"

enum { FEW_CELLS = 1024 };

void test_scratch_free(struct test_scratch *scratch)
{
    real_array *reals[] = {&scratch->known, &scratch->left,  &scratch->right, &scratch->zeros,
                           &scratch->phis,  &scratch->cells, &scratch->totals};

    for (size_t i = 0; i < COUNT_OF(reals); i++)
        array_free(reals[i]);
    array_free(&scratch->tallies);
    array_free(&scratch->stretches);
    array_free(&scratch->starts);
    array_free(&scratch->shortlist);
    array_free(&scratch->values);
    array_free(&scratch->slots);
}

/* Gives each code a row, the unknown last. Of very many, only those that occur get one. */
static size_t assign_rows(const struct site *site, const struct coded_feature *feature,
                          struct test_scratch *scratch)
{
    const struct cohort *cohort = site->cohort;
    bool all = feature->size <= cohort->count ||
               (size_t)feature->size * site->criteria->set->target.size <= FEW_CELLS;
    size_t count = all ? feature->size : cohort->count;
    uint32_t *values = array_resize(&scratch->values, count + 1);

    for (uint32_t i = 0; i < count; i++)
        values[i] = all ? i : feature->codes.at[cohort->rows[i]];
    values[count++] = feature->size;
    count = all ? count : indices_sort_distinct(values, count);
    array_pad(&scratch->slots, (size_t)feature->size + 1);
    for (uint32_t row = 0; row < count; row++)
        scratch->slots.at[values[row]] = row;
    return count - 1;
}

static void count_cells(const struct site *site, const struct coded_feature *feature,
                        const uint32_t *slots, double *cells)
{
    const struct cohort *cohort = site->cohort;
    size_t classes = site->criteria->set->target.size;

    for (size_t i = 0; i < cohort->count; i++)
        cells[slots[feature_code(feature, cohort->rows[i])] * classes + cohort->classes[i]] +=
            cohort->weights ? cohort->weights[i] : 1;
}

static struct crosstab tabulate(const struct site *site, const struct coded_feature *feature,
                                struct test_scratch *scratch)
{
    const struct bud *bud = site->bud;
    size_t classes = site->criteria->set->target.size;
    size_t count = assign_rows(site, feature, scratch);
    struct crosstab table = {site, count, scratch->values.at,
                             array_resize(&scratch->cells, (count + 1) * classes),
                             .totals = array_resize(&scratch->totals, count + 1)};
    double known = 0;
    double phis = 0;

    memset(table.cells, 0, (count + 1) * classes * sizeof *table.cells);
    memset(table.totals, 0, (count + 1) * sizeof *table.totals);
    count_cells(site, feature, scratch->slots.at, table.cells);
    for (uint32_t i = 0; i < bud->share_count; i++) {
        const double *column = table.cells + bud->shares[i].class;
        double weight = 0;
        for (size_t row = 0; row < count; row++) {
            weight += column[row * classes];
            table.totals[row] += column[row * classes];
        }
        table.totals[count] += column[count * classes];
        known += weight;
        phis += phi(site->criteria, (float)weight);
    }
    table.known = (float)known;
    table.unknown = (float)table.totals[count];
    table.base = known > 0 ? (float)((phi(site->criteria, table.known) - phis) / table.known) : 0;
    return table;
}

/* With a branch for each value, two of which must have the weight `least`. */
static struct test ordinary_test(const struct crosstab *table, size_t least)
{
    const struct site *site = table->site;
    struct information split = {0};
    size_t heavy = 0;
    float groups = 0;

    for (size_t row = 0; row < table->count; row++)
        heavy += (float)table->totals[row] >= (float)least;
    information_add(&split, site->criteria, table->unknown);
    for (size_t row = 0; row < table->count && (heavy >= 2 || site->criteria->subsets); row++) {
        if (table->totals[row] > 0) {
            groups +=
                class_information(site, table->cells + row * site->criteria->set->target.size);
            information_add(&split, site->criteria, table->totals[row]);
        }
    }
    return (struct test){.gain = heavy < 2 ? NO_GAIN : crosstab_gain(table, groups),
                         .split = information_of(split, site->criteria) / site->bud->weight,
                         .spent = heavy < 2};
}

struct test test_values(const struct site *site, const struct coded_feature *feature,
                        struct test_scratch *scratch, uint32_t *routes, uint32_t *branches)
{
    struct crosstab table = tabulate(site, feature, scratch);

    if (!tests_subsets(site->criteria, feature))
        return ordinary_test(&table, site->criteria->least);
    if (table.known < EPSILON)
        return (struct test){.gain = NO_GAIN, .spent = true};
    return crosstab_subsets(&table, ordinary_test(&table, 1), feature->size, routes, branches);
}
