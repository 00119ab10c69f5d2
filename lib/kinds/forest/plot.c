/* Each leaf or rule with its probability, and the importance of the attributes. */
#include "lib/kinds/classes/classes.h"
#include "lib/kinds/classes/validation.h"
#include "lib/kinds/forest/forest.h"
#include "lib/plot/data.h"

enum { MOST_NAMED = 3, MOST_ATTRIBUTES = 20 };

#define NUMBER_WIDTH 30.0
#define CONDITION_WIDTH 560.0
#define BAR_X 605.0
#define BAR_WIDTH 150.0
#define OUTCOME_X 763.0
#define OUTCOME_WIDTH 100.0
#define LINE_HEIGHT 21.0
#define PADDING 4.0

/* A leaf or a rule. */
struct group {
    const struct forest_tree *tree;
    uint32_t node;
    double cases;
    const double *probabilities;
};

struct listing {
    const struct forest *forest;
    ARRAY(struct group) groups;
    double cases;
    weighted_rows classes; /* those with a colour, by their cases */
    size_t minority;       /* of two classes the rarer, which the picture is about; or NO_CLASS */
    weighted_rows shown;   /* the groups that are drawn, in order */
    struct conjunction path;
};

static void list_groups(struct listing *self)
{
    const struct forest *forest = self->forest;

    for (size_t k = 0; k < forest->classes.count; k++)
        array_push(&self->classes, (struct weighted_row){0, k});
    for (size_t t = 0; t < forest->trees.count; t++) {
        const struct forest_tree *tree = &forest->trees.at[t];
        for (uint32_t index = 0; index < tree->nodes.count; index++) {
            const struct forest_node *node = &tree->nodes.at[index];
            if (!forest_is_leaf(node))
                continue;
            struct group group = {tree, index, node->weight,
                                  forest_leaf_probabilities(forest, tree, node)};
            array_push(&self->groups, group);
            self->cases += group.cases;
            for (size_t k = 0; k < forest->classes.count; k++)
                self->classes.at[k].weight += group.cases * group.probabilities[k];
        }
    }
    weighted_rows_keep_top(&self->classes, CATEGORY_COLOURS);
    self->minority = forest->classes.count == 2 ? self->classes.at[1].row : NO_CLASS;
}

/* Rules keep their order. Leaves go by the rarer of two classes, or else by their cases. */
static void choose_groups(struct listing *self, size_t most)
{
    bool rules = self->forest->form == FOREST_RULES;

    for (size_t i = 0; i < self->groups.count; i++) {
        const struct group *group = &self->groups.at[i];
        double weight = rules                        ? 0
                        : self->minority == NO_CLASS ? group->cases
                                                     : group->probabilities[self->minority];
        array_push(&self->shown, (struct weighted_row){weight, i});
    }
    weighted_rows_keep_top(&self->shown, most);
}

static const char *class_name(string_array *pool, const struct listing *self, size_t class)
{
    return phrase_text(pool, dictionary_text(&self->forest->classes, class));
}

/* NaN for rules: each is shrunk towards the cases that are left, which biases their average. */
static double minority_rate(const struct listing *self)
{
    return self->minority != NO_CLASS && self->forest->form == FOREST_SMALL && self->cases > 0
               ? self->classes.at[1].weight / self->cases
               : NAN;
}

static const char *phrase_conditions(string_array *pool, struct listing *self,
                                     const struct group *group)
{
    byte_array text = {0};

    forest_trace(&self->path, self->forest, group->tree, group->node);
    conjunction_put(&text, &self->path, UNCONDITIONAL);
    const char *conditions = phrase_text(pool, (struct text){text.at, text.count});
    array_free(&text);
    return conditions;
}

static void draw_probabilities(struct svg *svg, const struct listing *self,
                               const double *probabilities, double y)
{
    struct box box = {BAR_X, y - 6.5, BAR_WIDTH, 13};

    svg_rect(svg, box, self->minority == NO_CLASS ? GREY : GRID, NULL);
    for (size_t i = self->minority != NO_CLASS; i < self->classes.count; i++) {
        size_t class = self->classes.at[i].row;
        box.width = BAR_WIDTH * probabilities[class];
        svg_rect(svg, box, self->minority == NO_CLASS ? colour_of_category(i) : BLUE,
                 phrase(&svg->pool, "%s: %s", class_name(&svg->pool, self, class),
                        phrase_percent(&svg->pool, probabilities[class])));
        box.x += box.width;
    }
}

/* In a box at the cursor, or on a new line if this one is full. Moves the cursor on. */
static void draw_condition(struct svg *svg, struct point *cursor, const char *text)
{
    struct text_style style = {.room = CONDITION_WIDTH - 2 * PADDING};
    double width = fmin(svg_text_width(text, style), style.room) + 2 * PADDING;

    if (cursor->x > NUMBER_WIDTH && cursor->x + width > NUMBER_WIDTH + CONDITION_WIDTH)
        *cursor = (struct point){NUMBER_WIDTH, cursor->y + LINE_HEIGHT};
    svg_rect(svg,
             (struct box){cursor->x, cursor->y - LINE_HEIGHT / 2 + 1.5, width, LINE_HEIGHT - 3},
             ramp_blues(0), NULL);
    style.anchor = ANCHOR_MIDDLE;
    svg_text(svg, cursor->x + width / 2, cursor->y, text, style);
    cursor->x += width + 1.5 * PADDING;
}

