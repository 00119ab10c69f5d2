#include "lib/gmdh/influence.h"

#include "lib/base/simd.h"
#include "lib/base/team.h"
#include "lib/gmdh/pooled.h"

enum { LANES = 8 };

typedef double block_values[FACTOR_ROWS];

struct measuring {
    struct influence *influence;
    block_values *columns; /* for each thread: the standard terms, and then inverse times those */
    double *sums;          /* for each block: its variances, and then its counts */
};

static double dot(const block_values a, const block_values b)
{
    double lanes[LANES] = {0};
    double sum = 0;

    for (size_t row = 0; row < FACTOR_ROWS; row += LANES)
#pragma omp simd
        for (size_t lane = 0; lane < LANES; lane++)
            lanes[lane] += a[row + lane] * b[row + lane];
    for (size_t lane = 0; lane < LANES; lane++)
        sum += lanes[lane];
    return sum;
}

/* Gives the number of rows in which it was not 0. The rows past the block's are. */
static size_t load_standard(const struct influence *influence, size_t term, struct row_block block,
                            const double *roots, double *restrict column)
{
    double mean = pooled_mean(influence->equations, term);
    double unit = influence->equations->units[term];
    size_t nonzero = 0;

    term_values(influence->terms, term, block, column);
    for (size_t row = 0; row < block.count; row++) {
        nonzero += column[row] != 0;
        column[row] = (column[row] - mean) * unit * roots[row];
    }
    memset(column + block.count, 0, (FACTOR_ROWS - block.count) * sizeof *column);
    return nonzero;
}

static void measure_block(void *context, size_t index)
{
    const struct measuring *measuring = context;
    const struct influence *influence = measuring->influence;
    size_t count = influence->fitted->count;
    struct row_block block = sample_block(influence->sample, index);
    block_values *columns = measuring->columns + team_member() * 2 * count,
                 *solved = columns + count;
    const double **vectors = memory_resize(NULL, count, sizeof *vectors);
    double *sums = measuring->sums + 2 * count * index;
    block_values room, leverages = {0}, squares = {0};
    const double *roots = block_roots(block, room);
    double of_mean = influence->equations->centred ? 1 / pooled_size(influence->equations) : 0;

    for (size_t i = 0; i < count; i++) {
        sums[count + i] =
            (double)load_standard(influence, influence->fitted->at[i], block, roots, columns[i]);
        vectors[i] = columns[i];
    }
    memset(solved, 0, count * sizeof *solved);
    for (size_t i = 0; i < count; i++) {
        SIMD_PICK(vectors_add)
        (solved[i], vectors, influence->inverse + i * influence->stride, count, FACTOR_ROWS);
        for (size_t row = 0; row < FACTOR_ROWS; row++) {
            leverages[row] += solved[i][row] * columns[i][row];
            solved[i][row] *= solved[i][row];
        }
    }
    for (size_t row = 0, at = index * FACTOR_ROWS; row < block.count; row++, at++) {
        double weight = roots[row] * roots[row];
        double leverage = MIN(leverages[row] + weight * of_mean, MOST_LEVERAGE);
        influence->left_out[at] = influence->residuals[at] / (1 - leverage);
        squares[row] = weight * influence->left_out[at] * influence->left_out[at];
    }
    for (size_t i = 0; i < count; i++)
        sums[i] = dot(solved[i], squares);
    free(vectors);
}

void influence_measure(struct influence *influence)
{
    struct measuring measuring = {.influence = influence};
    size_t count = influence->fitted->count;
    size_t blocks = sample_blocks(influence->sample);

    ALLOCATE(influence->left_out, influence->sample->count);
    ALLOCATE(influence->variances, 2 * count);
    influence->nonzero = influence->variances + count;
    ALLOCATE(measuring.sums, 2 * count * blocks);
    measuring.columns = memory_aligned(team_size() * 2 * count, sizeof(block_values));
    team_for(blocks, measure_block, &measuring);
    for (size_t block = 0; block < blocks; block++)
        for (size_t i = 0; i < 2 * count; i++)
            influence->variances[i] += measuring.sums[2 * count * block + i];
    free(measuring.columns);
    free(measuring.sums);
}

void influence_free(struct influence *influence)
{
    free(influence->left_out);
    free(influence->variances);
}
