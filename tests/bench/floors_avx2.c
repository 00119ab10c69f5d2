/*
 * Each hot kernel on one thread, beside its floor: a bare loop that does only the kernel's vector
 * operations, its loads, or its fetches of random cache lines. Prints rows for tests/bench/run.
 */
#include <immintrin.h>
#include <stdio.h>

#include "kernels/normal.h"
#include "kernels/offspring.h"
#include "kernels/product.h"
#include "kernels/selection.h"
#include "lib/base/pipeline.h"
#include "lib/tree/candidate.h"
#include "tests/unit/random_scores.h"
#include "tests/unit/random_vectors.h"

enum { ROUNDS = 7, STEPS = 1 << 20 };

/* The nanoseconds that a statement takes for each of its `units`, in the best of some rounds. */
#define NANOSECONDS(units, ...)                           \
    __extension__({                                       \
        double least = INFINITY;                          \
        for (int round = 0; round < ROUNDS; round++) {    \
            double begun = clock_seconds();               \
            __VA_ARGS__;                                  \
            least = fmin(least, clock_seconds() - begun); \
        }                                                 \
        least * 1e9 / (double)(units);                    \
    })

/* Keeps the compiler from dropping or merging the work behind a vector. */
#define KEEP(vector) __asm__ volatile("" : "+x"(vector))

static struct random draws;

/* Twelve chains at once: all of multiply-adds, or else two in three of logic, for any unit. */
ALWAYS_INLINE void operate(bool only_fma)
{
    __m256d chains[12] = {0};
    __m256d factor = {0};

    KEEP(factor);
    for (size_t step = 0; step < STEPS; step++)
#pragma GCC unroll 12
        for (size_t c = 0; c < COUNT_OF(chains); c++) {
            chains[c] = only_fma || c % 3 == 0 ? _mm256_fmadd_pd(factor, factor, chains[c])
                                               : _mm256_and_pd(factor, chains[c]);
            KEEP(chains[c]);
        }
}

static double operation_time(bool only_fma)
{
    return only_fma ? NANOSECONDS(12 * STEPS, operate(true))
                    : NANOSECONDS(12 * STEPS, operate(false));
}

static double load_time(void)
{
    static volatile uint64_t words[12];

    return NANOSECONDS(
        12 * STEPS, for (size_t step = 0; step < STEPS; step++) {
            _Pragma("GCC unroll 12") for (size_t i = 0; i < COUNT_OF(words); i++)(void) words[i];
        });
}

/* To read `run` lines in a row, from a random place in so many bytes. */
ALWAYS_INLINE double fetch_time(size_t bytes, size_t run)
{
    __m256i *table = memory_aligned(bytes / sizeof *table + 2 * run, sizeof *table);
    uint32_t *places = memory_zeroed(STEPS, sizeof *places);
    __m256i halves[2] = {0};

    for (size_t step = 0; step < STEPS; step++)
        places[step] = 2 * (uint32_t)random_below(&draws, bytes / CACHE_LINE);
    double time = NANOSECONDS(
        STEPS, for (size_t step = 0; step < STEPS; step++) {
            for (size_t i = 0; i < 2 * run; i++)
                halves[i % 2] = _mm256_or_si256(halves[i % 2], table[places[step] + i]);
        });
    KEEP(halves[0]);
    KEEP(halves[1]);
    free(table);
    free(places);
    return time;
}

static void report(const char *kernel, double time, const char *work, double floor)
{
    printf("| %s | %.3g ns | %s: %.3g ns | %.1f times the floor |\n", kernel, time, work, floor,
           time / floor);
}

