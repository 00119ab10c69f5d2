#include "lib/kinds/forest/forest.h"

const char *const forest_form_names[] = {"small", "rules", "boost", NULL};

const struct column_spec forest_columns[] = {
    {"tree", TYPE_INT},
    {"node", TYPE_INT},
    {"attribute", TYPE_NOMINAL},
    {"above", TYPE_FLOAT},
    {"up_to", TYPE_FLOAT},
    {"values", TYPE_SET},
    {"missing", TYPE_INT},
    {"gaps", TYPE_INT},
    {"otherwise", TYPE_INT},
    {"class", TYPE_NOMINAL},
    {"weight", TYPE_FLOAT},
    {"score", TYPE_FLOAT},
    {"probabilities", TYPE_DENSE},
    {0},
};

const struct column_spec forest_importance_columns[] = {
    {"attribute", TYPE_STRING}, {"importance", TYPE_FLOAT}, {0}};

bool forest_check_head(const struct head *head)
{
    if (strcmp(head->kind, "forest") != 0)
        return fail("records of the kind '%s' are no model of classes; c45-train makes one",
                    head->kind);
    return (schema_follows(&head->schema, forest_columns) &&
            !head->schema.at[FOREST_VALUES]->seeding) ||
           fail("not a whole model: its columns were changed; use it as it was trained");
}

uint8_t binning_find(const struct binning *binning, double number)
{
    const real_array *bounds = &binning->bounds;
    size_t below = 0;

    for (size_t step = ((size_t)1 << word_width(bounds->count)) / 2; step; step /= 2)
        if (below + step <= bounds->count && bounds->at[below + step - 1] < number)
            below += step;
    return isnan(number) ? MISSING_BIN : (uint8_t)(below + 1);
}

void binned_features_init(struct binned_features *features, size_t count)
{
    features->count = count;
    ALLOCATE(features->at, count);
    ALLOCATE(features->binnings, count);
}

void binned_features_set(struct binned_features *features, size_t index, struct text name,
                         enum feature_kind kind, struct date_reading dates)
{
    features->at[index] = (struct model_feature){
        text_copy(name), kind, .values = &features->binnings[index].values, .dates = dates};
}

void binned_features_free(struct binned_features *features)
{
    for (size_t f = 0; f < features->count; f++) {
        free((char *)features->at[f].name);
        dictionary_free(&features->binnings[f].values);
        array_free(&features->binnings[f].bounds);
    }
    free(features->at);
    free(features->binnings);
    *features = (struct binned_features){0};
}

void forest_truncate(struct forest *forest, size_t count)
{
    while (forest->trees.count > count) {
        struct forest_tree *tree = &forest->trees.at[--forest->trees.count];
        array_free(&tree->nodes);
        array_free(&tree->probabilities);
    }
}

void forest_free(struct forest *forest)
{
    forest_truncate(forest, 0);
    array_free(&forest->trees);
    binned_features_free(&forest->features);
    dictionary_free(&forest->classes);
    free(forest->target);
    *forest = (struct forest){0};
}

void forest_drop_unused(struct forest *forest)
{
    struct binned_features all = forest->features;
    uint32_t *places = memory_zeroed(all.count, sizeof *places); /* from 1 */
    index_array used = {0};

    for (size_t t = 0; t < forest->trees.count; t++) {
        for (size_t i = 0; i < forest->trees.at[t].nodes.count; i++) {
            struct forest_node *node = &forest->trees.at[t].nodes.at[i];
            if (forest_is_leaf(node))
                continue;
            if (!places[node->feature]) {
                array_push(&used, node->feature);
                places[node->feature] = (uint32_t)used.count;
            }
            node->feature = places[node->feature] - 1;
        }
    }
    binned_features_init(&forest->features, used.count);
    for (size_t f = 0; f < used.count; f++) {
        const struct model_feature *from = &all.at[used.at[f]];
        binned_features_set(&forest->features, f, text_of(from->name), from->kind, from->dates);
        SWAP(struct binning, forest->features.binnings[f], all.binnings[used.at[f]]);
    }
    binned_features_free(&all);
    array_free(&used);
    free(places);
}

size_t forest_count_nodes(const struct forest *forest)
{
    size_t nodes = 0;

    for (size_t t = 0; t < forest->trees.count; t++)
        nodes += forest->trees.at[t].nodes.count;
    return nodes;
}

size_t forest_count_leaves(const struct forest *forest)
{
    size_t trees = forest->trees.count;

    return forest->form == FOREST_RULES ? trees : (forest_count_nodes(forest) + trees) / 2;
}

uint32_t most_probable(const double *probabilities, size_t classes)
{
    uint32_t best = 0;

    for (uint32_t k = 1; k < classes; k++)
        if (probabilities[k] > probabilities[best])
            best = k;
    return best;
}

struct condition forest_condition(const struct forest *forest, const struct forest_node *test,
                                  bool passes, uint32_t codes[BINS])
{
    const struct model_feature *feature = &forest->features.at[test->feature];
    const real_array *bounds = &forest->features.binnings[test->feature].bounds;
    struct condition condition = {feature, NAN, NAN, codes,
                                  .gaps = bin_set_has(&test->passing, MISSING_BIN) == passes};

    if (feature->kind == FEATURE_CATEGORY) {
        for (uint32_t code = 0; code < feature->values->count; code++)
            if (bin_set_has(&test->passing, code + 1) == passes)
                codes[condition.value_count++] = code;
        return condition;
    }
    size_t first_in = bin_set_first(&test->passing, passes);
    size_t first_out = bin_set_first(&test->passing, !passes);
    if (first_in == BINS)
        condition.above = INFINITY;
    else if (first_in > 1)
        condition.above = bounds->at[first_in - 2];
    else if (first_out < BINS)
        condition.up_to = bounds->at[first_out - 2];
    return condition;
}

void forest_trace(struct conjunction *path, const struct forest *forest,
                  const struct forest_tree *tree, uint32_t node)
{
    uint32_t codes[BINS];

    conjunction_clear(path);
    for (uint32_t index = 0; index != node;) {
        const struct forest_node *test = &tree->nodes.at[index];
        bool passes = node < test->otherwise;
        struct condition condition = forest_condition(forest, test, passes, codes);
        condition.gaps &= test->saw_gaps;
        conjunction_add(path, condition);
        index = passes ? index + 1 : test->otherwise;
    }
}
