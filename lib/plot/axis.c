/* Scales, axes and legends. */
#include "lib/plot/chart.h"

/* A scale is logarithmic from this ratio of its ends on. */
#define WIDE_RATIO 50.0

static const struct stroke grid_line = {.colour = GRID, .width = 1};
static const struct stroke axis_line = {.colour = DARK_GREY, .width = 1};

void range_add(struct range *range, double value)
{
    if (!is_drawable(value))
        return;
    range->low = range->count ? fmin(range->low, value) : value;
    range->high = range->count ? fmax(range->high, value) : value;
    range->fractions |= value != floor(value);
    range->count++;
}

/* The least of 1, 2 and 5 times a power of ten that is about as large. */
static double round_step(double step)
{
    double power = pow(10, floor(log10(step)));
    double mantissa = step / power;

    return power * (mantissa < 1.2 ? 1 : mantissa < 2.6 ? 2 : mantissa < 6 ? 5 : 10);
}

/* Gives some width to a range that has none, or too little for doubles to divide. */
static struct range widen(struct range range)
{
    double size = fmax(fabs(range.low), fabs(range.high));
    double margin = size < 1e-280 || !range.fractions ? fmax(1, 1e-6 * size) : size / 20;

    if (range.high - range.low <= fmax(1e-9 * size, 1e-290)) {
        range.low -= range.low == 0 ? 0 : margin;
        range.high += margin;
    }
    return range;
}

static struct scale scale_of_step(struct range range, double step)
{
    const double rounding = 1e-6;
    double first = floor(range.low / step + rounding);
    double last = ceil(range.high / step - rounding);
    struct scale scale = {.low = first * step, .high = last * step};

    scale.digits = MAX(4, 2 + (int)log10(fmax(fabs(first), fabs(last))) + 1);
    for (; scale.count < MAX_TICKS && first + (double)scale.count <= last; scale.count++)
        scale.ticks[scale.count] = (first + (double)scale.count) * step;
    return scale;
}

/* The step of a clock that is about as large, or else a round number of days. */
static double clock_step(double step)
{
    static const int seconds[] = {1,   2,   5,    10,   15,   30,    60,    120,  300,
                                  600, 900, 1800, 3600, 7200, 10800, 21600, 43200};

    for (size_t i = 0; i < COUNT_OF(seconds); i++)
        if (step < 1.3 * seconds[i])
            return seconds[i];
    return SECONDS_A_DAY * fmax(round_step(step / SECONDS_A_DAY), 1);
}

static double month_step(double step)
{
    return step < 1.5 ? 1 : step < 4 ? 3 : step < 8 ? 6 : 12 * fmax(round_step(step / 12), 1);
}

/* Months are counted from the year 0. */
static double month_of(double seconds)
{
    struct calendar_day day = calendar_from_days((int64_t)floor(seconds / SECONDS_A_DAY));

    return 12 * day.year + day.month - 1;
}

static double month_start(double month)
{
    struct calendar_day day = {(int)month / 12, (int)month % 12 + 1, 1};

    return (double)days_from_calendar(day) * SECONDS_A_DAY;
}

static struct scale scale_of_months(struct range range, double step)
{
    struct range months = {.low = month_of(range.low), .high = month_of(range.high)};

    months.high += month_start(months.high) < range.high;
    struct scale scale = scale_of_step(months, step);
    for (size_t tick = 0; tick < scale.count; tick++)
        scale.ticks[tick] = month_start(fmin(fmax(scale.ticks[tick], 12), 12 * 10000));
    scale.low = scale.ticks[0];
    scale.high = scale.ticks[scale.count - 1];
    scale.digits = (int)strlen(step < 12 ? "2024-01" : "2024");
    return scale;
}

static struct scale scale_of_times(struct range range, double steps)
{
    const double month = 365.25 / 12 * SECONDS_A_DAY;
    double least = range.unit == UNIT_DATE ? SECONDS_A_DAY : 1;
    bool dated = unit_has_date(range.unit);
    struct scale scale;

