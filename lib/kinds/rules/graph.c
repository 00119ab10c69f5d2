/*
 * The items stand round an ellipse, with their names outside it and the rules inside, so no name is
 * ever covered. Linked items are neighbours, and groups of them show as separate bundles.
 */
#include "lib/kinds/rules/graph.h"

#include "kernels/rule.h"

enum { MOST_ITEMS = 48, CURVE_POINTS = 13 };

#define CENTRE_X ((FIGURE_WIDTH - RAMP_LEGEND_WIDTH) / 2)
#define HALF_WIDTH 190.0
#define ITEM_RADIUS 5.0
#define JOINT_RADIUS 3.5
#define ARROW_LENGTH 9.0

struct graph {
    struct svg *svg;
    const struct column *sides[SIDES];
    const struct column *support, *lift;
    uint32_t labels[MOST_ITEMS]; /* of the items, the best rule's first */
    size_t items;
    uint64_t linked[MOST_ITEMS]; /* for each: a bit for every item that shares a rule with it */
    struct point places[MOST_ITEMS];
    struct point centre;
    ARRAY(struct point) joints;
    struct scale lifts;
    double most_support;
};

/* Gives `items` if it is new. */
static size_t item_of(const struct graph *graph, uint32_t label)
{
    size_t item = 0;

    while (item < graph->items && graph->labels[item] != label)
        item++;
    return item;
}

/* Adds the rule's items, unless they do not all fit. */
static bool add_rule(struct graph *graph, size_t row)
{
    size_t before = graph->items;
    uint64_t own = 0;

    for (unsigned side = 0; side < SIDES; side++) {
        for (size_t i = 0; i < column_size(graph->sides[side], row); i++) {
            uint32_t label = column_indices(graph->sides[side], row)[i];
            size_t item = item_of(graph, label);
            if (item == MOST_ITEMS) {
                graph->items = before;
                return false;
            }
            graph->labels[item] = label;
            graph->items += item == graph->items;
            own |= (uint64_t)1 << item;
        }
    }
    for (uint64_t left = own; left; left &= left - 1)
        graph->linked[word_first(left)] |= own;
    return true;
}

/* Depth first, so that each item follows one that it is linked to. */
static void order_items(const struct graph *graph, size_t *order)
{
    uint64_t left = ((uint64_t)1 << graph->items) - 1;

    for (size_t place = 0; place < graph->items; place++) {
        uint64_t next = 0;
        for (size_t earlier = place; earlier-- && !next;)
            next = graph->linked[order[earlier]] & left;
        order[place] = word_first(next ? next : left);
        left &= ~((uint64_t)1 << order[place]);
    }
}

/* Down the left and up the right, evenly in height, as the names need. Gives the whole height. */
static double place_items(struct graph *graph)
{
    size_t rows = divide_up(graph->items, 2);
    double height = fmin(fmax(24 * (double)rows, 400), 70 * (double)rows);
    size_t order[MOST_ITEMS];

    order_items(graph, order);
    graph->centre = (struct point){CENTRE_X, height / 2};
    for (size_t place = 0; place < graph->items; place++) {
        bool left = place < rows;
        double down = ((double)(left ? place : 2 * rows - 1 - place) + 0.5) / (double)rows;
        double across = HALF_WIDTH * sqrt(1 - 0.85 * pow(2 * down - 1, 2));
        graph->places[order[place]] =
            (struct point){CENTRE_X + (left ? -across : across), down * height};
    }
    return height;
}

static struct point between(struct point a, struct point b, double share)
{
    return (struct point){a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share};
}

static double distance(struct point a, struct point b)
{
    return fmax(hypot(b.x - a.x, b.y - a.y), 1e-9);
}

static struct point towards(struct point from, struct point to, double length)
{
    return between(from, to, length / distance(from, to));
}

static void draw_arrow(struct svg *svg, struct point tip, struct point from, struct stroke stroke)
{
    struct point back = towards(tip, from, ARROW_LENGTH);
    double dx = (back.y - tip.y) * 0.45;
    double dy = (tip.x - back.x) * 0.45;

    stroke.width = fmin(stroke.width, 2.5);
    svg_curve(svg, (struct point[]){{back.x + dx, back.y + dy}, tip, {back.x - dx, back.y - dy}}, 3,
              stroke);
}

/* A curve that is drawn towards `bend`. `arrows` has a bit for each end that gets one. */
static void draw_edge(struct svg *svg, const struct point ends[SIDES], struct point bend,
                      unsigned arrows, struct stroke stroke)
{
    struct point points[CURVE_POINTS];
    struct point tips[SIDES];

    for (unsigned side = 0; side < SIDES; side++) {
        tips[side] = arrows >> side & 1 ? towards(ends[side], bend, ITEM_RADIUS + 3) : ends[side];
        if (arrows >> side & 1)
            draw_arrow(svg, tips[side], bend, stroke);
    }
    for (size_t i = 0; i < CURVE_POINTS; i++) {
        double t = (double)i / (CURVE_POINTS - 1);
        points[i] = between(between(tips[0], bend, t), between(bend, tips[1], t), t);
    }
    svg_curve(svg, points, CURVE_POINTS, stroke);
}

static struct point place_of(const struct graph *graph, unsigned side, size_t row, size_t i)
{
    return graph->places[item_of(graph, column_indices(graph->sides[side], row)[i])];
}

