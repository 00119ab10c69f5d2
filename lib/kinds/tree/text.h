/* What the forms of a tree are made of. Each walks the whole tree, without recursion. */
#ifndef ADIT_KINDS_TREE_TEXT_H
#define ADIT_KINDS_TREE_TEXT_H

#include "formats/record/writer.h"
#include "lib/kinds/tree/tree.h"

struct tree_page {
    const struct tree *tree;
    struct sink sink;
    byte_array out;
    size_t lines; /* so far */
    size_t most;  /* that may be written */
};

/* All are false on an error, and once the page is full. */
bool tree_page_end_line(struct tree_page *page);
bool tree_put_text(struct tree_page *page);
bool tree_put_dot(struct tree_page *page);
bool tree_put_rules(struct tree_page *page);

/* The figures of the side table `summary`, if there is one. */
void tree_put_heading(struct tree_page *page, const struct head *head);

/* `= v`, or `in {v,w}`. */
void tree_put_values(byte_array *out, const struct tree_attribute *attribute,
                     const uint32_t *values, size_t count);

/* The class, and then the weight with any errors: `class (W/e)`. */
void tree_put_leaf(byte_array *out, const struct tree *tree, const struct tree_node *leaf);

/* Whether a node is the first branch of its parent. */
static inline bool tree_is_first_branch(const struct tree *tree, size_t node)
{
    return tree->nodes.at[node].parent + 1 == node;
}

#endif