    range.high = fmax(range.high, range.low + least);
    double step = fmax((range.high - range.low) / steps, least);
    if (dated && step > month / 2) {
        scale = scale_of_months(range, month_step(step / month));
    } else {
        step = clock_step(step);
        scale = scale_of_step(range, step);
        scale.digits = (int)strlen(step >= SECONDS_A_DAY ? "2024-01-31" : "2024-01-31T18:00:00");
    }
    scale.unit = range.unit;
    return scale;
}

struct scale scale_linear(struct range range, double steps)
{
    if (date_in_range(range.low, range.unit) && date_in_range(range.high, range.unit))
        return scale_of_times(range, steps);
    range = widen(range);
    return scale_of_step(
        range, fmax(round_step((range.high - range.low) / steps), range.fractions ? 0 : 1));
}

/* Ticks at 1, 2 and 5 if there is room, and else at some of the powers of ten. */
struct scale scale_fitting(struct range range, double steps)
{
    static const double mantissas[] = {1, 2, 5};

    if (range.unit || range.low < 1e-290 || range.high < WIDE_RATIO * range.low)
        return scale_linear(range, steps);
    int first = (int)floor(log10(range.low));
    int last = (int)ceil(log10(range.high));
    size_t per_power = 2 * (last - first) <= steps ? COUNT_OF(mantissas) : 1;
    int stride = (int)ceil((last - first) / steps);
    struct scale scale = {.logarithmic = true, .digits = 4};

    for (int power = first; power <= last && scale.high < range.high; power += stride) {
        for (size_t i = 0; i < per_power && scale.high < range.high; i++) {
            scale.high = mantissas[i] * pow(10, power);
            scale.count = scale.high <= range.low ? 0 : scale.count;
            scale.ticks[scale.count++] = scale.high;
        }
    }
    scale.low = scale.ticks[0];
    scale.high = fmax(scale.high, range.high);
    return scale;
}

double scale_level(const struct scale *scale, double value)
{
    if (!is_drawable(value))
        return NAN;
    if (scale->logarithmic)
        return (log(value) - log(scale->low)) / (log(scale->high) - log(scale->low));
    return (value - scale->low) / (scale->high - scale->low);
}

static const char *tick_label(struct svg *svg, const struct scale *scale, size_t tick)
{
    double value = scale->ticks[tick];

    if (unit_has_date(scale->unit) && !date_in_range(value, scale->unit))
        return "";
    if (unit_has_date(scale->unit))
        return phrase(&svg->pool, "%.*s", scale->digits,
                      phrase_quantity(&svg->pool, value, scale->unit));
    if (scale->unit)
        return phrase_quantity(&svg->pool, value, scale->unit);
    if (fabs(value) >= 1e8 && scale->digits <= 6)
        return phrase(&svg->pool, "%.*g", scale->digits, value);
    return phrase_number(&svg->pool, value, scale->digits);
}

static const char *axis_name(struct svg *svg, const struct scale *scale, const char *name)
{
    return scale->logarithmic ? phrase(&svg->pool, "%s (log scale)", name) : name;
}

void axis_bottom(struct svg *svg, const struct scale *scale, struct box box, const char *name)
{
    struct text_style small = {.size = 11, .colour = DARK_GREY, .anchor = ANCHOR_MIDDLE};
    double y = box.y + box.height;
    double taken = -INFINITY;

    for (size_t tick = 0; tick < scale->count; tick++) {
        const char *label = tick_label(svg, scale, tick);
        double x = scale_x(scale, box, scale->ticks[tick]);
        double half = svg_text_width(label, small) / 2;
        svg_line(svg, x, box.y, x, y + 4, grid_line);
        if (x - half < taken + 4 || x + half > FIGURE_WIDTH)
            continue;
        svg_text(svg, x, y + 13, label, small);
        taken = x + half;
    }
    svg_line(svg, box.x, y, box.x + box.width, y, axis_line);
    svg_text(svg, box.x + box.width / 2, y + 33, axis_name(svg, scale, name),
             (struct text_style){.room = box.width + 30, .anchor = ANCHOR_MIDDLE});
}

