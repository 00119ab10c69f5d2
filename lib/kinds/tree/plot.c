/* A decision tree as an outline: a line for each branch, with the classes of its cases. */
#include "lib/kinds/classes/validation.h"
#include "lib/kinds/tree/tree.h"
#include "lib/plot/data.h"

enum { MOST_DEPTH = 16 };

#define LINE_HEIGHT 22.0
#define INDENT 18.0
#define CLASS_X 500.0
#define SHARES_X 660.0
#define SHARES_WIDTH 120.0
#define CASES_X 850.0

/* A node, or those of a node's branches that have no line of their own. */
struct line {
    uint32_t node;
    size_t depth;
    bool open;     /* its branches follow */
    size_t others; /* if not 0, the line stands for so many of the node's branches */
    double weight;
};

struct outline {
    struct tree tree;
    ARRAY(struct line) lines;
    weighted_rows classes; /* those with a colour */
};

/* Lists the heaviest `most` branches after the line, and sums up the rest. */
static void open_line(struct outline *outline, size_t place, size_t most)
{
    const struct tree *tree = &outline->tree;
    struct line line = outline->lines.at[place];
    const struct tree_node *test = &tree->nodes.at[line.node];
    weighted_rows branches = {0};
    double rest = 0;

    for (size_t b = 0; b < test->branches; b++) {
        uint32_t child = tree->children.at[test->first_child + b];
        array_push(&branches, (struct weighted_row){tree->nodes.at[child].weight, child});
    }
    weighted_rows_keep_top(&branches, test->branches > most + 1 ? most : test->branches);
    for (size_t b = branches.count; b < test->branches; b++)
        rest += branches.at[b].weight;
    weighted_rows_sort_by_row(&branches);

    size_t others = test->branches - branches.count;
    size_t added = branches.count + (others > 0);
    size_t later = outline->lines.count - place - 1;
    (void)array_extend(&outline->lines, added);
    struct line *next = outline->lines.at + place + 1;
    memmove(next + added, next, later * sizeof *next);
    next[-1].open = true;
    for (size_t b = 0; b < branches.count; b++)
        next[b] = (struct line){.node = (uint32_t)branches.at[b].row,
                                .depth = line.depth + 1,
                                .weight = branches.at[b].weight};
    if (others)
        next[branches.count] = (struct line){line.node, line.depth + 1, false, others, rest};
    array_free(&branches);
}

/* How many branches a test may list. In a tree that must be cut, it goes by the test's cases. */
static size_t branch_limit(const struct tree *tree, const struct line *line, size_t most)
{
    double share = fmin(line->weight / fmax(tree->nodes.at[0].weight, 1), 1);

    if (tree->nodes.count <= most)
        return most;
    return (size_t)fmax((double)most * fmax(share / 2, 0.125), 2);
}

/* Opens the tests with the most cases first. */
static void choose_lines(struct outline *outline, size_t most)
{
    const struct tree *tree = &outline->tree;

    array_push(&outline->lines, (struct line){.weight = tree->nodes.at[0].weight});
    for (;;) {
        const struct line *best = NULL;
        for (size_t i = 0; i < outline->lines.count; i++) {
            const struct line *line = &outline->lines.at[i];
            size_t added =
                MIN(tree->nodes.at[line->node].branches, branch_limit(tree, line, most) + 1);
            if (added && !line->open && !line->others && line->depth < MOST_DEPTH &&
                outline->lines.count + added <= most && (!best || line->weight > best->weight))
                best = line;
        }
        if (!best)
            return;
        open_line(outline, (size_t)(best - outline->lines.at), branch_limit(tree, best, most));
    }
}

static size_t category_of(const struct outline *outline, size_t class)
{
    for (size_t i = 0; i < outline->classes.count; i++)
        if (outline->classes.at[i].row == class)
            return i;
    return CATEGORY_COLOURS;
}

static const char *class_name(struct svg *svg, const struct tree *tree, size_t class)
{
    return phrase_text(&svg->pool, dictionary_text(&tree->classes, class));
}

