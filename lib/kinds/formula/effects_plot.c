/* A panel for each input of a regression, from the side table `effects`. */
#include "lib/kinds/formula/formula.h"
#include "lib/plot/data.h"

enum { PANELS_ACROSS = 2, MOST_VALUES = 28 };

#define PANEL_HEIGHT 170.0
#define UPRIGHT_LABEL_ROOM 84.0

struct effects {
    const struct column *input, *value, *unit;
    const struct column *at, *effect, *rows, *observed, *low, *high;
    struct scale y;
};

/* The records of one input. */
struct panel_rows {
    size_t first, end;
};

static struct panel_rows next_panel(const struct effects *effects, size_t first)
{
    size_t end = first;

    while (end < effects->input->count &&
           text_equal(column_text(effects->input, end), column_text(effects->input, first)))
        end++;
    return (struct panel_rows){first, end};
}

static double y_of(const struct effects *effects, struct box box, const struct column *column,
                   size_t row)
{
    return scale_y(&effects->y, box, number_at(column, row));
}

static void draw_bin(struct svg *svg, const struct effects *effects, struct box box, double x,
                     size_t row, const char *where)
{
    string_array *pool = &svg->pool;
    double low = y_of(effects, box, effects->low, row);
    double high = y_of(effects, box, effects->high, row);
    double mean = y_of(effects, box, effects->observed, row);

    if (isnan(x + low + high + mean))
        return;
    svg_line(svg, x, low, x, high, (struct stroke){GREY, .width = 2, .opacity = 0.6});
    svg_dot(svg, (struct point){x, mean}, 3, DARK_GREY, 1,
            phrase(pool, "%s: %s rows, with a mean of %s", where,
                   phrase_number(pool, number_at(effects->rows, row), 6),
                   phrase_quantity(pool, number_at(effects->observed, row), effects->y.unit)));
}

static void draw_number(struct svg *svg, const struct effects *effects, struct panel_rows rows,
                        struct box box, const char *name)
{
    size_t unit = text_find_name(column_text(effects->unit, rows.first), unit_names);
    struct range range = {.unit = unit_names[unit] ? (enum unit)unit : UNIT_NONE};
    ARRAY(struct point) curve = {0};

    for (size_t row = rows.first; row < rows.end; row++)
        range_add(&range, number_at(effects->at, row));
    struct scale x = scale_linear(range, 5);
    axis_bottom(svg, &x, box, name);
    for (size_t row = rows.first; row < rows.end; row++) {
        double at = number_at(effects->at, row);
        struct point point = {scale_x(&x, box, at), y_of(effects, box, effects->effect, row)};
        if (number_at(effects->rows, row) > 0)
            draw_bin(svg, effects, box, point.x, row, phrase_quantity(&svg->pool, at, range.unit));
        else if (!isnan(point.x))
            array_push(&curve,
                       (struct point){point.x, point.y >= box.y && point.y <= box.y + box.height
                                                   ? point.y
                                                   : NAN});
    }
    svg_curve(svg, curve.at, curve.count, (struct stroke){BLUE, .width = 2.2});
    array_free(&curve);
}

/* The commonest values, from the lowest effect to the highest. */
static weighted_rows order_values(const struct effects *effects, struct panel_rows rows)
{
    weighted_rows order = {0};

    for (size_t row = rows.first; row < rows.end; row++)
        array_push(&order, (struct weighted_row){number_at(effects->rows, row), row});
    weighted_rows_keep_top(&order, MOST_VALUES);
    for (size_t i = 0; i < order.count; i++)
        order.at[i].weight = -number_at(effects->effect, order.at[i].row);
    weighted_rows_keep_top(&order, order.count);
    return order;
}

/* Gives the room that its labels take beyond an axis. */
static double draw_category(struct svg *svg, const struct effects *effects, struct panel_rows rows,
                            struct box box, const char *name)
{
    weighted_rows order = order_values(effects, rows);
    struct text_style style = {.size = 11, .colour = DARK_GREY, .anchor = ANCHOR_MIDDLE};
    double step = box.width / (double)order.count;
    double bottom = box.y + box.height;
    const char *labels[MOST_VALUES];