/* Amid the rule's items, and then out along a spiral until no other joint is in the way. */
static struct point place_joint(struct graph *graph, size_t row)
{
    struct point middle = graph->centre;
    double count = 2; /* the weight of the centre, where there is most room */

    for (unsigned side = 0; side < SIDES; side++)
        for (size_t i = 0; i < column_size(graph->sides[side], row); i++)
            middle = between(middle, place_of(graph, side, row, i), 1 / ++count);
    for (size_t turn = 0;; turn++) {
        double out = 6 * sqrt((double)turn);
        struct point joint = {middle.x + out * cos(2.4 * (double)turn),
                              middle.y + out * sin(2.4 * (double)turn)};
        size_t other = 0;
        while (other < graph->joints.count &&
               distance(joint, graph->joints.at[other]) > 5 * JOINT_RADIUS)
            other++;
        if (other == graph->joints.count) {
            array_push(&graph->joints, joint);
            return joint;
        }
    }
}

static void draw_rule(struct graph *graph, struct rule_line line)
{
    struct svg *svg = graph->svg;
    double level = scale_level(&graph->lifts, number_at(graph->lift, line.row));
    double share = number_at(graph->support, line.row) / graph->most_support;
    struct stroke stroke = {isnan(level) ? GREY : ramp_marks(level),
                            1 + round(25 * fmin(fmax(share, 0), 1)) / 10, .opacity = 0.8};
    unsigned arrows = MAY_FOLLOW | (line.mirror != line.row ? MAY_PRECEDE : 0);

    if (column_size(graph->sides[ANTECEDENT], line.row) == 1 &&
        column_size(graph->sides[CONSEQUENT], line.row) == 1) {
        struct point ends[SIDES] = {place_of(graph, ANTECEDENT, line.row, 0),
                                    place_of(graph, CONSEQUENT, line.row, 0)};
        struct point middle = between(ends[0], ends[1], 0.5);
        double bend = fmin(30 + distance(ends[0], ends[1]) / 2, distance(middle, graph->centre));
        draw_edge(svg, ends, towards(middle, graph->centre, bend), arrows, stroke);
        return;
    }
    struct point joint = place_joint(graph, line.row);
    stroke.width = fmax(stroke.width / 2, 1);
    for (unsigned side = 0; side < SIDES; side++) {
        for (size_t i = 0; i < column_size(graph->sides[side], line.row); i++) {
            struct point ends[SIDES] = {joint, place_of(graph, side, line.row, i)};
            draw_edge(svg, ends, between(joint, ends[1], 0.5), arrows >> side & 1 ? MAY_FOLLOW : 0,
                      stroke);
        }
    }
    svg_dot(svg, joint, JOINT_RADIUS, stroke.colour, 1,
            phrase(&svg->pool, "%s → %s", phrase_cell(&svg->pool, graph->sides[0], line.row),
                   phrase_cell(&svg->pool, graph->sides[1], line.row)));
}

static void draw_items(const struct graph *graph)
{
    struct svg *svg = graph->svg;

    for (size_t item = 0; item < graph->items; item++) {
        struct point place = graph->places[item];
        bool left = place.x < CENTRE_X;
        double gap = ITEM_RADIUS + 6;
        const char *name =
            phrase_label(&svg->pool, graph->sides[0]->field->labels, graph->labels[item]);
        svg_dot(svg, place, ITEM_RADIUS, BLACK, 1, NULL);
        svg_text(svg, place.x + (left ? -gap : gap), place.y, name,
                 (struct text_style){.room = CENTRE_X - fabs(place.x - CENTRE_X) - gap,
                                     .anchor = left ? ANCHOR_END : ANCHOR_START});
    }
}

void rule_graph_draw(struct svg *svg, const struct plot_data *data, const rule_lines *lines)
{
    const struct table *rules = data->best;
    struct graph graph = {svg,
                          {table_sets(rules, "antecedent"), table_sets(rules, "consequent")},
                          table_numbers(rules, "support"),
                          table_numbers(rules, "lift"),
                          .items = 0};
    struct range lifts = {0};
    size_t drawn = 0;

    if (graph.sides[ANTECEDENT]->field->labels != graph.sides[CONSEQUENT]->field->labels)
        return;
    for (; drawn < lines->count && add_rule(&graph, lines->at[drawn].row); drawn++) {
        struct rule_line line = lines->at[drawn];
        range_add(&lifts, number_at(graph.lift, line.row));
        graph.most_support = fmax(graph.most_support, number_at(graph.support, line.row));
    }
    if (!graph.items)
        return;
    double height = place_items(&graph);
    graph.lifts = scale_fitting(lifts, 4);
    for (size_t i = drawn; i--;)
        draw_rule(&graph, lines->at[i]);
    draw_items(&graph);
    if (lifts.count)
        legend_ramp(svg, &graph.lifts, (struct box){0, 8, 2 * CENTRE_X, fmax(height - 16, 120)},
                    "lift", ramp_marks);
    svg_end_figure(
        svg, fmax(height, 140), "The items that go together",
        phrase(
            &svg->pool,
            "Shows %s. An arrow points at what becomes likelier, and is wider for a rule that holds in more baskets.%s",
            phrase_best(&svg->pool, data, rule_lines_rules(&(rule_lines){lines->at, drawn, drawn}),
                        "rule"),
            graph.joints.count ? " A small dot joins the items of a longer rule." : ""));
    array_free(&graph.joints);
}
