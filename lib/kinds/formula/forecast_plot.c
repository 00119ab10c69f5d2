/* The end of a series, and its forecast with a band. */
#include "lib/base/number.h"
#include "lib/kinds/formula/forecast.h"
#include "lib/plot/chart.h"

enum { KEPT_ROWS = 2000, LEAST_PAST = 60, PAST_A_STEP = 4 };
enum { ACTUAL, PREDICTED, LOWER, UPPER, LINES, DATE = LINES, VALUES };

#define CHART_HEIGHT 340.0

struct forecast_plot {
    const char *target;
    const char *level; /* of the band, as it was typed; NULL if there is none */
    enum unit unit;
    const struct field *date;       /* of the first column of dates, or NULL */
    size_t columns[VALUES];         /* NO_COLUMN for those that are absent */
    size_t count;                   /* of all records */
    double rows[KEPT_ROWS][VALUES]; /* the last ones, in a ring */
};

static void find_date(struct forecast_plot *self, const struct schema *schema)
{
    self->columns[DATE] = NO_COLUMN;
    for (size_t c = 0; !self->date && c < schema->count; c++) {
        const struct field *field = schema->at[c];
        if (unit_has_date(field->unit) && field->role != ROLE_ANNOTATION &&
            c != self->columns[ACTUAL]) {
            self->date = field;
            self->columns[DATE] = c;
        }
    }
}

struct forecast_plot *forecast_plot_create(const struct head *head, const char *target)
{
    const struct stage *stage = head_find_stage(head, "adit-predict");
    const char *names[LINES] = {target, "predicted", "lower", "upper"};

    if (!target || !stage || !stage_option(stage, "--ahead="))
        return NULL;
    struct forecast_plot *self = memory_zeroed(1, sizeof *self);
    self->target = target;
    self->level = stage_option(stage, "--interval=");
    for (size_t line = 0; line < LINES; line++) {
        size_t column = schema_find(&head->schema, names[line]);
        bool usable = column != NO_COLUMN && type_is_number(head->schema.at[column]->type);
        self->columns[line] = usable && (line < LOWER || self->level) ? column : NO_COLUMN;
        if (usable && line == PREDICTED)
            self->unit = head->schema.at[column]->unit;
    }
    find_date(self, &head->schema);
    return self;
}

bool forecast_plot_add(void *context, struct batch *batch, size_t slot)
{
    struct forecast_plot *self = context;

    (void)slot;
    for (size_t row = 0; row < batch->count; row++, self->count++)
        for (size_t line = 0; line < VALUES; line++)
            self->rows[self->count % KEPT_ROWS][line] =
                self->columns[line] == NO_COLUMN
                    ? NAN
                    : column_number(batch_column(batch, self->columns[line]), row);
    return true;
}

static const double *row_at(const struct forecast_plot *self, size_t row)
{
    return self->rows[row % KEPT_ROWS];
}

struct frame {
    struct box box;
    struct scale x, y;
    size_t first, future; /* rows: the first that is drawn, and the first that is forecast */
    bool dated;           /* all of those have dates, which ascend */
};

static double place_of(const struct forecast_plot *self, const struct frame *frame, size_t row)
{
    return frame->dated ? row_at(self, row)[DATE] : (double)row + 1;
}

static double x_of(const struct forecast_plot *self, const struct frame *frame, size_t row)
{
    return scale_x(&frame->x, frame->box, place_of(self, frame, row));
}

static const char *phrase_row(string_array *pool, const struct forecast_plot *self,
                              const struct frame *frame, size_t row)
{
    return frame->dated ? phrase_quantity(pool, row_at(self, row)[DATE], self->date->unit)
                        : phrase(pool, "row %zu", row + 1);
}

static void draw_line(struct svg *svg, const struct forecast_plot *self, const struct frame *frame,
                      size_t line, size_t first, size_t end, struct stroke stroke)
{
    struct point *points = memory_zeroed(end - first, sizeof *points);

    for (size_t row = first; row < end; row++)
        points[row - first] = (struct point){
            x_of(self, frame, row), scale_y(&frame->y, frame->box, row_at(self, row)[line])};
    svg_curve(svg, points, end - first, stroke);
    free(points);
}

static const char *phrase_forecast(string_array *pool, const struct forecast_plot *self, size_t row)
{
    const char *values[LINES];

    for (size_t line = PREDICTED; line < LINES; line++)
        values[line] = self->unit ? phrase_quantity(pool, row_at(self, row)[line], self->unit)
                                  : phrase_number(pool, row_at(self, row)[line], 4);
    if (isnan(row_at(self, row)[LOWER]))
        return values[PREDICTED];
    return phrase(pool, "%s (%s to %s)", values[PREDICTED], values[LOWER], values[UPPER]);
}

static void draw_band(struct svg *svg, const struct forecast_plot *self, const struct frame *frame)
{
    for (size_t row = frame->future; row < self->count; row++) {
        double x = x_of(self, frame, row);
        double before = row > frame->first ? x - x_of(self, frame, row - 1) : 0;
        double after = row + 1 < self->count ? x_of(self, frame, row + 1) - x : before;
        double left = round(x - before / 2);
        double right = round(fmin(x + after / 2, frame->box.x + frame->box.width));
        double top = scale_y(&frame->y, frame->box, row_at(self, row)[UPPER]);
        double bottom = scale_y(&frame->y, frame->box, row_at(self, row)[LOWER]);
        if (bottom >= top)
            svg_rect(svg, (struct box){left, top, right - left, bottom - top}, ramp_blues(0.25),
                     phrase(&svg->pool, "%s: %s", phrase_row(&svg->pool, self, frame, row),
                            phrase_forecast(&svg->pool, self, row)));
    }
}

