/* A tree as C4.5 prints it, for Graphviz, and as rules. Each form walks it without recursion. */
#include "formats/write/buffered.h"
#include "lib/base/number.h"
#include "lib/kinds/classes/summary.h"
#include "lib/kinds/tree/tree.h"

/* Indentation starts over at every multiple of this depth, which the line then states. */
enum { MOST_INDENTED = 40 };

struct branch {
    uint32_t node;
    uint32_t depth;
};

typedef ARRAY(struct branch) branch_array;

/* The figures of the side table `summary`, if there is one. */
static void put_header(byte_array *out, const struct tree *tree, const struct head *head)
{
    size_t nodes = tree->nodes.count;
    double unpruned = summary_number(head, "unpruned_nodes");

    if (!side_data_find(&head->side_data, "summary"))
        return;
    bytes_put_string(out, "Tree for ");
    bytes_put_visible(out, text_of(tree->target));
    bytes_printf(out, ": %zu node%s", nodes, PLURAL(nodes));
    if (unpruned > (double)nodes)
        bytes_printf(out, ", pruned from %.0f", unpruned);
    bytes_put_char(out, '\n');
    class_summary_put(out, head);
    bytes_put_char(out, '\n');
}

/* Whether a node is the first branch of its parent. */
static bool is_first_branch(const struct tree *tree, size_t node)
{
    return tree->nodes.at[node].parent + 1 == node;
}

/* `= v`, or `in {v,w}`. */
static void put_values(byte_array *out, const struct tree_attribute *attribute,
                       const uint32_t *values, size_t count)
{
    bytes_put_string(out, count == 1 ? "= " : "in {");
    for (size_t i = 0; i < count; i++) {
        bytes_put_string(out, i ? "," : "");
        bytes_put_visible(out, dictionary_text(&attribute->values, values[i]));
    }
    bytes_put_string(out, count == 1 ? "" : "}");
}

/* The class, and then the weight with any errors: `class (W/e)`. */
static void put_leaf(byte_array *out, const struct tree *tree, const struct tree_node *leaf)
{
    double errors = isnan(leaf->estimate) ? tree_errors(tree, leaf) : leaf->estimate;

    bytes_put_visible(out, dictionary_text(&tree->classes, leaf->class));
    bytes_printf(out, errors > 0 ? " (%.1f/%.1f)" : " (%.1f)", leaf->weight, errors);
}

static void put_attribute(byte_array *out, const struct tree *tree, uint32_t test)
{
    bytes_put_visible(out, text_of(tree->attributes.at[tree->nodes.at[test].attribute].name));
}

void tree_put_outcome(byte_array *out, const struct tree *tree, uint32_t index, const char *at_most)
{
    const struct tree_node *node = &tree->nodes.at[index];
    const struct tree_node *test = &tree->nodes.at[node->parent];

    if (tree_tests_values(tree, node->parent)) {
        put_values(out, &tree->attributes.at[test->attribute], tree->values.at + node->first_value,
                   node->value_count);
    } else {
        bytes_put_string(out, is_first_branch(tree, index) ? at_most : "> ");
        bytes_put_iso8601(out, test->threshold, tree->attributes.at[test->attribute].dates.unit);
    }
}

static bool put_branch(struct text_page *page, const struct tree *tree, struct branch branch)
{
    const struct tree_node *node = &tree->nodes.at[branch.node];
    byte_array *out = &page->out;

    if (branch.depth >= MOST_INDENTED)
        bytes_printf(out, "[+%u] ", branch.depth - branch.depth % MOST_INDENTED);
    for (size_t level = 0; level < branch.depth % MOST_INDENTED; level++)
        bytes_put_string(out, "|   ");
    put_attribute(out, tree, node->parent);
    bytes_put_char(out, ' ');
    tree_put_outcome(out, tree, branch.node, "<= ");
    bytes_put_string(out, tree_tests_values(tree, node->parent) ? ":" : " :");
    if (!node->branches) {
        bytes_put_char(out, ' ');
        put_leaf(out, tree, node);
    }
    return text_page_end_line(page);
}

/* So that they come off the stack in order, the leaves before the rest. */
static void push_branches(branch_array *stack, const struct tree *tree, uint32_t index,
                          uint32_t depth)
{
    const struct tree_node *test = &tree->nodes.at[index];

    for (int leaves = 0; leaves <= 1; leaves++) {
        for (size_t branch = test->branches; branch--;) {
            uint32_t child = tree->children.at[test->first_child + branch];
            if ((tree->nodes.at[child].branches == 0) == leaves)
                array_push(stack, (struct branch){child, depth});
        }
    }
}

