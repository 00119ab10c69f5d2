/* Bins new records by a forest's own thresholds, and gives their probabilities and reasons. */
#include "formats/record/flow.h"
#include "lib/kinds/classes/classes.h"
#include "lib/kinds/forest/apply.h"

/* Blocks of many features have fewer rows, so that term vectors are never dense in bulk. */
#define BLOCK_BYTES MIB

enum { FEWEST_ROWS = 64, BOOSTED_REASONS = 3 };

/* A sparse column of the input, and for each of its entries the feature, from 1. */
struct sparse_input {
    size_t column;
    index_array features;
};

struct record_block {
    struct bin_block base;
    const struct forest *forest;
    const struct class_block *records;
    size_t first; /* among those */
    uint8_t *bins;
    ARRAY(struct sparse_input) sparse;
};

static const uint8_t *stored_bins(const struct bin_block *block, size_t feature, uint8_t *room)
{
    (void)room;
    return ((const struct record_block *)block)->bins + feature * block->count;
}

static uint8_t bin_at(const struct record_block *block, size_t feature, size_t row)
{
    return block->bins[feature * block->base.count + row];
}

static double value_at(const struct record_block *block, size_t feature, size_t row)
{
    return feature_value(block->records->batch, feature,
                         block->records->first + block->first + row);
}

/* Whether it is a number that is 0 in most records, and is read with the rest of its vector. */
static bool is_sparse(const struct feature_batch *batch, size_t feature)
{
    struct selector from = batch->columns[feature].from;

    return !batch->columns[feature].values &&
           (from.column == NO_COLUMN ||
            batch_column(batch->records, from.column)->field->type == TYPE_SPARSE);
}

static void note_sparse(struct record_block *block, struct selector from, size_t feature)
{
    size_t i = 0;

    while (i < block->sparse.count && block->sparse.at[i].column != from.column)
        i++;
    array_pad(&block->sparse, i + 1);
    block->sparse.at[i].column = from.column;
    array_pad(&block->sparse.at[i].features, from.entry + 1);
    block->sparse.at[i].features.at[from.entry] = (uint32_t)feature + 1;
}

static void bin_dense(const struct record_block *block, size_t feature, uint8_t *bins)
{
    const real_array *bounds = &block->forest->features.binnings[feature].bounds;
    const double *values =
        feature_values(block->records->batch, feature) + block->records->first + block->first;

    if (block->forest->features.at[feature].kind != FEATURE_CATEGORY) {
        bins_of_numbers(bins, values, block->base.count, bounds->at, bounds->count);
        return;
    }
    for (size_t row = 0; row < block->base.count; row++)
        bins[row] = values[row] >= 0 ? (uint8_t)(values[row] + 1) : MISSING_BIN;
}

static void bin_sparse(const struct record_block *block, const struct sparse_input *input)
{
    const struct column *column = batch_column(block->records->batch->records, input->column);
    const struct binning *binnings = block->forest->features.binnings;
    const index_array *features = &input->features;

    for (size_t row = 0; row < block->base.count; row++) {
        size_t record = block->records->first + block->first + row;
        for (size_t e = 0; column_is_missing(column, record) && e < features->count; e++)
            if (features->at[e])
                block->bins[(features->at[e] - 1) * block->base.count + row] = MISSING_BIN;
        for (size_t i = 0; i < column_size(column, record); i++) {
            size_t entry = column_indices(column, record)[i];
            size_t f = entry < features->count ? features->at[entry] : 0;
            if (f--)
                block->bins[f * block->base.count + row] =
                    binning_find(&binnings[f], column_entries(column, record)[i]);
        }
    }
}

static void bin_block(const struct record_block *block)
{
    const struct binned_features *features = &block->forest->features;

    for (size_t f = 0; f < features->count; f++) {
        uint8_t *bins = block->bins + f * block->base.count;
        if (is_sparse(block->records->batch, f))
            memset(bins, binning_find(&features->binnings[f], 0), block->base.count);
        else
            bin_dense(block, f, bins);
    }
    for (size_t i = 0; i < block->sparse.count; i++)
        bin_sparse(block, &block->sparse.at[i]);
}