static const char *condition_of(struct svg *svg, const struct tree *tree, uint32_t index)
{
    byte_array text = {0};

    if (!index)
        return "all cases";
    const struct tree_node *test = &tree->nodes.at[tree->nodes.at[index].parent];
    bytes_printf(&text, "%s ", tree->attributes.at[test->attribute].name);
    tree_put_outcome(&text, tree, index, "≤ ");
    const char *condition = phrase_text(&svg->pool, (struct text){text.at, text.count});
    array_free(&text);
    return condition;
}

static void draw_shares(struct svg *svg, const struct outline *outline,
                        const struct tree_node *node, double y)
{
    double weights[CATEGORY_COLOURS + 1] = {0};
    struct box box = {SHARES_X, y - 6, 0, 12};
    double total = 0;

    for (size_t i = 0; i < node->class_count; i++) {
        struct class_weight entry = outline->tree.class_weights.at[node->first_class_weight + i];
        weights[category_of(outline, entry.class)] += entry.weight;
        total += entry.weight;
    }
    for (size_t category = 0; category <= CATEGORY_COLOURS; category++) {
        if (weights[category] <= 0)
            continue;
        box.width = SHARES_WIDTH * weights[category] / total;
        svg_rect(svg, box, colour_of_category(category), NULL);
        box.x += box.width;
    }
}

/* The nodes below this one, which follow it in preorder. */
static size_t count_below(const struct tree *tree, uint32_t index)
{
    uint32_t last = index;

    while (tree->nodes.at[last].branches)
        last =
            tree->children.at[tree->nodes.at[last].first_child + tree->nodes.at[last].branches - 1];
    return last - index;
}

static void draw_weight(struct svg *svg, double x, double y, double weight)
{
    svg_text(svg, x, y, phrase_number(&svg->pool, round(10 * weight) / 10, 4),
             (struct text_style){.room = 66, .anchor = ANCHOR_END});
}

static void draw_line(struct svg *svg, const struct outline *outline, struct line line, double y)
{
    const struct tree *tree = &outline->tree;
    const struct tree_node *node = &tree->nodes.at[line.node];
    double x = 10 + INDENT * (double)line.depth;
    struct text_style condition = {.room = CLASS_X - x - 22};
    struct text_style outcome = {.room = SHARES_X - CLASS_X - 10};

    draw_weight(svg, CASES_X, y, line.weight);
    if (line.others) {
        condition.colour = DARK_GREY;
        svg_text(svg, x + 10, y, phrase(&svg->pool, "… %zu smaller branches", line.others),
                 condition);
        return;
    }
    svg_text(svg, x + 10, y, condition_of(svg, tree, line.node), condition);
    draw_shares(svg, outline, node, y);
    if (node->branches) {
        svg_dot(svg, (struct point){x, y}, 3, DARK_GREY, 1, NULL);
        outcome.colour = DARK_GREY;
        if (!line.open)
            svg_text(svg, CLASS_X, y,
                     phrase(&svg->pool, "… %s",
                            phrase_amount(&svg->pool, count_below(tree, line.node), "more node")),
                     outcome);
    } else {
        svg_dot(svg, (struct point){x, y}, 5, colour_of_category(category_of(outline, node->class)),
                1, NULL);
        svg_text(svg, CLASS_X, y, class_name(svg, tree, node->class), outcome);
        draw_weight(svg, FIGURE_WIDTH - 4, y, tree_errors(tree, node));
    }
}