/* Gives the y of the last line. */
static double draw_conditions(struct svg *svg, struct listing *self, const struct group *group,
                              double y)
{
    struct point cursor = {NUMBER_WIDTH, y};
    byte_array text = {0};

    forest_trace(&self->path, self->forest, group->tree, group->node);
    if (!self->path.conditions.count)
        svg_text(svg, NUMBER_WIDTH + PADDING, y,
                 self->groups.count > 1 ? "all other cases" : UNCONDITIONAL,
                 (struct text_style){0});
    for (size_t i = 0; i < self->path.conditions.count; i++) {
        text.count = 0;
        condition_put(&text, &self->path.conditions.at[i]);
        draw_condition(svg, &cursor, phrase_text(&svg->pool, (struct text){text.at, text.count}));
    }
    array_free(&text);
    return cursor.y;
}

/* From `top` down. Gives the y below it. */
static double draw_group(struct svg *svg, struct listing *self, size_t place, double top)
{
    string_array *pool = &svg->pool;
    const struct group *group = &self->groups.at[self->shown.at[place].row];
    size_t class = self->minority != NO_CLASS
                       ? self->minority
                       : most_probable(group->probabilities, self->forest->classes.count);
    double first = top + PADDING + LINE_HEIGHT / 2;
    double bottom = draw_conditions(svg, self, group, first) + LINE_HEIGHT / 2 + PADDING;
    double y = (top + bottom) / 2;

    svg_text(svg, NUMBER_WIDTH - 8, first, phrase_count(pool, place + 1),
             (struct text_style){.colour = DARK_GREY, .anchor = ANCHOR_END});
    draw_probabilities(svg, self, group->probabilities, y);
    svg_text(svg, OUTCOME_X, y,
             phrase(pool, "%s %s", phrase_percent(pool, group->probabilities[class]),
                    self->minority == NO_CLASS ? class_name(pool, self, class) : ""),
             (struct text_style){.room = OUTCOME_WIDTH});
    svg_text(svg, FIGURE_WIDTH - 4, y, phrase_number(pool, round(group->cases), 4),
             (struct text_style){.anchor = ANCHOR_END});
    svg_line(svg, 0, bottom, FIGURE_WIDTH, bottom, (struct stroke){.colour = GRID, .width = 1});
    return bottom;
}

/* The legend and the columns' headings. Gives the y below them. */
static double draw_top(struct svg *svg, const struct listing *self)
{
    string_array *pool = &svg->pool;
    struct text_style heading = {.size = 11, .room = 250, .bold = true};
    struct point cursor = {0, KEY_HEIGHT / 2};
    const char *bars = "probability";

    if (self->minority != NO_CLASS) {
        bars = phrase(pool, "probability of %s", class_name(pool, self, self->minority));
        cursor.x = BAR_X;
        if (!isnan(minority_rate(self)))
            legend_key(svg, &cursor, KEY_DASHES, VERMILION,
                       phrase(pool, "average: %s", phrase_percent(pool, minority_rate(self))));
    } else {
        for (size_t i = 0; i < self->classes.count; i++)
            legend_key(svg, &cursor, KEY_SQUARE, colour_of_category(i),
                       class_name(pool, self, self->classes.at[i].row));
        if (self->classes.count < self->forest->classes.count)
            legend_key(svg, &cursor, KEY_SQUARE, GREY, "rarer classes");
    }
    double y = cursor.y + KEY_HEIGHT;
    svg_text(svg, NUMBER_WIDTH, y, "conditions, which all hold", heading);
    svg_text(svg, BAR_X, y, bars, heading);
    heading.anchor = ANCHOR_END;
    svg_text(svg, FIGURE_WIDTH - 4, y, "cases", heading);
    y += KEY_HEIGHT / 2;
    svg_line(svg, 0, y, FIGURE_WIDTH, y, (struct stroke){.colour = DARK_GREY, .width = 1});
    return y;
}

static const char *phrase_order(string_array *pool, const struct listing *self)
{
    size_t shown = self->shown.count, total = self->groups.count;

    if (self->forest->form == FOREST_RULES)
        return phrase(pool, "Shows %s. The first rule that a case meets decides.",
                      phrase_part(pool, "first", shown, total, "rule"));
    return phrase(pool, "Shows %s, each a leaf of the tree, by falling %s.",
                  phrase_part(pool, "first", shown, total, "group"),
                  self->minority == NO_CLASS ? "size" : "probability");
}