static void put_branches(struct text_page *page, const struct tree *tree)
{
    branch_array stack = {0};
    bool more = true;

    if (!page->options.no_header)
        put_header(&page->out, tree, page->head);
    if (tree->nodes.count == 1) {
        put_leaf(&page->out, tree, tree->nodes.at);
        bytes_put_char(&page->out, '\n');
    }
    for (push_branches(&stack, tree, 0, 0); more && stack.count;) {
        struct branch branch = stack.at[--stack.count];
        more = put_branch(page, tree, branch);
        push_branches(&stack, tree, branch.node, branch.depth + 1);
    }
    size_t left = tree->nodes.count - 1 - page->lines;
    if (left)
        bytes_printf(&page->out, "... and %zu more line%s; pipe to adit-print -f text for all\n",
                     left, PLURAL(left));
    array_free(&stack);
}

/* Graphviz reads no string of 16 KiB, and lays out no line of some thousands of letters. */
enum { MOST_LABEL_LINE = 1000 };

/* Graphviz reads both backslash escapes and HTML entities in a label. Empties `label`. */
static void put_label(byte_array *out, byte_array *label)
{
    bytes_put_string(out, "label=\"");
    for (size_t i = 0, line = 0; i < label->count; i++) {
        if (i - line >= MOST_LABEL_LINE && (label->at[i] & 0xC0) != 0x80) {
            bytes_put_string(out, "\\n\" + \"");
            line = i;
        }
        if (label->at[i] == '"' || label->at[i] == '\\')
            bytes_put_char(out, '\\');
        bytes_put_char(out, label->at[i]);
        if (label->at[i] == '&')
            bytes_put_string(out, "amp;");
    }
    bytes_put_string(out, "\"];");
    label->count = 0;
}

static void put_vertex(byte_array *out, const struct tree *tree, uint32_t index, byte_array *label)
{
    const struct tree_node *node = &tree->nodes.at[index];

    bytes_printf(out, "  %u [%s", index + 1, node->branches ? "" : "shape=box, ");
    if (node->branches)
        put_attribute(label, tree, index);
    else
        put_leaf(label, tree, node);
    put_label(out, label);
    if (!index)
        return;
    bytes_printf(out, "\n  %u -> %u [", node->parent + 1, index + 1);
    tree_put_outcome(label, tree, index, "<= ");
    put_label(out, label);
}

static void put_graph(struct text_page *page, const struct tree *tree)
{
    byte_array label = {0};
    bool more = true;

    bytes_put_string(&page->out, "digraph tree {\n  ordering=out;\n");
    for (uint32_t index = 0; more && index < tree->nodes.count; index++) {
        put_vertex(&page->out, tree, index, &label);
        more = text_page_end_line(page);
    }
    bytes_put_string(&page->out, "}\n");
    array_free(&label);
}

/* A rule for each leaf, with one condition for each attribute on the way to it. */
static void put_rules(struct text_page *page, const struct tree *tree)
{
    struct conjunction conditions = {.features = tree->features.at};
    index_array path = {0};
    bool more = true;

    for (uint32_t index = 0; more && index < tree->nodes.count; index++) {
        if (tree->nodes.at[index].branches)
            continue;
        tree_find_conditions(&conditions, &path, tree, index);
        bytes_put_string(&page->out, "if ");
        conjunction_put(&page->out, &conditions, "true");
        bytes_put_string(&page->out, " then ");
        put_leaf(&page->out, tree, &tree->nodes.at[index]);
        more = text_page_end_line(page);
    }
    conjunction_free(&conditions);
    array_free(&path);
}

static bool load_and_put(struct text_page *page,
                         void (*put)(struct text_page *, const struct tree *))
{
    struct tree tree;

    if (!tree_load(&tree, page->head, page->records))
        return false;
    put(page, &tree);
    tree_free(&tree);
    return true;
}

bool tree_put_text(struct text_page *page)
{
    return load_and_put(page, put_branches);
}

bool tree_put_dot(struct text_page *page)
{
    return load_and_put(page, put_graph);
}

bool tree_put_rules(struct text_page *page)
{
    return load_and_put(page, put_rules);
}