/* The legend and the columns' headings. Gives the y of the first line. */
static double draw_top(struct svg *svg, const struct outline *outline)
{
    struct text_style left = {.size = 11, .bold = true};
    struct text_style right = {.size = 11, .bold = true, .anchor = ANCHOR_END};
    struct point cursor = {0, KEY_HEIGHT / 2};

    for (size_t i = 0; i < outline->classes.count; i++)
        legend_key(svg, &cursor, KEY_SQUARE, colour_of_category(i),
                   class_name(svg, &outline->tree, outline->classes.at[i].row));
    if (outline->tree.nodes.at[0].class_count > outline->classes.count)
        legend_key(svg, &cursor, KEY_SQUARE, GREY, "rarer classes");

    double y = cursor.y + 1.3 * LINE_HEIGHT;
    svg_text(svg, 4, y, "test", left);
    svg_text(svg, CLASS_X, y, "predicts", left);
    svg_text(svg, SHARES_X, y, "true classes", left);
    svg_text(svg, CASES_X, y, "cases", right);
    svg_text(svg, FIGURE_WIDTH - 4, y, "errors", right);
    return y + LINE_HEIGHT;
}

static double draw_outline(struct svg *svg, const struct outline *outline)
{
    double top = draw_top(svg, outline);
    double latest[MOST_DEPTH + 1] = {0}; /* the y of the latest line at each depth */
    size_t count = outline->lines.count;

    for (size_t i = 0; i < count; i += 2)
        svg_rect(svg,
                 (struct box){0, top + LINE_HEIGHT * ((double)i - 0.5), FIGURE_WIDTH, LINE_HEIGHT},
                 STRIPE, NULL);
    for (size_t i = 0; i < count; i++) {
        size_t depth = outline->lines.at[i].depth;
        double x = 10 + INDENT * ((double)depth - 1);
        double y = latest[depth] = top + LINE_HEIGHT * (double)i;
        if (depth)
            svg_curve(svg, (struct point[]){{x, latest[depth - 1]}, {x, y}, {x + INDENT, y}}, 3,
                      (struct stroke){.colour = GREY, .width = 1});
    }
    for (size_t i = 0; i < count; i++)
        draw_line(svg, outline, outline->lines.at[i], top + LINE_HEIGHT * (double)i);
    return top + LINE_HEIGHT * ((double)count - 0.5);
}

static const char *caption_of(string_array *pool, const struct outline *outline)
{
    size_t nodes = outline->tree.nodes.count;
    size_t shown = 0;

    for (size_t i = 0; i < outline->lines.count; i++)
        shown += !outline->lines.at[i].others;
    return phrase(pool, "Shows %s%s. Cases and errors below are those of the training data.",
                  phrase_part(pool, "main", shown, nodes, "node"),
                  shown < nodes ? ": the tests with the most cases are opened first" : "");
}

static const char *finding_of(struct svg *svg, const struct tree *tree, const struct head *head)
{
    const struct tree_node *root = tree->nodes.at;
    const char *trust = phrase_validation(&svg->pool, head);

    if (!root->branches)
        return phrase(&svg->pool,
                      "The tree is one leaf, which says %s of every case and ranks none; try "
                      "c45-train --model small. %s",
                      class_name(svg, tree, root->class), trust);
    return phrase(&svg->pool, "To tell %s, the tree asks first about %s. %s", tree->target,
                  tree->attributes.at[root->attribute].name, trust);
}

bool tree_plot(struct svg *svg, const struct plot_data *data, size_t most)
{
    struct outline outline = {0};
    struct tree *tree = &outline.tree;

    if (!tree_load(tree, &data->input->head, &data->best->records))
        return false;
    for (size_t i = 0; i < tree->nodes.at[0].class_count; i++)
        array_push(&outline.classes, (struct weighted_row){tree->class_weights.at[i].weight,
                                                           tree->class_weights.at[i].class});
    weighted_rows_keep_top(&outline.classes, CATEGORY_COLOURS);
    choose_lines(&outline, most);
    svg_end_figure(svg, draw_outline(svg, &outline),
                   phrase(&svg->pool, "The tree for %s", tree->target),
                   caption_of(&svg->pool, &outline));
    svg->finding = finding_of(svg, tree, &data->input->head);
    array_free(&outline.classes);
    array_free(&outline.lines);
    tree_free(tree);
    return true;
}
