/* Rebuilds a forest from what records.c makes, trusting none of it. */
#include "lib/kinds/classes/side_tables.h"
#include "lib/kinds/forest/forest.h"

/* Far beyond what training gives, and no sum of such scores overflows. */
#define MOST_SCORE 1e9
#define PROBABILITY_TOLERANCE 1e-6

struct branch {
    uint32_t test;
    size_t depth;
};

struct loader {
    struct forest *forest;
    const struct head *head;
    const struct column *columns;
    struct stored_attributes attributes;
    index_array features;         /* for each record */
    ARRAY(struct branch) awaited; /* the second branches that have yet to come */
    size_t depth;                 /* of the next node */
    bool whole;                   /* the latest tree needs no more nodes */
};

static double number_in(const struct loader *loader, size_t column, size_t row)
{
    return column_number(&loader->columns[column], row);
}

static bool load_form(struct forest *forest, const struct table *target)
{
    if (!side_table_check(target, "target", 2))
        return false;
    struct text form = column_text(batch_column(&target->records, 1), 0);
    forest->form = (enum forest_form)text_find_name(form, forest_form_names);
    return forest_form_names[forest->form] ||
           fail("it is of the unknown form '%.*s'", TEXT_ARGS(form));
}

static bool load_features(struct loader *loader, const struct table *values)
{
    struct binned_features *features = &loader->forest->features;

    if (!attributes_load(&loader->attributes, loader->head, values))
        return false;
    binned_features_init(features, loader->attributes.list.count);
    for (size_t f = 0; f < features->count; f++) {
        struct stored_attribute *stored = &loader->attributes.list.at[f];
        if (stored->value_count > MOST_VALUE_BINS)
            return fail("'%.*s' has more than %d values", TEXT_ARGS(stored->name), MOST_VALUE_BINS);
        binned_features_set(features, f, stored->name, stored->kind, stored->dates);
        SWAP(struct dictionary, features->binnings[f].values, stored->values);
    }
    return true;
}

static double threshold_of(const struct loader *loader, size_t row)
{
    return fmin(number_in(loader, FOREST_ABOVE, row), number_in(loader, FOREST_UP_TO, row));
}

static bool add_bound(struct binning *binning, double bound)
{
    real_array *bounds = &binning->bounds;
    size_t place = binning_find(binning, bound) - 1U;

    if (place < bounds->count && bounds->at[place] == bound)
        return true;
    array_push(bounds, bound);
    memmove(bounds->at + place + 1, bounds->at + place, (bounds->count - 1 - place) * sizeof bound);
    bounds->at[place] = bound;
    return bounds->count <= MOST_VALUE_BINS ||
           fail("its attribute has more than %d thresholds", MOST_VALUE_BINS);
}

/* A number's bins are known only once all of its thresholds are. */
static bool note_feature(struct loader *loader, size_t row)
{
    const struct column *attributes = &loader->columns[FOREST_ATTRIBUTE];

    array_push(&loader->features, NO_FEATURE);
    if (column_is_missing(attributes, row))
        return true;
    if (!attributes_find(&loader->attributes, column_text(attributes, row),
                         &loader->features.at[row]))
        return false;
    return isnan(threshold_of(loader, row)) ||
           add_bound(&loader->forest->features.binnings[loader->features.at[row]],
                     threshold_of(loader, row));
}

static bool load_test(const struct loader *loader, size_t row, struct forest_node *node)
{
    const struct model_feature *feature = &loader->forest->features.at[node->feature];
    const struct binning *binning = &loader->forest->features.binnings[node->feature];
    const struct column *values = &loader->columns[FOREST_VALUES];
    bool above = !isnan(number_in(loader, FOREST_ABOVE, row));
    bool up_to = !isnan(number_in(loader, FOREST_UP_TO, row));
    double missing = number_in(loader, FOREST_MISSING, row);

    if (above + up_to > (feature->kind != FEATURE_CATEGORY) || (missing != 0 && missing != 1) ||
        threshold_of(loader, row) == INFINITY)
        return fail("its test does not suit '%s'", feature->name);
    size_t last = binning_find(binning, threshold_of(loader, row));
    if (above || up_to)
        node->passing = above ? bins_above(last) : bins_up_to(last);
    else if (feature->kind != FEATURE_CATEGORY && missing == 0)
        node->passing = bins_above(MISSING_BIN);
    for (size_t i = 0; i < column_size(values, row); i++) {
        uint32_t code;
        if (!attribute_find_value(&loader->attributes.list.at[node->feature],
                                  column_indices(values, row)[i], &code))
            return false;
        bits_set(node->passing.words, code + 1);
    }
    if (missing == 1)
        bits_set(node->passing.words, MISSING_BIN);
    node->saw_gaps = number_in(loader, FOREST_GAPS, row) == 1;
    return true;
}

static bool load_score(const struct loader *loader, size_t row, struct forest_tree *tree,
                       struct forest_node *node)
{
    const struct dictionary *classes = &loader->forest->classes;
    const struct column *names = &loader->columns[FOREST_CLASS];

