/* Any records: a panel for each column, with how its values are spread. */
#include "lib/plot/data.h"

enum { COMMONEST = 8, MOST_BINS = 4 * MAX_TICKS };

#define PANEL_WIDTH 440.0
#define PANEL_HEIGHT 262.0
#define HEADING_HEIGHT 40.0

/* A column's numbers, a dense vector's entries, or the sizes of sets that are not listed. */
static size_t number_count(const struct column *column)
{
    return column->field->type == TYPE_DENSE ? column->reals.count : column->count;
}

static double number_of(const struct column *column, size_t i)
{
    if (column->field->type == TYPE_SET)
        return column_is_missing(column, i) ? NAN : (double)column_size(column, i);
    return column->field->type == TYPE_DENSE ? column->reals.at[i] : column_number(column, i);
}

/* Whole numbers get bins of a whole width, each from its lower edge up to the next. */
static struct scale choose_bins(struct range range, size_t *bins)
{
    range.high += !range.fractions;
    struct scale scale = scale_linear(range, 5);
    double step = scale.ticks[1] - scale.ticks[0];
    size_t parts = range.fractions || fmod(step, 4) == 0 ? 4
                   : fmod(step, 5) == 0                  ? 5
                   : fmod(step, 2) == 0                  ? 2
                                                         : 1;

    *bins = MIN(parts * (scale.count - 1), MOST_BINS);
    return scale;
}

/* Each of these two gives the panel's subheading. */
static const char *draw_spread(struct svg *svg, const struct column *column, struct point corner)
{
    struct box box = {corner.x + LEFT_AXIS_WIDTH, corner.y, PANEL_WIDTH - LEFT_AXIS_WIDTH - 16,
                      168};
    struct range range = {.unit = column->field->unit}, heights = {0};
    double counts[MOST_BINS] = {0};
    size_t bins;

    for (size_t i = 0; i < number_count(column); i++)
        range_add(&range, number_of(column, i));
    if (!range.count)
        return "no values";
    struct scale x = choose_bins(range, &bins);
    for (size_t i = 0; i < number_count(column); i++) {
        double place = scale_level(&x, number_of(column, i)) * (double)bins + 1e-9;
        if (!isnan(place))
            counts[MIN((size_t)fmax(place, 0), bins - 1)]++;
    }
    range_add(&heights, 0);
    for (size_t bin = 0; bin < bins; bin++)
        range_add(&heights, counts[bin]);
    struct scale y = scale_linear(heights, 4);
    bool cells = column->field->type == TYPE_DENSE;

    axis_bottom(svg, &x, box, column->field->type == TYPE_SET ? "size" : "value");
    axis_left(svg, &y, box, cells ? "entries" : "records");
    for (size_t bin = 0; bin < bins; bin++) {
        double width = box.width / (double)bins;
        double top = fmin(scale_y(&y, box, counts[bin]), box.y + box.height - 1);
        if (counts[bin] > 0)
            svg_rect(svg,
                     (struct box){box.x + width * (double)bin + 0.5, top, width - 1,
                                  box.y + box.height - top},
                     BLUE, NULL);
    }
    size_t lacking = number_count(column) - range.count;
    return phrase(
        &svg->pool, "from %s to %s%s", phrase_quantity(&svg->pool, range.low, range.unit),
        phrase_quantity(&svg->pool, range.high, range.unit),
        lacking ? phrase(&svg->pool, "; %s missing or infinite", phrase_count(&svg->pool, lacking))
                : "");
}

static void count_one(weighted_rows *counts, size_t code)
{
    array_pad(counts, code + 1);
    counts->at[code] = (struct weighted_row){counts->at[code].weight + 1, code};
}

static const char *draw_commonest(struct svg *svg, const struct column *column, struct point corner)
{
    const struct table *labels = column->field->labels;
    struct bars bars = {.measures = {"records"}};
    struct dictionary values = {0};
    weighted_rows counts = {0};
    size_t distinct = 0;

    for (size_t i = 0; labels && i < column->indices.count; i++)
        count_one(&counts, column->indices.at[i]);
    for (size_t row = 0; !labels && row < column->count; row++)
        count_one(&counts, dictionary_add(&values, column_text(column, row)));
    for (size_t i = 0; i < counts.count; i++)
        distinct += counts.at[i].weight > 0;
    weighted_rows_keep_top(&counts, MIN(distinct, COMMONEST));
    for (size_t i = 0; i < counts.count; i++) {
        size_t code = counts.at[i].row;
        const char *label = labels ? phrase_label(&svg->pool, labels, code)
                                   : phrase_text(&svg->pool, dictionary_text(&values, code));
        array_push(&bars.rows,
                   (struct bar_row){*label ? label : "(missing)", NULL, {counts.at[i].weight}});
    }
    bars_draw(svg, &bars, corner, PANEL_WIDTH);
    dictionary_free(&values);
    array_free(&counts);
    return phrase_part(&svg->pool, "commonest", MIN(distinct, COMMONEST), distinct,
                       labels ? "member" : "value");
}

static void draw_panel(struct svg *svg, const struct column *column, size_t place)
{
    const struct field *field = column->field;
    size_t line = place / 2;
    struct point corner = {place % 2 ? FIGURE_WIDTH - PANEL_WIDTH : 0,
                           PANEL_HEIGHT * (double)line + HEADING_HEIGHT};
    bool spread = type_is_number(field->type) || field->type == TYPE_DENSE || field->seeding;
    const char *summary = (spread ? draw_spread : draw_commonest)(svg, column, corner);

    svg_text(svg, corner.x, corner.y - 32, phrase_text(&svg->pool, text_of(field->name)),
             (struct text_style){.room = PANEL_WIDTH, .bold = true});
    svg_text(svg, corner.x, corner.y - 17, summary,
             (struct text_style){.size = 11, .room = PANEL_WIDTH, .colour = DARK_GREY});
}

bool columns_plot(struct svg *svg, const struct plot_data *data, size_t most)
{
    const struct table *sample = data->sample;
    weighted_rows columns = {0};

    for (size_t i = 0; i < data->shown.count; i++)
        if (sample->schema.at[data->shown.at[i]]->role != ROLE_IDENTIFIER ||
            sample->schema.count == 1)
            array_push(&columns, (struct weighted_row){0, data->shown.at[i]});
    size_t shown = MIN(columns.count, most);
    for (size_t i = 0; i < shown; i++)
        draw_panel(svg, batch_column(&sample->records, columns.at[i].row), i);
    svg_end_figure(svg, PANEL_HEIGHT * (double)divide_up(shown, 2), "The columns",
                   phrase(&svg->pool, "Shows %s%s, over %s.",
                          phrase_part(&svg->pool, "first", shown, columns.count, "column"),
                          columns.count < data->shown.count ? " besides the identifiers" : "",
                          phrase_sample(&svg->pool, data, "record")));
    array_free(&columns);
    return true;
}
