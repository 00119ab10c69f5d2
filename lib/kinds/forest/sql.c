/* A forest as a select list. A test that is NULL falls to the next WHEN, as one that is false. */
#include "lib/kinds/sql/sql.h"
#include "formats/write/buffered.h"
#include "lib/kinds/forest/forest.h"

struct query {
    const struct forest *forest;
    index_array *trees; /* that score each class */
    size_t code;        /* of the class at hand */
};

static void put_test(byte_array *out, const struct forest *forest, const struct forest_node *test)
{
    uint32_t codes[BINS];
    struct condition condition = forest_condition(forest, test, true, codes);

    condition_put_sql(out, &condition);
}

/*
 * A WHEN for each leaf. They are in preorder, so the first that holds needs only the tests that
 * its cases pass.
 */
static void put_leaves(byte_array *out, const struct forest *forest, const struct forest_tree *tree,
                       size_t code)
{
    for (uint32_t leaf = 0; leaf < tree->nodes.count; leaf++) {
        const char *joint = "\n  WHEN ";
        if (!forest_is_leaf(&tree->nodes.at[leaf]))
            continue;
        for (uint32_t index = 0; index != leaf;) {
            const struct forest_node *test = &tree->nodes.at[index];
            index = leaf < test->otherwise ? index + 1 : test->otherwise;
            if (leaf < test->otherwise) {
                bytes_put_string(out, joint);
                put_test(out, forest, test);
                joint = " AND ";
            }
        }
        bytes_put_string(out, *joint == '\n' ? "\n  ELSE " : " THEN ");
        sql_put_real(out, forest_leaf_probabilities(forest, tree, &tree->nodes.at[leaf])[code]);
    }
}

static void put_choice(byte_array *out, const struct query *query)
{
    const struct forest *forest = query->forest;

    if (forest->trees.at[0].nodes.count == 1) {
        sql_put_real(out, forest->trees.at[0].probabilities.at[query->code]);
        return;
    }
    bytes_put_string(out, "CASE");
    for (size_t t = 0; t < forest->trees.count; t++)
        put_leaves(out, forest, &forest->trees.at[t], query->code);
    bytes_put_string(out, "\nEND");
}

// NOLINTNEXTLINE(misc-no-recursion): at most MOST_SMALL_DEPTH deep
static void put_subtree(byte_array *out, const struct forest *forest,
                        const struct forest_tree *tree, const struct forest_node *node)
{
    bool tests = !forest_is_leaf(node);

    bytes_put_string(out, tests ? "CASE" : "");
    for (; !forest_is_leaf(node); node = &tree->nodes.at[node->otherwise]) {
        bytes_put_string(out, " WHEN ");
        put_test(out, forest, node);
        bytes_put_string(out, " THEN ");
        put_subtree(out, forest, tree, node + 1);
    }
    bytes_put_string(out, tests ? " ELSE " : "");
    sql_put_real(out, node->score);
    bytes_put_string(out, tests ? " END" : "");
}

static void put_tree(byte_array *out, const void *context, size_t i)
{
    const struct query *query = context;
    const struct forest_tree *tree = &query->forest->trees.at[query->trees[query->code].at[i]];

    bytes_put_string(out, i ? "\n  " : "");
    put_subtree(out, query->forest, tree, tree->nodes.at);
}

static void put_exponential(byte_array *out, const struct query *query)
{
    if (!query->trees[query->code].count) {
        sql_put_real(out, 1);
        return;
    }
    bytes_put_string(out, "exp(");
    sql_put_joined(out, " + ", query->trees[query->code].count, put_tree, query);
    bytes_put_char(out, ')');
}

static void put_other_class(byte_array *out, const void *context, size_t i)
{
    struct query query = *(const struct query *)context;

    query.code = i + (i >= query.code);
    put_exponential(out, &query);
}

/* Written so that each tree appears once. */
static void put_softmax(byte_array *out, const struct query *query)
{
    size_t others = query->forest->classes.count - 1;

    sql_put_real(out, 1);
    if (!others)
        return;
    bytes_put_string(out, " / (1 + (");
    sql_put_joined(out, " + ", others, put_other_class, query);
    bytes_put_string(out, ") / ");
    put_exponential(out, query);
    bytes_put_char(out, ')');
}

bool forest_put_sql(struct text_page *page)
{
    struct forest forest;
    struct query query = {.forest = &forest};

    if (!forest_load(&forest, page->head, page->records))
        return false;
    ALLOCATE(query.trees, forest.classes.count);
    for (uint32_t t = 0; t < forest.trees.count; t++)
        array_push(&query.trees[forest.trees.at[t].class], t);
    for (bool more = true; more && query.code < forest.classes.count; query.code++) {
        (forest.form == FOREST_BOOST ? put_softmax : put_choice)(&page->out, &query);
        bytes_put_string(&page->out, " AS ");
        sql_put_name(&page->out, dictionary_text(&forest.classes, query.code));
        bytes_put_string(&page->out, query.code + 1 < forest.classes.count ? "," : "");
        more = text_page_end_line(page);
    }
    for (size_t k = 0; k < forest.classes.count; k++)
        array_free(&query.trees[k]);
    free(query.trees);
    forest_free(&forest);
    return true;
}
