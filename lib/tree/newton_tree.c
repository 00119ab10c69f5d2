/*
 * Each part of the table draws its own rows, and divides them among the nodes. At each level it
 * sums those of the smaller child of every test. The larger child takes over its parent's
 * histogram, less those.
 */
#include "lib/tree/newton_tree.h"

#include "lib/base/team.h"
#include "lib/tree/newton_cut.h"

enum { MOST_NODES = 2 * MOST_BOOSTED_LEAVES - 1 };

struct growing_node {
    struct forest_node node;
    uint64_t total;
    uint64_t passed;
    uint64_t *histogram;
    size_t child; /* the first; the second follows it */
};

struct part {
    size_t first; /* among the table's rows */
    size_t count;
    struct row_word *rows;
    struct row_word *spare;
    uint8_t *room; /* for a sparse column */
    struct {
        uint32_t first;
        uint32_t count;
    } ranges[MOST_NODES];  /* among `rows`, for each node */
    word_array histograms; /* one for each of `divided`, but the first part fills the nodes' own */
    uint64_t total;
};

struct newton_grower {
    const struct binned_table *table;
    ARRAY(struct part) parts;
    struct histogram_layout layout;
    word_array histograms[MOST_BOOSTED_LEAVES];
    size_t histograms_taken;

    const struct newton_job *job;
    struct cut_finder finder;
    struct growing_node nodes[MOST_NODES]; /* level by level */
    size_t node_count;
    size_t divided[MOST_BOOSTED_LEAVES]; /* the latest tests whose children may get tests */
    size_t divided_count;
};

struct newton_grower *newton_grower_create(const struct binned_table *table, size_t parts)
{
    struct newton_grower *grower = memory_zeroed(1, sizeof *grower);
    size_t vectors = divide_up(table->rows, NEWTON_LANES);

    grower->table = table;
    array_pad(&grower->parts, parts);
    for (size_t p = 0; p < parts; p++) {
        struct part *part = &grower->parts.at[p];
        part->first = p * vectors / parts * NEWTON_LANES;
        part->count = (p + 1) * vectors / parts * NEWTON_LANES - part->first;
        ALLOCATE(part->rows, part->count);
        ALLOCATE(part->spare, part->count);
        ALLOCATE(part->room, table->rows);
    }
    return grower;
}

void newton_grower_free(struct newton_grower *grower)
{
    if (!grower)
        return;
    for (struct part *part = grower->parts.at; part < grower->parts.at + grower->parts.count;
         part++) {
        free(part->rows);
        free(part->spare);
        free(part->room);
        array_free(&part->histograms);
    }
    array_free(&grower->parts);
    for (size_t i = 0; i < MOST_BOOSTED_LEAVES; i++)
        array_free(&grower->histograms[i]);
    histogram_layout_free(&grower->layout);
    free(grower);
}

/* Sums a part's rows of a node. `slot` tells the node from the others of its level. */
static void sum_rows(const struct newton_grower *grower, struct part *part, size_t node,
                     size_t slot)
{
    size_t size = grower->layout.size;
    uint64_t *histogram = part == grower->parts.at ? grower->nodes[node].histogram
                                                   : part->histograms.at + slot * size;

    memset(histogram, 0, size * sizeof *histogram);
    histogram_fill(histogram, 1, &grower->layout.source, part->rows + part->ranges[node].first,
                   part->ranges[node].count);
}

static void join_parts(const struct newton_grower *grower, uint64_t *restrict histogram,
                       size_t slot)
{
    size_t size = grower->layout.size;

    for (size_t p = 1; p < grower->parts.count; p++) {
        const uint64_t *own = grower->parts.at[p].histograms.at + slot * size;
        for (size_t bin = 0; bin < size; bin++)
            histogram[bin] += own[bin];
    }
}

static void reserve_slots(struct newton_grower *grower, size_t slots)
{
    for (size_t p = 1; p < grower->parts.count; p++)
        (void)array_resize(&grower->parts.at[p].histograms, slots * grower->layout.size);
}

static uint64_t *take_histogram(struct newton_grower *grower)
{
    word_array *histogram = &grower->histograms[grower->histograms_taken++];

    return array_resize(histogram, grower->layout.size);
}

static bool may_get_test(const struct newton_grower *grower, const struct growing_node *node)
{
    return word_curvature(node->total) >= 2 * grower->finder.limits.least_curvature;
}

static void choose_test(const struct newton_grower *grower, struct growing_node *node)
{
    if (may_get_test(grower, node))
        node->passed =
            cut_finder_choose(&grower->finder, &node->node, node->histogram, node->total);
}

static void draw_part(void *context, size_t p)
{
    const struct newton_grower *grower = context;
    struct part *part = &grower->parts.at[p];
    size_t count = SIMD_PICK(rows_draw)(part->rows, &grower->job->draw, part->first, part->count);
    uint64_t total = 0;

    for (size_t i = 0; i < count; i++)
        total += part->rows[i].word;
    part->total = total;
    part->ranges[0].count = (uint32_t)count;
    sum_rows(grower, part, 0, 0);
}

static void add_node(struct newton_grower *grower, uint64_t total)
{
    grower->nodes[grower->node_count++] =
        (struct growing_node){.node.feature = NO_FEATURE, .total = total};
}

