/* The kernels of small trees, rules and boosting against their definitions, in each form. */
#include <math.h>
#include <string.h>

#include "kernels/newton.h"
#include "lib/base/memory.h"
#include "lib/base/random.h"
#include "tests/unit/check.h"

enum { ROWS = 1000, OUTPUTS = 3, WIDTH = 4099, COLUMNS = 7, LANES = 3 };

static struct random draws;

static void check_bins(size_t bound_count)
{
    double bounds[MOST_VALUE_BINS];
    double numbers[ROWS - 1] = {NAN, INFINITY, -INFINITY};
    uint8_t bins[COUNT_OF(numbers)];

    for (size_t i = 0; i < bound_count; i++)
        bounds[i] = 2 * (double)i;
    for (size_t i = 3; i < COUNT_OF(numbers); i++)
        numbers[i] = (double)random_below(&draws, 2 * bound_count + 3) - 1;
    bins_of_numbers(bins, numbers, COUNT_OF(numbers), bounds, bound_count);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        size_t bin = numbers[i] >= -INFINITY;
        for (size_t b = 0; b < bound_count; b++)
            bin += bounds[b] < numbers[i];
        CHECK(bins[i] == bin);
    }
}

static void check_split(struct bin_set passing, bool is_range)
{
    struct leaf_split split = leaf_split_of(&passing, 1, 200);
    uint8_t bins[ROWS], before[ROWS], leaves[ROWS];
    struct row_word rows[ROWS], spare[ROWS];
    size_t passed = 0;

    CHECK(split.is_range == is_range);
    for (uint32_t i = 0; i < ROWS; i++) {
        bins[i] = (uint8_t)i;
        leaves[i] = before[i] = (uint8_t)(i < BINS ? 1 : random_below(&draws, 3));
        rows[i] = (struct row_word){.row = i};
        passed += bin_set_has(&passing, bins[i]);
    }
    SIMD_PICK(leaves_split)(leaves, bins, ROWS, &split);
    CHECK(rows_partition(rows, spare, ROWS, bins, &passing) == passed);
    for (size_t i = 0; i < ROWS; i++) {
        CHECK(leaves[i] == (before[i] == 1 && !bin_set_has(&passing, bins[i]) ? 200 : before[i]));
        CHECK(bin_set_has(&passing, bins[rows[i].row]) == (i < passed));
        CHECK(!i || i == passed || rows[i - 1].row < rows[i].row);
    }
}

static void check_splits(void)
{
    for (size_t last = 1; last <= MOST_VALUE_BINS; last++) {
        struct bin_set sets[] = {bins_up_to(last), bins_above(last)};
        CHECK(bin_set_first(&sets[0], false) == last + 1 &&
              bin_set_first(&sets[1], true) == last + 1);
        for (size_t i = 0; i < 2; i++) {
            check_split(sets[i], true);
            bits_set(sets[i].words, MISSING_BIN);
            check_split(sets[i], true);
        }
    }
    check_split((struct bin_set){0}, false);
    check_split((struct bin_set){{random_word(&draws), random_word(&draws), random_word(&draws),
                                  random_word(&draws)}},
                false);
}

/* The table is wide enough to be prefetched. Each row also has one sparse entry. */
static void check_histogram(size_t lanes)
{
    static uint8_t cells[ROWS * WIDTH];
    uint64_t found[(COLUMNS + 1) * BINS * LANES] = {0};
    uint64_t wanted[COUNT_OF(found)] = {0};
    struct histogram_column columns[COLUMNS];
    struct row_word rows[ROWS];
    size_t starts[ROWS + 1] = {0};
    uint32_t entries[ROWS];

    for (uint32_t c = 0; c < COLUMNS; c++)
        columns[c] = (struct histogram_column){500 * c, BINS * c};
    for (uint32_t i = 0; i < ROWS; i++) {
        rows[i] = (struct row_word){i, (uint16_t)random_below(&draws, lanes),
                                    .word = random_word(&draws)};
        for (size_t c = 0; c <= COLUMNS; c++) {
            uint8_t bin = cells[(size_t)i * WIDTH + 500 * c] = (uint8_t)random_word(&draws);
            wanted[(BINS * c + bin) * lanes + rows[i].lane] += rows[i].word;
            entries[i] = BINS + bin;
        }
        starts[i + 1] = i + 1;
    }
    histogram_fill(found, lanes,
                   &(struct histogram_source){cells, WIDTH, columns, COLUMNS, starts, entries,
                                              (uint32_t[]){0, COLUMNS * BINS}},
                   rows, ROWS);
    CHECK(memcmp(found, wanted, sizeof found) == 0);
}

