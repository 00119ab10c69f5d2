/*
 * The shortlisted search for a cut against weighing every cut; ranks and the division of an order
 * against their definitions; and the pessimistic estimate by hand.
 */
#include "kernels/order.h"
#include "lib/base/random.h"
#include "lib/base/simd.h"
#include "lib/tree/candidate.h"
#include "lib/tree/prune.h"
#include "tests/unit/check.h"

enum { CLASSES = 4, MOST = 3000 };

static float information(const double *weights)
{
    float total = 0;
    float sum = 0;

    for (size_t c = 0; c < CLASSES; c++) {
        total += (float)weights[c];
        sum = (float)(sum + phi_by_logarithm((float)weights[c]));
    }
    return (float)(phi_by_logarithm(total) - sum);
}

static double sum_of(const double *weights)
{
    double sum = 0;

    for (size_t c = 0; c < CLASSES; c++)
        sum += weights[c];
    return sum;
}

/* Gives the greatest code below the best cut, or UINT32_MAX. `shares` has each row's weight. */
static uint32_t naive_cut(const struct training_set *set, const float *shares, float weight,
                          double least, float *best)
{
    const struct coded_feature *feature = &set->features.at[0];
    double(*below)[CLASSES] = memory_zeroed(feature->size + 2, sizeof *below);
    double *known = below[feature->size - 1];
    uint32_t chosen = UINT32_MAX;
    size_t cuts = 0;

    for (uint32_t row = 0; row < set->rows; row++)
        for (uint32_t code = feature_code(feature, row); code < feature->size; code++)
            below[code][set->target.codes.at[row]] += shares[row];
    float total = (float)sum_of(known);
    float side = (float)(0.1 * total / CLASSES);
    side = side <= least ? (float)least : MIN(side, 25);
    for (uint32_t code = 0; code < feature->size; code++)
        cuts += MIN(sum_of(below[code]), sum_of(known) - sum_of(below[code])) >= side;
    *best = 0;
    for (uint32_t code = 0; cuts && code < feature->size; code++) {
        double above[CLASSES];
        for (size_t c = 0; c < CLASSES; c++)
            above[c] = known[c] - below[code][c];
        if (MIN(sum_of(below[code]), sum_of(above)) < MAX(side, least))
            continue;
        float gain =
            (1 - (1 - total / weight)) * (information(known) / total -
                                          (information(below[code]) + information(above)) / total) -
            (float)(log((double)cuts) / M_LN2 / weight);
        chosen = gain > *best ? code : chosen;
        *best = MAX(*best, gain);
    }
    free(below);
    return chosen;
}

/* Few or many distinct numbers; dense, with unknowns, or sparse with either sign. */
static struct training_set random_set(struct random *random)
{
    struct training_set set = {
        .rows = 4 + random_below(random, random_below(random, 3) ? 90 : MOST - 4),
        .target.size = CLASSES};
    size_t flavour = random_below(random, 3);
    size_t classes = random_below(random, 2) ? 2 : CLASSES;
    size_t noise = (size_t)2 << random_below(random, 4);
    size_t spread = random_below(random, 2) ? 4 : 400;
    struct coded_feature feature = {.kind = flavour == 2 ? FEATURE_SPARSE : FEATURE_NUMBER};

    for (uint32_t row = 0; row < set.rows; row++) {
        double number = row && !random_below(random, 3)
                            ? 0
                            : (double)random_below(random, 2 * spread) - (double)spread;
        array_push(
            &set.target.codes,
            (uint32_t)(random_below(random, noise) ? random_below(random, classes) : number > 1));
        if (flavour == 2 && number != 0)
            array_push(&feature.rows, row);
        if (flavour != 2 || number != 0)
            array_push(&feature.numbers, flavour == 1 && row % 5 == 1 ? NAN : number);
    }
    feature_rank(&feature, set.rows);
    array_push(&set.features, feature);
    return set;
}

/* Says whether there was a cut. Rows weigh 1, or with `fractions` one of so many weights. */
static bool check_set(const struct training_set *set, const double *phis, size_t least,
                      size_t fractions)
{
    struct criteria criteria = {set, least, .phis = phis};
    double weights[CLASSES] = {0};
    uint32_t rows[MOST];
    float shares[MOST] = {0};
    struct draft_tree draft;
    struct test_scratch scratch = {0};
    float gain;

    for (uint32_t row = 0; row < set->rows; row++) {
        shares[row] = fractions ? 1 / (float)(1 + row * row % fractions) : 1;
        weights[set->target.codes.at[rows[row] = row]] += shares[row];
    }
    draft_tree_init(&draft);
    draft_node_weigh(&draft.root, &draft, weights, CLASSES);
    struct sorted_rows *cases = sorted_rows_create(set, rows, set->rows);
    cases->weights = fractions ? shares : NULL;
    struct split_node here = {&criteria, cases, &draft.root, weights};
    struct test test = test_cuts(&here, cases->lists, &scratch);
    uint32_t wanted = naive_cut(set, shares, draft.root.weight, (double)least, &gain);
    CHECK(wanted == UINT32_MAX
              ? test.gain == NO_GAIN
              : test.gain == gain && cut_threshold(&here, cases->lists, test.place) == wanted);
    sorted_rows_free(cases);
    test_scratch_free(&scratch);
    draft_tree_free(&draft);
    return wanted != UINT32_MAX;
}