static void time_cover(void)
{
    enum { ROWS = 12625, COLS = 128, ANCHORS = 20 };
    static uint32_t partners[ROWS], sizes[ROWS];
    struct bit_matrix matrix;

    CHECK(bit_matrix_init(&matrix, ROWS, COLS));
    for (uint32_t row = 0; row < ROWS; row++) {
        partners[row] = row;
        for (uint32_t col = 0; col < COLS; col++)
            bit_matrix_set_row(&matrix, row, &col, random_below(&draws, 2));
    }
    struct cover_job job = {&matrix, .partners = partners, .count = ROWS, .sizes = sizes};
    double time =
        NANOSECONDS(matrix.bands * ANCHORS * ROWS,
                    for (job.anchor = 0; job.anchor < ANCHORS; job.anchor++) cover_find(&job));
    report("BiBit: a pattern against 512 rows", time, "8 lines out of 128 KiB",
           8 * fetch_time(128 * KIB, 1));
    bit_matrix_free(&matrix);
}

/* For each bicluster. */
static double msr_time(size_t rows, size_t cols, size_t count, size_t height, size_t width)
{
    uint64_t *marks = memory_zeroed(bits_words(MAX(rows, cols)), sizeof *marks);
    struct msr_sample sample;

    msr_sample_init(&sample, rows, cols, CELLS_DECIMAL);
    for (size_t side = 0; side < 2; side++) {
        size_t size = side ? width : height;
        for (size_t k = 0; k < count; k++) {
            random_subset(&draws, side ? cols : rows, size, marks,
                          array_extend(&sample.members[side], size));
            array_push(&sample.starts[side], sample.members[side].count);
        }
    }
    struct msr_job job = {&sample.matrix,
                          count,
                          {sample.starts[0].at, sample.members[0].at},
                          {sample.starts[1].at, sample.members[1].at},
                          .limit = INFINITY,
                          .scores = array_resize(&sample.scores, count)};
    double time = NANOSECONDS(count, msr_score(&job));
    msr_sample_free(&sample);
    free(marks);
    return time;
}

static void time_msr(void)
{
    report("MSR, 30 x 30 of 54,675 x 65: a row", msr_time(54675, 65, 20000, 30, 30) / 30,
           "5 lines out of 14 MB", fetch_time(sizeof(int32_t) * 54675 * 65, 5));
    report("MSR, 1712 x 1726: four cells", 4 * msr_time(8555, 5177, 80, 1712, 1726) / (1712 * 1726),
           "9 operations", 9 * operation_time(false));
}

static void time_counting(void)
{
    enum { STRIPES = 150, CALLS = 5000 };
    static _Alignas(CACHE_LINE) uint64_t bits[COLUMNS_AT_ONCE + 1][STRIPES * STRIPE_WORDS];
    const uint64_t *bitsets[] = {bits[1], bits[2], bits[3], bits[4]};
    uint32_t stripes[STRIPES];
    uint32_t counts[COLUMNS_AT_ONCE];
    struct selection selection = {bits[0], stripes, .used = STRIPES};

    for (uint32_t stripe = 0; stripe < STRIPES; stripe++)
        stripes[stripe] = stripe;
    double time = NANOSECONDS(CALLS * STRIPES * COLUMNS_AT_ONCE,
                              for (int call = 0; call < CALLS; call++)
                                  stripes_count_avx2(&selection, bitsets, counts));
    report("rules: an item in 256 baskets", time, "7 operations", 7 * operation_time(false));
}

static void time_centroids(void)
{
    enum { DOCUMENTS = 18000, TERMS = 40000, K = 20 };
    struct vector_sample sample = random_vectors(&draws, DOCUMENTS, TERMS, 200);
    struct centroids centroids;
    float dots[K + SUMS_PER_VECTOR];

    centroids_init(&centroids, &sample.vectors, K);
    double time = NANOSECONDS(sample.values.count,
                              for (size_t row = 0; row < DOCUMENTS; row++)
                                  centroids_dot_avx2(&centroids, &sample.vectors, row, dots));
    report("clusters: a term against 20 centroids", time, "2 lines out of 4 MB",
           fetch_time(sizeof(int32_t) * TERMS * centroids.width, 2));
    centroids_free(&centroids);
    vector_sample_free(&sample);
}