/* Long labels get smaller letters. Gives the width of the widest. */
static double label_ticks(struct svg *svg, const struct scale *scale, struct box box, double x,
                          enum anchor anchor)
{
    struct text_style small = {.size = 11, .room = 60, .colour = DARK_GREY, .anchor = anchor};
    double widest = 0;

    for (size_t tick = 0; tick < scale->count; tick++)
        widest = fmax(widest, svg_text_width(tick_label(svg, scale, tick), small));
    if (widest > small.room)
        small.size = fmax(floor(small.size * small.room / widest), 6);
    for (size_t tick = 0; tick < scale->count; tick++)
        svg_text(svg, x, scale_y(scale, box, scale->ticks[tick]), tick_label(svg, scale, tick),
                 small);
    return fmin(widest, small.room);
}

static void name_upwards(struct svg *svg, struct box box, double x, const char *name)
{
    svg_text(
        svg, x, box.y + box.height / 2, name,
        (struct text_style){.room = box.height + 16, .anchor = ANCHOR_MIDDLE, .upwards = true});
}

void axis_left(struct svg *svg, const struct scale *scale, struct box box, const char *name)
{
    for (size_t tick = 0; tick < scale->count; tick++) {
        double y = scale_y(scale, box, scale->ticks[tick]);
        svg_line(svg, box.x - 4, y, box.x + box.width, y, grid_line);
    }
    svg_line(svg, box.x, box.y, box.x, box.y + box.height, axis_line);
    double widest = label_ticks(svg, scale, box, box.x - 7, ANCHOR_END);
    name_upwards(svg, box, box.x - fmin(widest + 21, LEFT_AXIS_WIDTH - 7),
                 axis_name(svg, scale, name));
}

void legend_ramp(struct svg *svg, const struct scale *scale, struct box box, const char *name,
                 ramp_function *ramp)
{
    enum { STEPS = 33 };
    struct box bar = {box.x + box.width + 20, box.y, 12, fmin(fmax(box.height, 160), 220)};
    double levels[STEPS];

    for (size_t i = 0; i < STEPS; i++)
        levels[i] = 1 - (double)i / (STEPS - 1);
    svg_cells(svg, bar, levels, STEPS, 1, ramp);
    double widest = label_ticks(svg, scale, bar, bar.x + 16, ANCHOR_START);
    name_upwards(svg, bar, bar.x + fmin(widest + 27, 83), axis_name(svg, scale, name));
}

void legend_key(struct svg *svg, struct point *cursor, enum key_shape shape, uint32_t colour,
                const char *name)
{
    struct text_style style = {.room = 260};
    double width = 24 + fmin(svg_text_width(name, style), style.room);

    if (cursor->x + width > FIGURE_WIDTH)
        *cursor = (struct point){0, cursor->y + KEY_HEIGHT};
    struct point centre = {cursor->x + 9, cursor->y};
    if (shape == KEY_SQUARE)
        svg_rect(svg, (struct box){centre.x - 6, centre.y - 6, 12, 12}, colour, NULL);
    else if (shape == KEY_DOT)
        svg_dot(svg, centre, 4.5, colour, 1, NULL);
    else if (shape == KEY_RING)
        svg_ring(svg, centre, 6);
    else
        svg_line(svg, centre.x - 8, centre.y, centre.x + 8, centre.y,
                 (struct stroke){.colour = colour, .width = 2, .dashed = shape == KEY_DASHES});
    svg_text(svg, cursor->x + 22, cursor->y, name, style);
    cursor->x += width + 10;
}
