#include "lib/kinds/forest/apply.h"

void split_series_init(struct split_series *series, const struct forest_tree *tree)
{
    uint8_t leaf_of[2 * MOST_BOOSTED_LEAVES] = {0}; /* where the rows that reach each node are */

    series->count = 0;
    for (uint32_t index = 0; index < tree->nodes.count; index++) {
        const struct forest_node *node = &tree->nodes.at[index];
        uint8_t leaf = leaf_of[index];
        if (forest_is_leaf(node)) {
            series->scores[leaf] = node->score;
            continue;
        }
        series->features[series->count] = node->feature;
        series->splits[series->count] = leaf_split_of(&node->passing, leaf, series->count + 1);
        leaf_of[index + 1] = leaf;
        leaf_of[node->otherwise] = (uint8_t)++series->count;
    }
}

void split_series_apply(const struct split_series *series, const struct bin_block *block,
                        uint8_t *leaves)
{
    leaves_split_function *split = SIMD_PICK(leaves_split);
    uint8_t room[BLOCK_ROWS];

    memset(leaves, 0, block->count);
    for (size_t s = 0; s < series->count; s++)
        split(leaves, block->bins(block, series->features[s], room), block->count,
              &series->splits[s]);
}

struct descent {
    const struct forest *forest;
    const struct bin_block *block;
    struct forest_place *places;
    uint8_t room[BLOCK_ROWS];
};

/* Puts the rows that pass first, and counts them. */
static size_t divide(struct descent *descent, const struct forest_node *test, uint32_t *rows,
                     size_t count)
{
    const uint8_t *bins = descent->block->bins(descent->block, test->feature, descent->room);
    size_t passed = 0;

    for (size_t i = 0; i < count; i++) {
        uint32_t row = rows[i];
        rows[i] = rows[passed];
        rows[passed] = row;
        passed += bin_set_has(&test->passing, bins[row]);
    }
    return passed;
}

/* Puts the rows that reach a leaf first, and counts them. */
// NOLINTNEXTLINE(misc-no-recursion): at most MOST_SMALL_DEPTH deep
static size_t descend(struct descent *descent, struct forest_place place, uint32_t *rows,
                      size_t count)
{
    const struct forest_tree *tree = &descent->forest->trees.at[place.tree];

    if (!count || place.node == tree->nodes.count)
        return 0;
    const struct forest_node *node = &tree->nodes.at[place.node];
    if (forest_is_leaf(node)) {
        for (size_t i = 0; i < count; i++)
            descent->places[rows[i]] = place;
        return count;
    }
    size_t passed = divide(descent, node, rows, count);
    return descend(descent, (struct forest_place){place.tree, place.node + 1}, rows, passed) +
           descend(descent, (struct forest_place){place.tree, node->otherwise}, rows + passed,
                   count - passed);
}

void forest_find_leaves(const struct forest *forest, const struct bin_block *block,
                        struct forest_place *places)
{
    struct descent descent = {forest, block, .places = places};
    uint32_t rows[BLOCK_ROWS] = {0};

    for (uint32_t row = 0; row < block->count; row++)
        rows[row] = row;
    for (size_t done = 0, tree = 0; done < block->count; tree++)
        done += descend(&descent, (struct forest_place){(uint32_t)tree, 0}, rows + done,
                        block->count - done);
}

static void softmax(double *probabilities, const double *scores, size_t step, size_t classes)
{
    double most = scores[0];
    double sum = 0;

    for (size_t k = 1; k < classes; k++)
        most = MAX(most, scores[k * step]);
    for (size_t k = 0; k < classes; k++)
        sum += probabilities[k] = exp(scores[k * step] - most);
    for (size_t k = 0; k < classes; k++)
        probabilities[k] /= sum;
}

static void classify_boosted(const struct forest *forest, const struct bin_block *block,
                             double *probabilities)
{
    size_t classes = forest->classes.count;
    double *scores = memory_zeroed(classes * block->count, sizeof *scores);
    struct split_series series;
    uint8_t leaves[BLOCK_ROWS];

    for (size_t t = 0; t < forest->trees.count; t++) {
        const struct forest_tree *tree = &forest->trees.at[t];
        double *sums = scores + tree->class * block->count;
        split_series_init(&series, tree);
        split_series_apply(&series, block, leaves);
#pragma GCC unroll 4
        for (size_t row = 0, count = block->count; row < count; row++)
            sums[row] += series.scores[leaves[row]];
    }
    for (size_t row = 0; row < block->count; row++)
        softmax(probabilities + row * classes, scores + row, block->count, classes);
    free(scores);
}

void forest_classify(const struct forest *forest, const struct bin_block *block,
                     double *probabilities)
{
    size_t classes = forest->classes.count;
    struct forest_place places[BLOCK_ROWS];

    if (forest->form == FOREST_BOOST) {
        classify_boosted(forest, block, probabilities);
        return;
    }
    forest_find_leaves(forest, block, places);
    for (size_t row = 0; row < block->count; row++) {
        const struct forest_tree *tree = &forest->trees.at[places[row].tree];
        memcpy(probabilities + row * classes,
               forest_leaf_probabilities(forest, tree, &tree->nodes.at[places[row].node]),
               classes * sizeof *probabilities);
    }
}