    if (!tree->nodes.count) {
        size_t class = dictionary_find(classes, column_text(names, row));
        if (class == DICTIONARY_ABSENT)
            return fail("its class is not among the classes");
        tree->class = (uint32_t) class;
    } else if (names->integers.at[row] != names->integers.at[row - 1]) {
        return fail("its class is not that of its tree");
    }
    node->score = number_in(loader, FOREST_SCORE, row);
    if (tree->nodes.count + 1 >= 2 * MOST_BOOSTED_LEAVES)
        return fail("a boosted tree may have %d leaves at most", MOST_BOOSTED_LEAVES);
    return fabs(node->score) <= MOST_SCORE || fail("it has the score %g", node->score);
}

static bool load_probabilities(const struct loader *loader, size_t row, struct forest_tree *tree,
                               struct forest_node *node)
{
    const struct column *column = &loader->columns[FOREST_PROBABILITIES];
    size_t classes = loader->forest->classes.count;
    double sum = 0;

    node->weight = (float)number_in(loader, FOREST_WEIGHT, row);
    if (!(node->weight >= 0 && isfinite(node->weight)))
        return fail("it has the weight %g", node->weight);
    if (!forest_is_leaf(node))
        return true;
    for (size_t k = 0; k < column_size(column, row); k++)
        sum += column_entries(column, row)[k] >= 0 ? column_entries(column, row)[k] : NAN;
    if (column_size(column, row) != classes || !(fabs(sum - 1) <= PROBABILITY_TOLERANCE))
        return fail("its probabilities do not add up to 1");
    node->leaf = (uint32_t)(tree->probabilities.count / classes);
    array_append(&tree->probabilities, column_entries(column, row), classes);
    return true;
}

/* In preorder, a leaf is followed by the second branch of the latest test that awaits one. */
static bool link_latest(struct loader *loader, size_t row, struct forest_tree *tree)
{
    uint32_t index = (uint32_t)tree->nodes.count - 1;
    bool rule = loader->forest->form == FOREST_RULES;

    if (!forest_is_leaf(&tree->nodes.at[index])) {
        array_push(&loader->awaited, (struct branch){index, ++loader->depth});
        return loader->depth <= MOST_SMALL_DEPTH ||
               fail("a tree may be %d tests deep at most", MOST_SMALL_DEPTH);
    }
    while (rule && loader->awaited.count)
        tree->nodes.at[loader->awaited.at[--loader->awaited.count].test].otherwise = index + 1;
    loader->whole = !loader->awaited.count;
    loader->depth = 0;
    if (loader->whole)
        return true;
    struct branch next = loader->awaited.at[--loader->awaited.count];
    tree->nodes.at[next.test].otherwise = index + 1;
    loader->depth = next.depth;
    return number_in(loader, FOREST_OTHERWISE, row - index + next.test) == index + 2 ||
           fail("node %u should lead to the node after it", next.test + 1);
}

static bool load_node(struct loader *loader, size_t row)
{
    struct forest *forest = loader->forest;
    struct forest_node node = {.feature = loader->features.at[row]};

    if (loader->whole)
        array_push(&forest->trees, (struct forest_tree){0});
    loader->whole = false;
    struct forest_tree *tree = &forest->trees.at[forest->trees.count - 1];
    if (number_in(loader, FOREST_TREE, row) != (double)forest->trees.count ||
        number_in(loader, FOREST_NODE, row) != (double)tree->nodes.count + 1)
        return fail("nodes were dropped, added or reordered; use one model, as it was trained");
    if ((!forest_is_leaf(&node) && !load_test(loader, row, &node)) ||
        !(forest->form == FOREST_BOOST ? load_score : load_probabilities)(loader, row, tree, &node))
        return false;
    array_push(&tree->nodes, node);
    return link_latest(loader, row, tree);
}

static bool load_each(struct loader *loader, size_t count, bool (*load)(struct loader *, size_t))
{
    for (size_t row = 0; row < count; row++)
        if (!load(loader, row))
            return fail_at("record %zu", row + 1);
    return true;
}

/* Boosted trees would still predict without their last ones, so the summary must count them. */
static bool check_whole(const struct loader *loader, size_t nodes)
{
    const struct forest *forest = loader->forest;
    size_t trees = forest->trees.count;

    if (!trees || !loader->whole || summary_number(loader->head, "nodes") != (double)nodes)
        return fail("nodes were dropped, or its summary was; use the model as it was trained");
    for (size_t t = 0; forest->form == FOREST_RULES && t < trees; t++)
        if ((forest->trees.at[t].nodes.count == 1) != (t == trees - 1))
            return fail("its last rule, and no other, must have no condition");
    return forest->form != FOREST_SMALL || trees == 1 || fail("it has several trees");
}

bool forest_load(struct forest *forest, const struct head *head, const struct batch *records)
{
    struct loader loader = {forest, head, records->columns.at, .whole = true};

    *forest = (struct forest){0};
    if (!forest_check_head(head))
        return false;
    bool ok = classes_load(head, head->schema.at[FOREST_PROBABILITIES]->labels, &forest->target,
                           &forest->classes) &&
              load_form(forest, side_data_find(&head->side_data, "target")) &&
              load_features(&loader, head->schema.at[FOREST_VALUES]->labels) &&
              load_each(&loader, records->count, note_feature) &&
              load_each(&loader, records->count, load_node) && check_whole(&loader, records->count);
    attributes_free(&loader.attributes);
    array_free(&loader.features);
    array_free(&loader.awaited);
    if (!ok)
        forest_free(forest);
    return ok || fail_at("not a whole model");
}
