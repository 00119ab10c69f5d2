/* A small tree a line a branch, rules a line each, and boosted trees by their importance. */
#include "formats/write/buffered.h"
#include "lib/kinds/classes/summary.h"
#include "lib/kinds/forest/forest.h"

static void put_size(byte_array *out, const struct forest *forest)
{
    static const char *const titles[] = {"Small tree", "Rules", "Boosted trees"};
    size_t leaves = forest_count_leaves(forest);

    bytes_printf(out, "%s for ", titles[forest->form]);
    bytes_put_visible(out, text_of(forest->target));
    bytes_put_string(out, ": ");
    if (forest->form != FOREST_SMALL)
        bytes_printf(out, "%zu %s%s", forest->trees.count,
                     forest->form == FOREST_RULES ? "rule" : "tree", PLURAL(forest->trees.count));
    bytes_put_string(out, forest->form == FOREST_BOOST ? ", " : "");
    if (forest->form != FOREST_RULES)
        bytes_printf(out, "%zu %s", leaves, leaves == 1 ? "leaf" : "leaves");
    bytes_put_char(out, '\n');
}

/* The class, and then its probability and the cases: `yes (0.72, 1324 cases)`. */
static void put_leaf(byte_array *out, const struct forest *forest, const struct forest_tree *tree,
                     const struct forest_node *leaf)
{
    const double *probabilities = forest_leaf_probabilities(forest, tree, leaf);
    uint32_t class = most_probable(probabilities, forest->classes.count);

    bytes_put_visible(out, dictionary_text(&forest->classes, class));
    bytes_printf(out, " (%.3f, %.0f case%s)", fmin(probabilities[class], 0.999), leaf->weight,
                 PLURAL(roundf(leaf->weight)));
}

/* Both branches of a test, with their subtrees. False when no more lines are wanted. */
// NOLINTNEXTLINE(misc-no-recursion): at most MOST_SMALL_DEPTH deep
static bool put_branches(struct text_page *page, const struct forest *forest, uint32_t index,
                         size_t depth)
{
    const struct forest_tree *tree = forest->trees.at;
    const struct forest_node *test = &tree->nodes.at[index];
    uint32_t codes[BINS];

    for (int passes = 1; passes >= 0; passes--) {
        uint32_t child = passes ? index + 1 : test->otherwise;
        bool last = forest_is_leaf(&tree->nodes.at[child]);
        struct condition condition = forest_condition(forest, test, passes, codes);
        condition.gaps &= test->saw_gaps;
        for (size_t level = 0; level < depth; level++)
            bytes_put_string(&page->out, "|   ");
        condition_put(&page->out, &condition);
        bytes_put_string(&page->out, last ? ": " : ":");
        if (last)
            put_leaf(&page->out, forest, tree, &tree->nodes.at[child]);
        if (!text_page_end_line(page) || (!last && !put_branches(page, forest, child, depth + 1)))
            return false;
    }
    return true;
}

/* A line for each leaf. Each of the functions that write lines gives how many there are in all. */
static size_t put_rules(struct text_page *page, const struct forest *forest)
{
    struct conjunction path = {.features = forest->features.at};
    bool more = true;

    for (size_t t = 0; t < forest->trees.count; t++) {
        const struct forest_tree *tree = &forest->trees.at[t];
        for (uint32_t index = 0; more && index < tree->nodes.count; index++) {
            if (!forest_is_leaf(&tree->nodes.at[index]))
                continue;
            forest_trace(&path, forest, tree, index);
            bytes_put_string(&page->out, t ? "else " : "");
            if (index || !t) {
                bytes_put_string(&page->out, "if ");
                conjunction_put(&page->out, &path, "true");
                bytes_put_string(&page->out, " then ");
            }
            put_leaf(&page->out, forest, tree, &tree->nodes.at[index]);
            more = text_page_end_line(page);
        }
    }
    conjunction_free(&path);
    return forest_count_leaves(forest);
}

static size_t put_tree(struct text_page *page, const struct forest *forest)
{
    const struct forest_tree *tree = forest->trees.at;

    if (tree->nodes.count > 1) {
        put_branches(page, forest, 0, 0);
        return tree->nodes.count - 1;
    }
    put_leaf(&page->out, forest, tree, tree->nodes.at);
    text_page_end_line(page);
    return 1;
}

static size_t put_importance(struct text_page *page, const struct forest *forest)
{
    const struct table *table = side_data_find(&page->head->side_data, "importance");
    const struct column *names = table_texts(table, "attribute");
    const struct column *shares = table_numbers(table, "importance");

    if (!names || !forest->features.count) {
        bytes_put_string(&page->out, "every case gets the base rate");
        text_page_end_line(page);
        return 1;
    }
    bytes_put_string(&page->out, page->options.no_header ? "" : "importance  attribute\n");
    for (size_t row = 0; row < names->count; row++) {
        bytes_printf(&page->out, "%9.1f%%  ", 100 * number_at(shares, row));
        bytes_put_visible(&page->out, column_text(names, row));
        if (!text_page_end_line(page))
            break;
    }
    return names->count;
}

bool forest_put_text(struct text_page *page)
{
    static size_t (*const forms[])(struct text_page *, const struct forest *) = {
        [FOREST_SMALL] = put_tree, [FOREST_RULES] = put_rules, [FOREST_BOOST] = put_importance};
    struct forest forest;

    if (!forest_load(&forest, page->head, page->records))
        return false;
    if (!page->options.no_header) {
        put_size(&page->out, &forest);
        class_summary_put(&page->out, page->head);
        bytes_put_char(&page->out, '\n');
    }
    size_t lines = forms[forest.form](page, &forest);
    size_t left = lines - page->lines;
    if (left)
        bytes_printf(&page->out, "... and %zu more line%s; pipe to adit-print -f text for all\n",
                     left, PLURAL(left));
    forest_free(&forest);
    return true;
}

bool forest_put_rules(struct text_page *page)
{
    struct forest forest;

    if (!forest_load(&forest, page->head, page->records))
        return false;
    bool ok = forest.form != FOREST_BOOST ||
              fail("boosted trees add up, and make no rules; train with --model rules or small");
    if (ok)
        put_rules(page, &forest);
    forest_free(&forest);
    return ok;
}