static void check_softmax(const struct scored_rows *rows)
{
    float sizes[OUTPUTS];

    SIMD_PICK(rows_softmax)(rows, 0, ROWS, sizes);
    for (size_t k = 0; k < rows->outputs; k++) {
        double size = 0;
        for (size_t i = 0; i < ROWS; i++) {
            double sum = rows->outputs == 1;
            for (size_t j = 0; j < rows->outputs; j++)
                sum += exp((double)rows->scores[j * ROWS + i]);
            double p = exp((double)rows->scores[k * ROWS + i]) / sum;
            CHECK(fabs(rows->probabilities[k * ROWS + i] - p) <= 2e-5 * p + 1e-11);
            size += rows->weights[i] * fabs(p - (rows->labels[i] == output_class(rows, k)));
        }
        CHECK(fabs(sizes[k] - size) <= 1e-4 * size);
    }
}

static void check_draw(const struct scored_rows *rows)
{
    struct row_draw draw = {rows, 0, 0.4F, 0.1F, 1000, (uint32_t)random_word(&draws)};
    struct row_word drawn[ROWS], portable[ROWS];
    size_t count = SIMD_PICK(rows_draw)(drawn, &draw, 0, ROWS);
    double expected = 0;

    CHECK(rows_draw_portable(portable, &draw, 0, ROWS) == count);
    CHECK(memcmp(drawn, portable, count * sizeof *drawn) == 0);
    for (size_t i = 0, next = 0; i < ROWS; i++) {
        double p = rows->probabilities[i];
        double g = rows->weights[i] * (p - (rows->labels[i] == output_class(rows, 0)));
        double chance = rows->weights[i] > 0 ? fmin(1, draw.slope * fabs(g) + draw.base) : 0;
        expected += chance;
        if (next == count || drawn[next].row != i)
            continue;
        uint64_t word = drawn[next++].word;
        CHECK(fabs(word_gradient(word) - g * draw.scale / chance) < 1.01);
        CHECK(fabs(word_curvature(word) - rows->weights[i] * p * (1 - p) * draw.scale / chance) <
              1.01);
    }
    CHECK(fabs((double)count - expected) < 4 * sqrt(expected));
}

static void check_gradients(size_t outputs)
{
    uint32_t labels[ROWS];
    float weights[ROWS], scores[OUTPUTS * ROWS], probabilities[OUTPUTS * ROWS];
    struct scored_rows rows = {labels, weights, outputs, ROWS, scores, probabilities};

    for (size_t i = 0; i < COUNT_OF(scores); i++) {
        scores[i] = (float)(random_normal(&draws) * (i % 10 ? 2 : 100));
        labels[i % ROWS] = (uint32_t)random_below(&draws, MAX(outputs, 2));
        weights[i % ROWS] = (float)random_below(&draws, 4);
    }
    check_softmax(&rows);
    check_draw(&rows);
}

static void check_cuts(cuts_score_function *score_cuts, size_t count)
{
    struct cut_limits limits = {300, 1500};
    uint64_t bins[BINS];
    float scores[BINS], portable[BINS];
    uint64_t total = 0;

    for (size_t i = 0; i < BINS; i++) {
        bins[i] = (random_below(&draws, 4001) - 2000) << 32 | random_below(&draws, 1000);
        total += i <= count ? bins[i] : 0;
    }
    float best = score_cuts(scores, bins, count, bins[count], total, limits);
    CHECK(best == cuts_score_portable(portable, bins, count, bins[count], total, limits));
    double g = word_gradient(bins[count]), h = word_curvature(bins[count]);
    for (size_t i = 0; i < count; i++) {
        g += word_gradient(bins[i]);
        h += word_curvature(bins[i]);
        double other_g = word_gradient(total) - g, other_h = word_curvature(total) - h;
        double score = fmin(h, other_h) < limits.least_curvature
                           ? 0
                           : g * g / (h + limits.l2) + other_g * other_g / (other_h + limits.l2);
        CHECK(scores[i] == portable[i] && scores[i] <= best);
        CHECK(fabs(scores[i] - score) <= 1e-5 * score);
    }
}

int main(void)
{
    cuts_score_function *widest = SIMD_WIDEST(cuts_score);

    for (enum simd level = SIMD_SCALAR; level <= SIMD_AVX2; level++) {
        simd_limit(level);
        for (size_t count = 0; count <= MOST_VALUE_BINS; count += count < 20 ? 1 : 39) {
            check_bins(count);
            check_cuts(SIMD_PICK(cuts_score), count);
            if (widest)
                check_cuts(widest, count);
        }
        check_splits();
        check_histogram(1);
        check_histogram(LANES);
        check_gradients(1);
        check_gradients(OUTPUTS);
    }
    return 0;
}
