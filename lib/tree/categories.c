/* The best test of a category: with a branch for each value, or for each subset of its values. */
#include "lib/base/sort.h"
#include "lib/tree/crosstab.h"

enum { FEW_CELLS = 1024 };

/* Gives each code a row, the unknown last. Of very many, only those that occur get one. */
static size_t assign_rows(const struct split_node *here, const struct coded_feature *feature,
                          struct test_scratch *scratch)
{
    const struct sorted_rows *cases = here->cases;
    bool all = feature->size <= cases->count ||
               (size_t)feature->size * here->criteria->set->target.size <= FEW_CELLS;
    size_t count = all ? feature->size : cases->count;
    uint32_t *values = array_resize(&scratch->values, count + 1);

    for (uint32_t i = 0; i < count; i++)
        values[i] = all ? i : feature->codes.at[cases->rows[i]];
    values[count++] = feature->size;
    count = all ? count : indices_sort_distinct(values, count);
    array_pad(&scratch->slots, (size_t)feature->size + 1);
    for (uint32_t row = 0; row < count; row++)
        scratch->slots.at[values[row]] = row;
    return count - 1;
}

static void count_cells(const struct split_node *here, const struct coded_feature *feature,
                        const uint32_t *slots, double *cells)
{
    const struct sorted_rows *cases = here->cases;
    size_t classes = here->criteria->set->target.size;

    for (size_t i = 0; i < cases->count; i++)
        cells[slots[feature_code(feature, cases->rows[i])] * classes + cases->classes[i]] +=
            cases->weights ? cases->weights[i] : 1;
}

static struct crosstab tabulate(const struct split_node *here, const struct coded_feature *feature,
                                struct test_scratch *scratch)
{
    const struct draft_node *node = here->node;
    size_t classes = here->criteria->set->target.size;
    size_t count = assign_rows(here, feature, scratch);
    struct crosstab table = {here, count, scratch->values.at,
                             array_resize(&scratch->cells, (count + 1) * classes),
                             .totals = array_resize(&scratch->totals, count + 1)};
    double known = 0;
    double phis = 0;

    memset(table.cells, 0, (count + 1) * classes * sizeof *table.cells);
    memset(table.totals, 0, (count + 1) * sizeof *table.totals);
    count_cells(here, feature, scratch->slots.at, table.cells);
    for (uint32_t i = 0; i < node->class_count; i++) {
        const double *column = table.cells + node->class_weights[i].class;
        double weight = 0;
        for (size_t row = 0; row < count; row++) {
            weight += column[row * classes];
            table.totals[row] += column[row * classes];
        }
        table.totals[count] += column[count * classes];
        known += weight;
        phis += phi(here->criteria, (float)weight);
    }
    table.known = (float)known;
    table.unknown = (float)table.totals[count];
    table.base = known > 0 ? (float)((phi(here->criteria, table.known) - phis) / table.known) : 0;
    return table;
}

/* With a branch for each value, two of which must have the weight `least`. */
static struct test ordinary_test(const struct crosstab *table, size_t least)
{
    const struct split_node *here = table->here;
    struct information split = {0};
    size_t heavy = 0;
    float groups = 0;

    for (size_t row = 0; row < table->count; row++)
        heavy += (float)table->totals[row] >= (float)least;
    information_add(&split, here->criteria, table->unknown);
    for (size_t row = 0; row < table->count && (heavy >= 2 || here->criteria->subsets); row++) {
        if (table->totals[row] > 0) {
            groups +=
                class_information(here, table->cells + row * here->criteria->set->target.size);
            information_add(&split, here->criteria, table->totals[row]);
        }
    }
    return (struct test){.gain = heavy < 2 ? NO_GAIN : crosstab_gain(table, groups),
                         .split = information_of(split, here->criteria) / here->node->weight,
                         .exhausted = heavy < 2};
}

struct test test_values(const struct split_node *here, const struct coded_feature *feature,
                        struct test_scratch *scratch, uint32_t *routes, uint32_t *branches)
{
    struct crosstab table = tabulate(here, feature, scratch);

    if (!tests_subsets(here->criteria, feature))
        return ordinary_test(&table, here->criteria->least);
    if (table.known < EPSILON)
        return (struct test){.gain = NO_GAIN, .exhausted = true};
    return crosstab_subsets(&table, ordinary_test(&table, 1), feature->size, scratch, routes,
                            branches);
}

void test_scratch_free(struct test_scratch *scratch)
{
    real_array *reals[] = {&scratch->known, &scratch->left,  &scratch->right,  &scratch->zeros,
                           &scratch->phis,  &scratch->cells, &scratch->totals, &scratch->stretches};

    for (size_t i = 0; i < COUNT_OF(reals); i++)
        array_free(reals[i]);
    array_free(&scratch->tallies);
    array_free(&scratch->near_cuts);
    array_free(&scratch->values);
    array_free(&scratch->slots);
    array_free(&scratch->mergers);
}
