/* A rule for each leaf of a tree, with one condition for each attribute on the way to it. */
#include "lib/base/number.h"
#include "lib/kinds/tree/text.h"

/* All that the way to a node says of the attribute that its parent tests. */
struct condition {
    uint32_t node;
    uint32_t attribute;
    size_t earlier; /* the condition that this one narrows, from 1; or 0 */
    double above;   /* NaN if there is no such bound */
    double up_to;
    size_t first_value; /* in the path's `values` */
    size_t value_count;
};

struct path {
    const struct tree *tree;
    ARRAY(struct condition) conditions; /* one for each node but the root */
    index_array values;
    index_array tested; /* the attributes, as they were first met */
    size_t *latest;     /* for each attribute: its narrowest condition, from 1; or 0 */
};

static void retreat_to(struct path *path, uint32_t node)
{
    while (path->conditions.count && path->conditions.at[path->conditions.count - 1].node != node) {
        const struct condition *last = &path->conditions.at[--path->conditions.count];
        path->latest[last->attribute] = last->earlier;
        path->tested.count -= !last->earlier;
        path->values.count = last->first_value;
    }
}

/* Appends the values that lead to the node, less those that `earlier` rules out. */
static void add_values(struct path *path, uint32_t index, const struct condition *earlier)
{
    const struct tree *tree = path->tree;
    const struct tree_node *node = &tree->nodes.at[index];

    if (!earlier)
        array_append(&path->values, tree->values.at + node->first_value, node->value_count);
    for (size_t i = 0; earlier && i < earlier->value_count; i++) {
        uint32_t value = path->values.at[earlier->first_value + i];
        if (tree->routes.at[tree->nodes.at[node->parent].first_route + value] == index)
            array_push(&path->values, value);
    }
}

static void advance_to(struct path *path, uint32_t index)
{
    const struct tree *tree = path->tree;
    const struct tree_node *test = &tree->nodes.at[tree->nodes.at[index].parent];
    size_t latest = path->latest[test->attribute];
    const struct condition *earlier = latest ? &path->conditions.at[latest - 1] : NULL;
    struct condition condition = {
        .node = index,
        .attribute = test->attribute,
        .earlier = latest,
        .above = earlier ? earlier->above : NAN,
        .up_to = earlier ? earlier->up_to : NAN,
        .first_value = path->values.count,
    };

    if (tree_tests_values(tree, tree->nodes.at[index].parent))
        add_values(path, index, earlier);
    else if (tree_is_first_branch(tree, index))
        condition.up_to = fmin(condition.up_to, test->threshold);
    else
        condition.above = fmax(condition.above, test->threshold);
    condition.value_count = path->values.count - condition.first_value;
    if (!earlier)
        array_push(&path->tested, test->attribute);
    array_push(&path->conditions, condition);
    path->latest[test->attribute] = path->conditions.count;
}

static void put_condition(byte_array *out, const struct path *path,
                          const struct condition *condition)
{
    const struct tree_attribute *attribute = &path->tree->attributes.at[condition->attribute];
    bool capped = !isnan(condition->up_to);

    if (capped && !isnan(condition->above)) {
        bytes_put_real(out, condition->above);
        bytes_put_string(out, " < ");
    }
    bytes_put_visible(out, text_of(attribute->name));
    bytes_put_char(out, ' ');
    if (attribute->kind == ATTRIBUTE_DISCRETE) {
        tree_put_values(out, attribute, path->values.at + condition->first_value,
                        condition->value_count);
    } else {
        bytes_put_string(out, capped ? "<= " : "> ");
        bytes_put_real(out, capped ? condition->up_to : condition->above);
    }
}

static bool put_rule(struct tree_page *page, const struct path *path, const struct tree_node *leaf)
{
    bytes_put_string(&page->out, path->tested.count ? "if " : "if true");
    for (size_t i = 0; i < path->tested.count; i++) {
        bytes_put_string(&page->out, i ? " and " : "");
        put_condition(&page->out, path, &path->conditions.at[path->latest[path->tested.at[i]] - 1]);
    }
    bytes_put_string(&page->out, " then ");
    tree_put_leaf(&page->out, path->tree, leaf);
    return tree_page_end_line(page);
}

bool tree_put_rules(struct tree_page *page)
{
    struct path path = {.tree = page->tree};
    bool ok = true;

    ALLOCATE(path.latest, path.tree->attributes.count);
    for (uint32_t index = 0; ok && index < path.tree->nodes.count; index++) {
        const struct tree_node *node = &path.tree->nodes.at[index];
        retreat_to(&path, node->parent);
        if (index)
            advance_to(&path, index);
        ok = node->branches || put_rule(page, &path, node);
    }
    array_free(&path.conditions);
    array_free(&path.values);
    array_free(&path.tested);
    free(path.latest);
    return ok;
}