static void draw_groups(struct svg *svg, struct listing *self)
{
    double top = draw_top(svg, self);
    double y = top;

    for (size_t place = 0; place < self->shown.count; place++)
        y = draw_group(svg, self, place, y);
    if (!isnan(minority_rate(self))) {
        double x = BAR_X + BAR_WIDTH * minority_rate(self);
        svg_line(svg, x, top, x, y, (struct stroke){VERMILION, .width = 1.2, .dashed = true});
    }
    svg_end_figure(
        svg, y + PADDING,
        phrase(&svg->pool, "The %s for %s", self->forest->form == FOREST_RULES ? "rules" : "groups",
               self->forest->target),
        phrase(&svg->pool,
               "%s Cases are those of the training data, and a probability that rests on few is "
               "drawn towards that of the cases round it.",
               phrase_order(&svg->pool, self)));
}

/* A sentence on the group with the most of the rarer class, if there is such a thing. */
static const char *phrase_riskiest(string_array *pool, struct listing *self)
{
    const struct group *top = self->groups.at;

    if (self->minority == NO_CLASS || self->groups.count < 2)
        return "";
    for (size_t i = 1; i < self->groups.count; i++)
        if (self->groups.at[i].probabilities[self->minority] > top->probabilities[self->minority])
            top = &self->groups.at[i];
    const char *where = phrase_conditions(pool, self, top);
    size_t rule = (size_t)(top - self->groups.at);

    if (self->forest->form == FOREST_RULES && rule)
        where = top->node ? phrase(pool, "%s, if no earlier rule holds", where) : "no rule holds";
    const char *against =
        isnan(minority_rate(self))
            ? ""
            : phrase(pool, ", against %s on average", phrase_percent(pool, minority_rate(self)));

    return phrase(pool, "%s is most likely to be %s where %s: %s%s. ", self->forest->target,
                  class_name(pool, self, self->minority), where,
                  phrase_percent(pool, top->probabilities[self->minority]), against);
}

/* Gives a sentence on them. */
static const char *plot_groups(struct svg *svg, const struct forest *forest, size_t most)
{
    struct listing self = {.forest = forest, .path.features = forest->features.at};

    list_groups(&self);
    choose_groups(&self, most);
    draw_groups(svg, &self);
    const char *finding = phrase_riskiest(&svg->pool, &self);
    array_free(&self.groups);
    array_free(&self.classes);
    array_free(&self.shown);
    conjunction_free(&self.path);
    return finding;
}

static const char *phrase_leaders(string_array *pool, const struct bars *bars, const char *target)
{
    size_t count = MIN(bars->rows.count, MOST_NAMED);
    const char *names = "";
    double share = 0;

    for (size_t i = 0; i < count; i++) {
        names = phrase(pool, "%s%s%s", names,
                       !i              ? ""
                       : i + 1 < count ? ", "
                                       : " and ",
                       bars->rows.at[i].label);
        share += bars->rows.at[i].values[0];
    }
    return phrase(pool, "Of what the model knows about %s, %.0f%% comes from %s. ", target, share,
                  names);
}

/* Gives a sentence on it. */
static const char *plot_importance(struct svg *svg, const struct forest *forest,
                                   const struct table *table, size_t most)
{
    string_array *pool = &svg->pool;
    const struct column *names = table_texts(table, "attribute");
    const struct column *shares = table_numbers(table, "importance");
    struct bars bars = {.measures = {"importance, % of the gain"}};

    if (!forest->features.count)
        return phrase(pool, "No column tells anything about %s, so every case gets the base rate. ",
                      forest->target);
    if (!names || !names->count)
        return "";
    size_t shown = MIN(names->count, most);
    for (size_t row = 0; row < shown; row++)
        array_push(&bars.rows,
                   (struct bar_row){phrase_cell(pool, names, row),
                                    .values = {round(1000 * number_at(shares, row)) / 10}});
    const char *finding = phrase_leaders(pool, &bars, forest->target);

    svg_end_figure(svg, bars_draw(svg, &bars, (struct point){0}, FIGURE_WIDTH), "Importance",
                   phrase(pool,
                          "Shows %s that the model tests, each by how much it improved the fit. "
                          "Columns that tell the same share the credit, and none need be a cause.",
                          phrase_part(pool, "first", shown, names->count, "column")));
    return finding;
}

bool forest_plot(struct svg *svg, const struct plot_data *data, size_t most)
{
    struct forest forest;

    if (!forest_load(&forest, &data->input->head, &data->best->records))
        return false;
    bool boosted = forest.form == FOREST_BOOST;
    const char *groups = boosted ? "" : plot_groups(svg, &forest, most);
    const char *leaders = plot_importance(svg, &forest, plot_data_table(data, "importance"),
                                          boosted ? most : MIN(most, MOST_ATTRIBUTES));

    svg->finding = phrase(&svg->pool, "%s%s%s", groups, leaders,
                          phrase_validation(&svg->pool, &data->input->head));
    forest_free(&forest);
    return true;
}