/* Against listing each branch's cases with their numbers. The first part overwrites the order. */
static void check_division(order_divide_function *divide, struct random *random)
{
    enum { CASES = 100, GAP = 6 };
    uint32_t order[CASES + 1], other[CASES + 1], at[CASES], wanted[2][CASES];
    uint32_t count = (uint32_t)random_below(random, CASES);
    uint32_t kinds = 2 + (uint32_t)random_below(random, 2);
    struct order_targets targets = {at, kinds == 3 ? 2 * CASES : NONE_SHARED, {0, GAP}};
    size_t sizes[2] = {0};
    size_t latest[2] = {0};

    random_order(random, order, count);
    for (size_t i = 0, number = 1; i < count; i++) {
        uint32_t kind = (uint32_t)random_below(random, random_below(random, 2) ? 1 : kinds);
        uint32_t place = 2 * order[i] + (kind == 2 ? targets.shared : 0);
        bool step = !random_below(random, 1 + count % 20);
        at[order[i]] = place + kind % 2;
        order[i] = 2 * order[i] + step;
        number += step;
        for (size_t b = 0; b < 2; b++) {
            if (kind != b && kind != 2)
                continue;
            wanted[b][sizes[b]++] =
                place - (kind == 2 ? targets.gaps[b] : 0) + (latest[b] != number);
            latest[b] = number;
        }
    }
    uint32_t *ends[2] = {order, other};
    divide(ends, order, count, targets);
    CHECK(ends[0] == order + sizes[0] && !memcmp(order, wanted[0], sizes[0] * sizeof *order));
    CHECK(ends[1] == other + sizes[1] && !memcmp(other, wanted[1], sizes[1] * sizeof *order));
}

/* Numbers that differ in their last digits, in their first, or not at all, or are unknown. */
static void check_ranks(struct random *random)
{
    enum { ROWS = 60 };
    struct coded_feature feature = {0};
    double numbers[ROWS];

    for (size_t row = 0; row < ROWS; row++) {
        numbers[row] =
            (double)random_below(random, 9) - 4 + 1e-12 * (double)random_below(random, 3);
        array_push(&feature.numbers, row % 9 ? numbers[row] : NAN);
    }
    feature_rank(&feature, ROWS);
    for (size_t row = 0; row < ROWS; row++)
        CHECK(row % 9 ? feature.numbers.at[feature.codes.at[row]] == numbers[row]
                      : feature.codes.at[row] == feature.size);
    for (size_t code = 1; code < feature.size; code++)
        CHECK(feature.numbers.at[code - 1] < feature.numbers.at[code]);
    feature_free(&feature);
}

static void check_error_estimate(void)
{
    static const float examples[][3] = {
        {1, 0, 0.750F}, {6, 0, 1.238F}, {16, 1, 2.507F}, {100, 10, 12.815F}};

    for (size_t i = 0; i < COUNT_OF(examples); i++)
        CHECK(fabsf(error_estimate(error_estimator_of(25), examples[i][0], examples[i][1]) -
                    examples[i][2]) < 0.0005);
    CHECK(error_estimate(error_estimator_of(100), 5, 0) == 0 &&
          error_estimate(error_estimator_of(0), 5, 0) == 5);
}

int main(void)
{
    double phis[MOST + 1];
    order_divide_function *widest = SIMD_WIDEST(order_divide);
    size_t found = 0;

    for (size_t n = 0; n <= MOST; n++)
        phis[n] = phi_by_logarithm((double)n);
    for (size_t seed = 0; seed < 1500; seed++) {
        struct random random = random_start(seed, 0);
        struct training_set set = random_set(&random);
        simd_limit(random_below(&random, 2) ? SIMD_SCALAR : SIMD_AVX2);
        found += check_set(&set, phis, seed % 10 ? 2 : 1 + seed % 31, seed % 2 * (seed % 23));
        training_set_free(&set);
        check_ranks(&random);
        check_division(widest && seed % 2 ? widest : order_divide_portable, &random);
    }
    CHECK(found > 200);
    check_error_estimate();
    return 0;
}