static void time_product(void)
{
    enum { ROWS = 96, DEPTH = 256, COLUMNS = 208, CALLS = 100 };
    float *cells = memory_aligned((size_t)(ROWS + DEPTH) * (DEPTH + COLUMNS), sizeof *cells);
    struct product product = {.rows = ROWS,
                              .depth = DEPTH,
                              .columns = COLUMNS,
                              .left = cells,
                              .row_step = DEPTH,
                              .depth_step = 1,
                              .right = cells + ROWS * DEPTH,
                              .right_stride = COLUMNS,
                              .out = cells + (ROWS + COLUMNS) * DEPTH,
                              .out_stride = COLUMNS};
    double time =
        NANOSECONDS(CALLS * ROWS * DEPTH * COLUMNS / 8.0,
                    for (int call = 0; call < CALLS; call++) product_block_avx2(&product));

    report("dense product: eight products", time, "1 multiply-add", operation_time(true));
    free(cells);
}

static void time_regression(void)
{
    enum { WIDTH = 1008, DEPTH = 512, CALLS = 5000 };
    double *cells = memory_aligned((size_t)WIDTH * (DEPTH + WIDTH), sizeof *cells);
    double *matrix = cells + (size_t)WIDTH * DEPTH;

    for (double *cell = cells; cell < matrix; cell++)
        *cell = 1 + random_uniform(&draws);
    struct normal_update update = {{cells, WIDTH, DEPTH}, 1, matrix, WIDTH};
    double time = NANOSECONDS(WIDTH * WIDTH * DEPTH / 8.0,
                              for (size_t piece = 0; piece < normal_pieces(&update); piece++)
                                  normal_add_piece(&update, piece));
    report("normal matrices: four products", time, "1 multiply-add", operation_time(true));

    double(*rows)[WIDTH] = (double(*)[WIDTH])cells;
    struct term_products products = {WIDTH, {rows[0], rows[1]}, {rows[2], rows[3]}, 1};
    struct relaxed model = {
        {rows[4], rows[5]}, {1, 0}, {rows[4], rows[5]}, {rows[6], rows[7]}, 1, 1, 1};
    time = NANOSECONDS(CALLS * WIDTH / 4.0, for (int call = 0; call < CALLS; call++)
                                                relaxed_score_avx2(matrix, &model, &products));
    report("GRIA: four candidates", time, "27 operations", 27 * operation_time(false));
    free(cells);
}

static double cut_time(uint32_t classes)
{
    enum { CASES = 20000, CALLS = 50, MOST_CLASSES = 10 };
    static double phis[CASES + 1];
    static uint32_t rows[CASES];
    struct training_set set = {.rows = CASES, .target.size = classes};
    struct coded_feature feature = {.kind = FEATURE_NUMBER};
    struct test_scratch scratch = {0};
    struct draft_tree draft;
    double weights[MOST_CLASSES] = {0};

    for (uint32_t row = 0; row < CASES; row++) {
        phis[row + 1] = phi_by_logarithm(row + 1.0);
        array_push(&feature.numbers, random_uniform(&draws));
        array_push(&set.target.codes, (uint32_t)random_below(&draws, classes));
        weights[set.target.codes.at[rows[row] = row]]++;
    }
    feature_rank(&feature, CASES);
    array_push(&set.features, feature);
    draft_tree_init(&draft);
    draft_node_weigh(&draft.root, &draft, weights, classes);
    struct sorted_rows *cases = sorted_rows_create(&set, rows, CASES);
    struct split_node here = {&(struct criteria){&set, 2, .phis = phis}, cases, &draft.root,
                              weights};
    double time = NANOSECONDS(CALLS * CASES, for (int call = 0; call < CALLS; call++)
                                                 test_cuts(&here, cases->lists, &scratch));
    sorted_rows_free(cases);
    test_scratch_free(&scratch);
    draft_tree_free(&draft);
    training_set_free(&set);
    return time;
}

int main(void)
{
    time_cover();
    time_msr();
    time_counting();
    time_centroids();
    time_product();
    time_regression();
    report("trees: a case in the search for a cut, 2 classes", cut_time(2), "4 loads",
           4 * load_time());
    report("the same, 10 classes", cut_time(10), "10 loads", 10 * load_time());
    return 0;
}