static void for_each_block(const struct forest *forest, const struct class_block *records,
                           void (*visit)(const struct record_block *block))
{
    size_t features = forest->features.count;
    size_t most = MIN(MAX(BLOCK_BYTES / (features + 1), FEWEST_ROWS), BLOCK_ROWS);
    struct record_block block = {.base.bins = stored_bins, .forest = forest, .records = records};

    block.bins = memory_resize(NULL, features + 1, MIN(most, records->count));
    for (size_t f = 0; f < features; f++)
        if (is_sparse(records->batch, f) && records->batch->columns[f].from.column != NO_COLUMN)
            note_sparse(&block, records->batch->columns[f].from, f);
    for (; block.first < records->count; block.first += block.base.count) {
        block.base.count = MIN(most, records->count - block.first);
        bin_block(&block);
        visit(&block);
    }
    for (size_t i = 0; i < block.sparse.count; i++)
        array_free(&block.sparse.at[i].features);
    array_free(&block.sparse);
    free(block.bins);
}

static void classify_block(const struct record_block *block)
{
    forest_classify(block->forest, &block->base,
                    block->records->probabilities + block->first * block->forest->classes.count);
}

static void classify(const void *forest, const struct class_block *records)
{
    for_each_block(forest, records, classify_block);
}

static void explain_by_path(const struct record_block *block)
{
    const struct forest *forest = block->forest;
    struct conjunction path = {.features = forest->features.at};
    struct forest_place places[BLOCK_ROWS];
    byte_array reason = {0};

    forest_find_leaves(forest, &block->base, places);
    for (size_t row = 0; row < block->base.count; row++) {
        forest_trace(&path, forest, &forest->trees.at[places[row].tree], places[row].node);
        for (size_t i = 0; i < path.conditions.count; i++) {
            struct condition *condition = &path.conditions.at[i];
            size_t feature = (size_t)(condition->feature - path.features);
            condition->gaps |= bin_at(block, feature, row) == MISSING_BIN;
        }
        reason.count = 0;
        conjunction_put(&reason, &path, places[row].tree ? "no earlier rule holds" : UNCONDITIONAL);
        column_add_text(block->records->reasons, (struct text){reason.at, reason.count});
    }
    conjunction_free(&path);
    array_free(&reason);
}

/* A change of score on the way to a leaf, and the feature that was tested. */
struct path_step {
    size_t feature;
    double change;
};

/* The way to each leaf of a split series. All are padded to one length, so no branch is guessed. */
struct leaf_paths {
    size_t length;
    ARRAY(struct path_step) steps;
};

static void trace_paths(struct leaf_paths *paths, const struct forest_tree *tree, size_t no_feature)
{
    uint8_t depths[2 * MOST_BOOSTED_LEAVES] = {0};
    uint8_t leaf_of[2 * MOST_BOOSTED_LEAVES] = {0}; /* numbered as split_series_init does */
    const struct forest_node *nodes = tree->nodes.at;
    size_t length = 0;

    for (size_t i = 0; i < tree->nodes.count; i++) {
        length = MAX(length, depths[i]);
        if (!forest_is_leaf(&nodes[i]))
            depths[i + 1] = depths[nodes[i].otherwise] = depths[i] + 1;
    }
    paths->length = length;
    struct path_step *steps = array_resize(&paths->steps, (tree->nodes.count + 1) / 2 * length);
    for (size_t i = 0; i < paths->steps.count; i++)
        steps[i] = (struct path_step){no_feature, 0};
    for (size_t i = 0, splits = 0; i < tree->nodes.count; i++) {
        const struct forest_node *test = &nodes[i];
        if (forest_is_leaf(test))
            continue;
        leaf_of[i + 1] = leaf_of[i];
        leaf_of[test->otherwise] = (uint8_t)++splits;
        struct path_step *passed = steps + leaf_of[i] * length;
        struct path_step *failed =
            memcpy(steps + splits * length, passed, depths[i] * sizeof *steps);
        passed[depths[i]] = (struct path_step){test->feature, nodes[i + 1].score - test->score};
        failed[depths[i]] =
            (struct path_step){test->feature, nodes[test->otherwise].score - test->score};
    }
}

/*
 * For each row in turn, what each feature adds to the score of its predicted class, and one spare
 * number. Of two classes, what speaks for one speaks against the other.
 */
