/*
 * A tree as a select list. A class's probability at a test is the sum, over the branches, of the
 * share of the case that goes down each times its probability there.
 */
#include "lib/kinds/sql/sql.h"
#include "formats/write/buffered.h"
#include "lib/kinds/tree/tree.h"

/* SQLite's parser has a stack of 100. Tests below so many levels start a term of their own. */
enum { NESTED_LEVELS = 4 };

struct query {
    const struct tree *tree;
    size_t code; /* of the class */
    uint32_t *depths;
    index_array tops; /* the tests that start a term */
};

/* What the terms of a sum or a product are about. */
struct nodes {
    const struct query *query;
    index_array list;
};

static void put_subtree(byte_array *out, const struct query *query, uint32_t index);

static double probability(const struct query *query, uint32_t index)
{
    return query->tree->probabilities.at[index * query->tree->classes.count + query->code];
}

/* The share of a case with an unknown value that goes from a node's parent to it. */
static double unknown_share(const struct tree *tree, uint32_t index)
{
    const struct tree_node *node = &tree->nodes.at[index];

    return node->weight > 0 ? node->weight / tree_branch_weight(tree, node->parent) : 0;
}

static void put_taken(byte_array *out, const struct tree *tree, uint32_t index)
{
    struct condition condition = tree_condition(tree, index);

    condition_put_sql(out, &condition);
}

/* That the case's value is known, and leads to another branch. */
static void put_other_taken(byte_array *out, const struct tree *tree, uint32_t index)
{
    uint32_t parent = tree->nodes.at[index].parent;
    const struct tree_node *test = &tree->nodes.at[parent];
    const struct model_feature *feature = &tree->features.at[test->attribute];
    index_array others = {0};

    if (!tree_tests_values(tree, parent)) {
        put_taken(out, tree, tree->children.at[test->first_child + (index == parent + 1)]);
        return;
    }
    for (uint32_t value = 0; value < feature->values->count; value++) {
        uint32_t route = tree->routes.at[test->first_route + value];
        if (route != NO_NODE && route != index)
            array_push(&others, value);
    }
    sql_put_among(out, feature, others.at, others.count);
    array_free(&others);
}

static void put_exclusion(byte_array *out, const void *context, size_t i)
{
    const struct nodes *way = context;

    put_other_taken(out, way->query->tree, way->list.at[i]);
}

static void put_share(byte_array *out, const void *context, size_t i)
{
    const struct nodes *way = context;

    bytes_put_string(out, "CASE WHEN ");
    put_taken(out, way->query->tree, way->list.at[i]);
    bytes_put_string(out, " THEN 1 ELSE ");
    sql_put_real(out, unknown_share(way->query->tree, way->list.at[i]));
    bytes_put_string(out, " END");
}

/* The test at the end of a way of branches, which is evaluated only if some of the case gets there.
 */
static void put_way(byte_array *out, const struct nodes *way)
{
    bytes_put_string(out, "CASE WHEN ");
    sql_put_joined(out, " OR ", way->list.count, put_exclusion, way);
    bytes_put_string(out, " THEN 0 ELSE ");
    sql_put_joined(out, " * ", way->list.count, put_share, way);
    bytes_put_string(out, " * (");
    put_subtree(out, way->query, way->list.at[way->list.count - 1]);
    bytes_put_string(out, ") END");
}

/* What a test's own leaves give. */
static void put_leaves(byte_array *out, const struct query *query, uint32_t index)
{
    const struct tree *tree = query->tree;
    const struct tree_node *test = &tree->nodes.at[index];
    double total = tree_branch_weight(tree, index);
    double unknown = total > 0 ? 0 : probability(query, index);

    bytes_put_string(out, "CASE");
    for (size_t branch = 0; branch < test->branches; branch++) {
        uint32_t child = tree->children.at[test->first_child + branch];
        double given = tree->nodes.at[child].branches ? 0 : probability(query, child);
        bytes_put_string(out, " WHEN ");
        put_taken(out, tree, child);
        bytes_put_string(out, " THEN ");
        sql_put_real(out, given);
        unknown += total > 0 ? given * tree->nodes.at[child].weight / total : 0;
    }
    bytes_put_string(out, " ELSE ");
    sql_put_real(out, unknown);
    bytes_put_string(out, " END");
}

/* The list has a test, and then the tests among its branches. */
static void put_branch(byte_array *out, const void *context, size_t i)
{
    const struct nodes *branches = context;

    if (!i) {
        put_leaves(out, branches->query, branches->list.at[0]);
        return;
    }
    bytes_printf(out, "\n%*s",
                 2 + 2 * (branches->query->depths[branches->list.at[i]] % NESTED_LEVELS), "");
    put_way(out, &(struct nodes){branches->query, {branches->list.at + i, .count = 1}});
}

static void put_subtree(byte_array *out, const struct query *query, uint32_t index)
{
    const struct tree *tree = query->tree;
    const struct tree_node *test = &tree->nodes.at[index];
    struct nodes branches = {.query = query};

    array_push(&branches.list, index);
    for (size_t branch = 0; branch < test->branches; branch++) {
        uint32_t child = tree->children.at[test->first_child + branch];
        if (tree->nodes.at[child].branches && query->depths[child] % NESTED_LEVELS)
            array_push(&branches.list, child);
    }
    sql_put_joined(out, " + ", branches.list.count, put_branch, &branches);
    array_free(&branches.list);
}

static void put_top(byte_array *out, const void *context, size_t i)
{
    const struct query *query = context;
    index_array path = {0};

    if (!i) {
        put_subtree(out, query, 0);
        return;
    }
    tree_find_path(&path, query->tree, query->tops.at[i]);
    bytes_put_string(out, "\n  ");
    put_way(out, &(struct nodes){query, {path.at + 1, .count = path.count - 1}});
    array_free(&path);
}

static void put_select_list(struct text_page *page, const struct tree *tree)
{
    struct query query = {.tree = tree};
    bool more = true;

    ALLOCATE(query.depths, tree->nodes.count);
    for (uint32_t index = 0; index < tree->nodes.count; index++) {
        query.depths[index] = index ? query.depths[tree->nodes.at[index].parent] + 1 : 0;
        if (tree->nodes.at[index].branches && query.depths[index] % NESTED_LEVELS == 0)
            array_push(&query.tops, index);
    }
    for (; more && query.code < tree->classes.count; query.code++) {
        if (query.tops.count)
            sql_put_joined(&page->out, " + ", query.tops.count, put_top, &query);
        else
            sql_put_real(&page->out, probability(&query, 0));
        bytes_put_string(&page->out, " AS ");
        sql_put_name(&page->out, dictionary_text(&tree->classes, query.code));
        bytes_put_string(&page->out, query.code + 1 < tree->classes.count ? "," : "");
        more = text_page_end_line(page);
    }
    array_free(&query.tops);
    free(query.depths);
}

bool tree_put_sql(struct text_page *page)
{
    struct tree tree;

    if (!tree_load(&tree, page->head, page->records))
        return false;
    bool ok = tree_tabulate(&tree) ||
              fail("a tree of %zu nodes and %zu classes is too large for SQL; use adit-predict",
                   tree.nodes.count, tree.classes.count);
    if (ok)
        put_select_list(page, &tree);
    tree_free(&tree);
    return ok;
}