    for (size_t i = 0; i < order.count; i++) {
        labels[i] = phrase_cell(&svg->pool, effects->value, order.at[i].row);
        labels[i] = *labels[i] ? labels[i] : "(blank)";
    }
    double widest = svg_widest(labels, order.count, style);
    double extra = widest > step ? fmin(widest, UPRIGHT_LABEL_ROOM) - 8 : 0;
    if (widest > step)
        style = (struct text_style){11, UPRIGHT_LABEL_ROOM, DARK_GREY, ANCHOR_END, .upwards = true};
    for (size_t i = 0; i < order.count; i++) {
        double x = box.x + step * ((double)i + 0.5);
        double y = y_of(effects, box, effects->effect, order.at[i].row);
        draw_bin(svg, effects, box, x, order.at[i].row, labels[i]);
        if (!isnan(y))
            svg_line(svg, x - step * 0.35, y, x + step * 0.35, y,
                     (struct stroke){BLUE, .width = 2.2});
        svg_text(svg, x, bottom + (style.upwards ? 5 : 13), labels[i], style);
    }
    if (order.count < rows.end - rows.first)
        name = phrase(
            &svg->pool, "%s: %s", name,
            phrase_part(&svg->pool, "commonest", order.count, rows.end - rows.first, "value"));
    svg_text(svg, box.x + box.width / 2, bottom + 33 + extra, name,
             (struct text_style){.room = box.width, .anchor = ANCHOR_MIDDLE});
    array_free(&order);
    return extra;
}

/* The scale holds the bins, and a curve only as far as they reach: its ends rest on few rows. */
static struct scale scale_of_bins(const struct effects *effects, size_t end, enum unit unit)
{
    struct range range = {.unit = unit};

    for (size_t row = 0; row < end; row++) {
        range_add(&range, number_at(effects->low, row));
        range_add(&range, number_at(effects->high, row));
        range_add(&range, number_at(effects->observed, row));
        if (number_at(effects->rows, row) > 0)
            range_add(&range, number_at(effects->effect, row));
    }
    return scale_linear(range, 5);
}

static double draw_panels(struct svg *svg, const struct effects *effects, size_t count,
                          const char *target)
{
    double width = FIGURE_WIDTH / PANELS_ACROSS;
    struct panel_rows rows = {0};
    double top = 10;
    double bottom = top;

    for (size_t i = 0; i < count; i++) {
        top = i % PANELS_ACROSS ? top : bottom;
        struct box box = {(double)(i % PANELS_ACROSS) * width + LEFT_AXIS_WIDTH, top,
                          width - LEFT_AXIS_WIDTH - 20, PANEL_HEIGHT};
        rows = next_panel(effects, rows.end);
        const char *name = phrase_cell(&svg->pool, effects->input, rows.first);
        double extra = 0;
        axis_left(svg, &effects->y, box, target);
        if (isnan(number_at(effects->at, rows.first)))
            extra = draw_category(svg, effects, rows, box, name);
        else
            draw_number(svg, effects, rows, box, name);
        bottom = fmax(bottom, top + PANEL_HEIGHT + BOTTOM_AXIS_HEIGHT + extra + 16);
    }
    return bottom;
}

void formula_draw_effects(struct svg *svg, const struct plot_data *data, const char *target,
                          size_t most)
{
    const struct table *table = plot_data_table(data, "effects");
    struct effects effects = {table_texts(table, "input"),         table_texts(table, "value"),
                              table_texts(table, "unit"),          table_numbers(table, "at"),
                              table_numbers(table, "effect"),      table_numbers(table, "rows"),
                              table_numbers(table, "observed"),    table_numbers(table, "low"),
                              .high = table_numbers(table, "high")};
    struct date_reading dates = {0};
    size_t count = 0;
    size_t end = 0;

    if (!effects.input || !effects.value || !effects.unit || !table->records.count ||
        !date_columns_find(&data->input->head, target, &dates))
        return;
    for (; count < most && end < table->records.count; count++)
        end = next_panel(&effects, end).end;
    effects.y = scale_of_bins(&effects, end, dates.unit);
    struct point cursor = {LEFT_AXIS_WIDTH, draw_panels(svg, &effects, count, target)};
    legend_key(svg, &cursor, KEY_LINE, BLUE, "the formula");
    legend_key(svg, &cursor, KEY_DOT, DARK_GREY, "the mean of a group of rows");
    legend_key(svg, &cursor, KEY_LINE, GREY, "the middle 80% of those rows");
    const struct table *sources = plot_data_table(data, "sources");
    svg_end_figure(
        svg, cursor.y + KEY_HEIGHT / 2, "Each input's effect",
        phrase(&svg->pool,
               "Shows %s, on one scale. A curve is what the formula gives on average as one input "
               "changes and the others stay. The grey marks are the fitted rows, with the other "
               "inputs' effects taken out. Trust a curve only where there are marks, and read the "
               "curves of inputs that move together as one.",
               phrase_part(&svg->pool, "strongest", count,
                           MAX(count, sources ? sources->records.count : 0), "input")));
}