static double *credit_features(const struct record_block *block)
{
    const struct forest *forest = block->forest;
    const uint32_t *predicted = block->records->predicted + block->first;
    size_t width = forest->features.count + 1;
    double *credits = memory_zeroed(block->base.count * width, sizeof *credits);
    const double signs[] = {forest->classes.count == 2 ? -1 : 0, 1};
    struct leaf_paths paths = {0};
    struct split_series series;
    uint8_t leaves[BLOCK_ROWS];

    for (size_t t = 0; t < forest->trees.count; t++) {
        const struct forest_tree *tree = &forest->trees.at[t];
        split_series_init(&series, tree);
        split_series_apply(&series, &block->base, leaves);
        trace_paths(&paths, tree, width - 1);
        for (size_t row = 0; paths.length && row < block->base.count; row++) {
            double sign = signs[tree->class == predicted[row]];
            const struct path_step *steps = paths.steps.at + leaves[row] * paths.length;
            for (size_t i = 0; sign != 0 && i < paths.length; i++)
                credits[row * width + steps[i].feature] += sign * steps[i].change;
        }
    }
    array_free(&paths.steps);
    return credits;
}

static void put_value(byte_array *out, const struct model_feature *feature, double value)
{
    bytes_put_visible(out, text_of(feature->name));
    if (isnan(value)) {
        bytes_put_string(out, " is missing");
    } else if (feature->kind != FEATURE_CATEGORY) {
        bytes_put_string(out, " = ");
        bytes_put_iso8601(out, value, feature->dates.unit);
    } else if (value == UNSEEN_VALUE) {
        bytes_put_string(out, " is unseen");
    } else {
        bytes_put_string(out, " = ");
        bytes_put_visible(out, dictionary_text(feature->values, (size_t)value));
    }
}

/* Those of greatest size, which it sets to 0. */
static void put_credits(byte_array *out, const struct record_block *block, size_t row,
                        double *credits)
{
    const struct binned_features *features = &block->forest->features;

    for (size_t given = 0; given < BOOSTED_REASONS; given++) {
        size_t best = 0;
        for (size_t f = 1; f < features->count; f++)
            if (fabs(credits[f]) > fabs(credits[best]))
                best = f;
        if (credits[best] == 0)
            break;
        bytes_put_string(out, given ? "; " : "");
        put_value(out, &features->at[best], value_at(block, best, row));
        bytes_printf(out, fabs(credits[best]) < 1 ? " (%+.2f)" : " (%+.1f)", credits[best]);
        credits[best] = 0;
    }
    bytes_put_string(out, out->count ? "" : UNCONDITIONAL);
}

static void explain_by_credits(const struct record_block *block)
{
    double *credits = credit_features(block);
    byte_array reason = {0};

    for (size_t row = 0; row < block->base.count; row++) {
        reason.count = 0;
        put_credits(&reason, block, row, credits + row * (block->forest->features.count + 1));
        column_add_text(block->records->reasons, (struct text){reason.at, reason.count});
    }
    array_free(&reason);
    free(credits);
}

static void explain(const void *model, const struct class_block *records)
{
    const struct forest *forest = model;

    for_each_block(forest, records,
                   forest->form == FOREST_BOOST ? explain_by_credits : explain_by_path);
}

static void free_forest(void *forest)
{
    forest_free(forest);
    free(forest);
}

static void *read_forest(struct reader *reader)
{
    struct forest *forest = memory_zeroed(1, sizeof *forest);
    struct table *nodes = forest_check_head(&reader->head) ? flow_gather(reader, "nodes") : NULL;
    bool ok = nodes && forest_load(forest, &reader->head, &nodes->records);

    table_release(nodes);
    if (ok)
        return forest;
    free(forest);
    return NULL;
}

static const char *list_features(const void *model, model_feature_array *features)
{
    const struct forest *forest = model;

    array_append(features, forest->features.at, forest->features.count);
    return forest->target;
}

static const struct dictionary *classes_of(const void *forest)
{
    return &((const struct forest *)forest)->classes;
}

static struct predictor *bind(const struct model *model, const struct predict_options *options,
                              struct head *head)
{
    static const struct classifier_kind kind = {classes_of, classify, explain};

    return classifier_bind(&kind, model, options, head);
}

const struct model_kind forest_model = {
    .name = "forest",
    .unseen = "taken as missing",
    .options = PREDICT_CLASSES,
    .read = read_forest,
    .list_features = list_features,
    .bind = bind,
    .free = free_forest,
};