static void grow_root(struct newton_grower *grower)
{
    struct growing_node *root = grower->nodes;

    grower->node_count = grower->histograms_taken = 0;
    add_node(grower, 0);
    root->histogram = take_histogram(grower);
    reserve_slots(grower, 1);
    team_for(grower->parts.count, draw_part, grower);
    join_parts(grower, root->histogram, 0);
    for (size_t p = 0; p < grower->parts.count; p++)
        root->total += grower->parts.at[p].total;
    choose_test(grower, root);
}

static void divide_part(void *context, size_t p)
{
    const struct newton_grower *grower = context;
    const struct binned_table *table = grower->table;
    struct part *part = &grower->parts.at[p];

    for (size_t slot = 0; slot < grower->divided_count; slot++) {
        const struct growing_node *test = &grower->nodes[grower->divided[slot]];
        const uint8_t *bins =
            binned_column_read(&table->columns[test->node.feature], 0, table->rows, part->room);
        uint32_t first = part->ranges[grower->divided[slot]].first;
        uint32_t count = part->ranges[grower->divided[slot]].count;
        uint32_t passed = (uint32_t)rows_partition(part->rows + first, part->spare, count, bins,
                                                   &test->node.passing);
        part->ranges[test->child].first = first;
        part->ranges[test->child].count = passed;
        part->ranges[test->child + 1].first = first + passed;
        part->ranges[test->child + 1].count = count - passed;
    }
}

static size_t smaller_child(const struct newton_grower *grower, size_t slot)
{
    size_t child = grower->nodes[grower->divided[slot]].child;
    size_t counts[2] = {0};

    for (size_t p = 0; p < grower->parts.count; p++)
        for (size_t side = 0; side < 2; side++)
            counts[side] += grower->parts.at[p].ranges[child + side].count;
    return child + (counts[1] < counts[0]);
}

static void sum_part(void *context, size_t p)
{
    const struct newton_grower *grower = context;

    for (size_t slot = 0; slot < grower->divided_count; slot++)
        sum_rows(grower, &grower->parts.at[p], smaller_child(grower, slot), slot);
}

/* A lone part sums the rows only now, so that the histogram is still in the cache for its test. */
static void test_children(void *context, size_t slot)
{
    struct newton_grower *grower = context;
    const struct growing_node *parent = &grower->nodes[grower->divided[slot]];
    size_t index = smaller_child(grower, slot);
    struct growing_node *smaller = &grower->nodes[index];
    struct growing_node *larger = &grower->nodes[2 * parent->child + 1 - index];
    uint64_t *restrict rest = larger->histogram = parent->histogram;
    const uint64_t *own = smaller->histogram;

    if (grower->parts.count == 1)
        sum_rows(grower, grower->parts.at, index, slot);
    join_parts(grower, smaller->histogram, slot);
    choose_test(grower, smaller);
    for (size_t bin = 0, size = grower->layout.size; bin < size; bin++)
        rest[bin] -= own[bin];
    choose_test(grower, larger);
}

/* For the tests from `first` on. */
static void add_children(struct newton_grower *grower, size_t first)
{
    grower->divided_count = 0;
    for (size_t index = first, end = grower->node_count; index < end; index++) {
        struct growing_node *test = &grower->nodes[index];
        if (forest_is_leaf(&test->node))
            continue;
        test->child = grower->node_count;
        add_node(grower, test->passed);
        add_node(grower, test->total - test->passed);
        if (may_get_test(grower, &grower->nodes[test->child]) ||
            may_get_test(grower, &grower->nodes[test->child + 1]))
            grower->divided[grower->divided_count++] = index;
    }
}

static void grow_level(struct newton_grower *grower, size_t depth)
{
    reserve_slots(grower, grower->divided_count);
    grower->finder.least_gain =
        (float)grower->job->settings->depth_charge * (float)(depth * depth) * grower->finder.scale;
    team_for(grower->parts.count, divide_part, grower);
    for (size_t slot = 0; slot < grower->divided_count; slot++)
        grower->nodes[smaller_child(grower, slot)].histogram = take_histogram(grower);
    if (grower->parts.count > 1)
        team_for(grower->parts.count, sum_part, grower);
    team_for(grower->divided_count, test_children, grower);
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than the settings say
static void keep(const struct newton_grower *grower, struct forest_tree *tree, size_t index)
{
    const struct growing_node *grown = &grower->nodes[index];
    struct forest_node *node = &tree->nodes.at[tree->nodes.count++];

    *node = grown->node;
    node->score = -grower->job->settings->rate * word_gradient(grown->total) /
                  (word_curvature(grown->total) + grower->finder.limits.l2);
    if (forest_is_leaf(node))
        return;
    keep(grower, tree, grown->child);
    node->otherwise = (uint32_t)tree->nodes.count;
    keep(grower, tree, grown->child + 1);
}

struct forest_tree newton_tree_grow(struct newton_grower *grower, const struct newton_job *job)
{
    struct forest_tree tree = {.class = output_class(job->draw.rows, job->draw.output)};

    grower->job = job;
    histogram_layout_set(&grower->layout, grower->table, job->columns->at, job->columns->count);
    grower->finder = cut_finder_of(grower->table, &grower->layout, job);
    grow_root(grower);
    for (size_t depth = 1, first = 0;; depth++) {
        size_t next = grower->node_count;
        add_children(grower, first);
        if (depth == job->settings->depth || !grower->divided_count)
            break;
        grow_level(grower, depth);
        first = next;
    }
    tree.nodes.capacity = grower->node_count;
    tree.nodes.at = memory_resize(NULL, grower->node_count, sizeof *tree.nodes.at);
    keep(grower, &tree, 0);
    return tree;
}
