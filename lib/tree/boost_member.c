#include "lib/tree/boost_member.h"

/* Where rows are drawn by |g|, each also has this share of the mean |g| to its credit. */
#define GRADIENT_FLOOR 0.3
#define FEWEST_DRAWN 2000.0
#define MOST_DRAWN 150000.0

#define LEAST_PROBABILITY 1e-6F
#define LEAST_GRADIENT_SUM 1e-3

void member_init(struct member *member, const struct binned_table *table, size_t outputs)
{
    size_t stride = divide_up(table->rows, NEWTON_LANES) * NEWTON_LANES;
    size_t blocks = binned_table_blocks(table);

    *member = (struct member){.table = table};
    memcpy(ALLOCATE(member->labels, stride), table->labels, table->rows * sizeof *table->labels);
    ALLOCATE(member->weights, stride);
    member->rows = (struct scored_rows){member->labels, member->weights, outputs, .stride = stride};
    ALLOCATE(member->rows.scores, outputs * stride);
    ALLOCATE(member->rows.probabilities, outputs * stride);
    ALLOCATE(member->gradient_sizes, blocks * outputs);
    ALLOCATE(member->losses, blocks);
}

void member_free(struct member *member)
{
    free(member->labels);
    free(member->weights);
    free(member->rows.scores);
    free(member->rows.probabilities);
    array_free(&member->held);
    free(member->gradient_sizes);
    free(member->losses);
}

static void update_probabilities(const struct member *member, size_t block)
{
    rows_softmax_function *softmax = SIMD_PICK(rows_softmax);
    size_t first = block * BLOCK_ROWS;

    softmax(&member->rows, first, MIN(BLOCK_ROWS, member->rows.stride - first),
            member->gradient_sizes + block * member->rows.outputs);
}

void member_learn_held(struct member *member)
{
    while (member->held.count)
        member_learn(member, member->held.at[--member->held.count]);
    for (size_t block = 0; block < binned_table_blocks(member->table); block++)
        update_probabilities(member, block);
}

static void add_scores(float *scores, const struct split_series *tree,
                       const struct bin_block *block)
{
    float leaf_scores[MOST_BOOSTED_LEAVES];
    uint8_t leaves[BLOCK_ROWS];

    for (size_t leaf = 0; leaf <= tree->count; leaf++)
        leaf_scores[leaf] = (float)tree->scores[leaf];
    split_series_apply(tree, block, leaves);
#pragma GCC unroll 4
    for (size_t row = 0, count = block->count; row < count; row++)
        scores[row] += leaf_scores[leaves[row]];
}

static double measure_loss(const struct member *member, size_t first, size_t end)
{
    const struct scored_rows *rows = &member->rows;
    const index_array *held = &member->held;
    double loss = 0;

    for (size_t i = indices_below(held, first); i < held->count && held->at[i] < end; i++) {
        uint32_t row = held->at[i];
        uint32_t class = rows->labels[row];
        float given = rows->outputs > 1 ? rows->probabilities[class * rows->stride + row]
                                        : fabsf((float)!class - rows->probabilities[row]);
        loss -= binned_weight(member->table, row) * logf(MAX(given, LEAST_PROBABILITY));
    }
    return loss;
}

void member_add_trees(const struct member *member, const struct split_series *trees, size_t block)
{
    struct table_block rows = binned_table_block(member->table, block);

    for (size_t output = 0; output < member->rows.outputs; output++)
        add_scores(member->rows.scores + output * member->rows.stride + rows.first, &trees[output],
                   &rows.base);
    update_probabilities(member, block);
    member->losses[block] = measure_loss(member, rows.first, rows.first + rows.base.count);
}

double member_held_loss(const struct member *member)
{
    double loss = 0;

    for (size_t block = 0; block < binned_table_blocks(member->table); block++)
        loss += member->losses[block];
    return loss;
}

/*
 * The scale makes the most of a word. No row adds more than |g| + 1 / slope, or |g| / base, before
 * scaling, and all of them together come to 2^30 at most after it.
 */
struct row_draw member_plan_draw(const struct member *member, size_t output, double share,
                                 bool by_gradient)
{
    struct row_draw draw = {&member->rows, output, .base = (float)share};
    double learned = (double)member->learned;
    double sum = LEAST_GRADIENT_SUM;

    for (size_t block = 0; block < binned_table_blocks(member->table); block++)
        sum += member->gradient_sizes[block * member->rows.outputs + output];
    if (by_gradient) {
        share = fmin(fmax(share, FEWEST_DRAWN / learned), MOST_DRAWN / learned);
        draw.slope = (float)(share * learned / sum / (1 + GRADIENT_FLOOR));
        draw.base = (float)(share * GRADIENT_FLOOR / (1 + GRADIENT_FLOOR));
    }
    draw.scale = (float)(0x1p30 / sum / (1 + (1 + GRADIENT_FLOOR) / share));
    return draw;
}