static bool dates_ascend(const struct forecast_plot *self, size_t first)
{
    double previous = -INFINITY;

    for (size_t row = first; row < self->count; previous = row_at(self, row++)[DATE])
        if (!(row_at(self, row)[DATE] > previous) ||
            !date_in_range(row_at(self, row)[DATE], self->date->unit))
            return false;
    return first < self->count;
}

static struct frame frame_rows(const struct forecast_plot *self)
{
    struct frame frame = {{LEFT_AXIS_WIDTH, 12, FIGURE_WIDTH - LEFT_AXIS_WIDTH - 20, CHART_HEIGHT},
                          .future = self->count};
    size_t oldest = self->count - MIN(self->count, KEPT_ROWS);
    struct range x = {0}, y = {.unit = self->unit};

    while (frame.future > oldest && isnan(row_at(self, frame.future - 1)[ACTUAL]))
        frame.future--;
    size_t past = MAX(LEAST_PAST, PAST_A_STEP * (self->count - frame.future));
    frame.first = frame.future - MIN(past, frame.future - oldest);
    frame.dated = self->date && dates_ascend(self, frame.first);
    x.unit = frame.dated ? self->date->unit : UNIT_NONE;
    for (size_t row = frame.first; row < self->count; row++) {
        range_add(&x, place_of(self, &frame, row));
        for (size_t line = 0; line < (row < frame.future ? LOWER : LINES); line++)
            range_add(&y, row_at(self, row)[line]);
    }
    frame.x = scale_linear(x, 8);
    frame.y = scale_linear(y, 7);
    return frame;
}

static const char *phrase_trust(string_array *pool, const char *level)
{
    return level ? phrase(pool,
                          "The bounds hold %s of the true values if the series goes on as it has. "
                          "Real series change, so expect fewer within them, and the fewer the "
                          "further ahead.",
                          level)
                 : "It supposes that the series goes on as it has. To see how far off it may be, "
                   "use adit-predict --interval.";
}

static const char *phrase_finding(string_array *pool, const struct forecast_plot *self,
                                  const struct frame *frame, const char *level)
{
    size_t steps = self->count - frame->future;
    const char *last = "";

    if (!steps)
        return "No target at the end is blank, so there is nothing to forecast; raise --ahead.";
    if (steps > 1)
        last = phrase(pool, ", and %s %s", phrase_forecast(pool, self, self->count - 1),
                      frame->dated
                          ? phrase(pool, "for %s", phrase_row(pool, self, frame, self->count - 1))
                          : phrase(pool, "at %s ahead", phrase_amount(pool, steps, "row")));
    return phrase(pool, "The forecast of %s is %s for %s%s. %s", self->target,
                  phrase_forecast(pool, self, frame->future),
                  frame->dated ? phrase_row(pool, self, frame, frame->future) : "the next row",
                  last, phrase_trust(pool, level));
}

void forecast_plot_draw(const struct forecast_plot *self, struct svg *svg)
{
    string_array *pool = &svg->pool;
    struct frame frame = frame_rows(self);
    struct point cursor = {frame.box.x, frame.box.y + frame.box.height + BOTTOM_AXIS_HEIGHT + 10};
    const char *level =
        self->level ? phrase_percent(pool, number_parse(text_of(self->level)).real) : NULL;

    axis_bottom(svg, &frame.x, frame.box, frame.dated ? self->date->name : "row");
    axis_left(svg, &frame.y, frame.box, self->target);
    draw_band(svg, self, &frame);
    draw_line(svg, self, &frame, PREDICTED, frame.first, MIN(frame.future + 1, self->count),
              (struct stroke){BLUE, .width = 1.2, .dashed = true});
    draw_line(svg, self, &frame, ACTUAL, frame.first, frame.future,
              (struct stroke){BLACK, .width = 1.6});
    draw_line(svg, self, &frame, PREDICTED, frame.future, self->count,
              (struct stroke){BLUE, .width = 2.4});
    legend_key(svg, &cursor, KEY_LINE, BLACK, "actual");
    legend_key(svg, &cursor, KEY_DASHES, BLUE, "predicted one row ahead");
    legend_key(svg, &cursor, KEY_LINE, BLUE, "forecast");
    if (level)
        legend_key(svg, &cursor, KEY_SQUARE, ramp_blues(0.25), phrase(pool, "%s interval", level));
    svg->finding = phrase_finding(pool, self, &frame, level);
    svg_end_figure(
        svg, cursor.y + KEY_HEIGHT / 2, phrase(pool, "The forecast of %s", self->target),
        phrase(pool, "Shows %s. Each forecast rests on those before it, so errors add up.",
               phrase_part(pool, "last", self->count - frame.first, self->count, "row")));
}

void forecast_plot_free(struct forecast_plot *self)
{
    free(self);
}
