#include "lib/features/continuation.h"

enum { LATEST_ROWS = 13, LEAST_ROWS = 3 };
enum { DAYS_A_WEEK = 7, WEEKDAYS = 5, MONTHS = 12, LONGEST_MONTH = 31 };

/* Monday 1 January of the year 1, from which weeks are counted. */
enum { FIRST_MONDAY = -719162 };

/* Of the steps between dates, which holidays and lost rows may break. Numbers need all. */
#define EVEN_SHARE 0.75

/* Steps that differ by less than this share are equal but for rounding. */
#define STEP_TOLERANCE 1e-6

/* A column's last values, the oldest first. */
struct latest {
    double at[LATEST_ROWS];
    size_t count;
    enum unit unit;
};

struct continuation {
    const struct schema *schema;
    size_t target;
    size_t rows;
    struct latest *columns;
};

static int64_t day_of(double seconds)
{
    return (int64_t)floor(seconds / SECONDS_A_DAY);
}

/* That day, at the time of day of the last value. */
static double at_last_time(const struct latest *latest, int64_t day)
{
    double last = latest->at[latest->count - 1];

    return last + (double)(day - day_of(last)) * SECONDS_A_DAY;
}

static double count_plain(double value)
{
    return value;
}

static double value_plain(const struct latest *latest, double count)
{
    (void)latest;
    return count;
}

static double count_months(double seconds)
{
    struct calendar_day day = calendar_from_days(day_of(seconds));

    return day.year * MONTHS + day.month - 1;
}

static int64_t first_of_month(int month)
{
    return days_from_calendar((struct calendar_day){month / MONTHS, month % MONTHS + 1, 1});
}

/* On the latest day of the month that was seen, or on the last if all were a month's last. */
static double value_months(const struct latest *latest, double count)
{
    int day = 1;
    bool ends = true;

    for (size_t i = 0; i < latest->count; i++) {
        day = MAX(day, calendar_from_days(day_of(latest->at[i])).day);
        ends &= calendar_from_days(day_of(latest->at[i]) + 1).day == 1;
    }
    int64_t wanted = first_of_month((int)count) + (ends ? LONGEST_MONTH : day) - 1;
    return at_last_time(latest, MIN(wanted, first_of_month((int)count + 1) - 1));
}

static double count_weekdays(double seconds)
{
    int64_t days = day_of(seconds) - FIRST_MONDAY;
    int64_t weekdays = days / DAYS_A_WEEK * WEEKDAYS + days % DAYS_A_WEEK;

    return days % DAYS_A_WEEK < WEEKDAYS ? (double)weekdays : NAN;
}

static double value_weekdays(const struct latest *latest, double count)
{
    int64_t weekdays = (int64_t)count;

    return at_last_time(latest,
                        FIRST_MONDAY + weekdays / WEEKDAYS * DAYS_A_WEEK + weekdays % WEEKDAYS);
}

/* The ways to count a step. The first is the only one for other than dates. */
static const struct calendar {
    double (*count)(double value); /* NaN if it has no such value */
    double (*value)(const struct latest *latest, double count);
    double most; /* a count from which values are inexact, or beyond any date */
} calendars[] = {
    {count_plain, value_plain, 0x1p53},
    {count_months, value_months, 10000 * MONTHS},
    {count_weekdays, value_weekdays, 10000 * 366},
};

struct spacing {
    const struct calendar *calendar;
    double step;
    size_t even; /* how many of the latest steps are that one */
};

static struct spacing commonest_step(const struct latest *latest, const struct calendar *calendar)
{
    struct spacing best = {0};
    double steps[LATEST_ROWS];

    for (size_t i = 1; i < latest->count; i++) {
        steps[i] = calendar->count(latest->at[i]) - calendar->count(latest->at[i - 1]);
        if (!isfinite(steps[i]) || steps[i] == 0)
            return best;
    }
    for (size_t i = 1; i < latest->count; i++) {
        size_t even = 0;
        for (size_t j = 1; j < latest->count; j++)
            even += fabs(steps[j] - steps[i]) <= STEP_TOLERANCE * fabs(steps[i]);
        if (even > best.even)
            best = (struct spacing){calendar, steps[i], even};
    }
    return best;
}

/* Steps of 365 days are years if they keep to one day of the month, and otherwise days. */
static bool keeps_day_of_month(const struct latest *latest)
{
    for (size_t i = 0; i < latest->count; i++)
        if (day_of(value_months(latest, count_months(latest->at[i]))) != day_of(latest->at[i]))
            return false;
    return true;
}

/* Its calendar is NULL unless the values are evenly spaced. */
static struct spacing find_spacing(const struct latest *latest)
{
    bool dated = unit_has_date(latest->unit);
    struct spacing best = {0};

    for (size_t i = 0; dated && i < latest->count; i++)
        if (!date_in_range(latest->at[i], latest->unit))
            return best;
    for (size_t i = 0; latest->count >= LEAST_ROWS && i < (dated ? COUNT_OF(calendars) : 1); i++) {
        struct spacing one = commonest_step(latest, &calendars[i]);
        bool wins_tie = calendars[i].count == count_months && keeps_day_of_month(latest);
        if (one.even + wins_tie > best.even)
            best = one;
    }
    double needed = (dated ? EVEN_SHARE : 1) * ((double)latest->count - 1);
    return (double)best.even >= needed ? best : (struct spacing){0};
}

/* NaN where it leaves the calendar. */
static double value_ahead(const struct latest *latest, struct spacing spacing, size_t steps)
{
    const struct calendar *calendar = spacing.calendar;
    double count = calendar->count(latest->at[latest->count - 1]) + spacing.step * (double)steps;
    double value = fabs(count) < calendar->most ? calendar->value(latest, count) : NAN;

    return !latest->unit || date_in_range(value, latest->unit) ? value : NAN;
}

struct continuation *continuation_create(const struct schema *schema, const char *target)
{
    struct continuation *self = memory_zeroed(1, sizeof *self);

    *self = (struct continuation){schema, .target = schema_find(schema, target)};
    ALLOCATE(self->columns, schema->count);
    for (size_t c = 0; c < schema->count; c++)
        self->columns[c].unit = schema->at[c]->unit;
    return self;
}

static void keep_latest(struct latest *latest, const struct column *column, size_t rows)
{
    size_t added = MIN(rows, LATEST_ROWS);
    size_t kept = MIN(latest->count, LATEST_ROWS - added);

    memmove(latest->at, latest->at + latest->count - kept, kept * sizeof *latest->at);
    latest->count = kept;
    for (size_t row = rows - added; row < rows; row++)
        latest->at[latest->count++] = column_number(column, row);
}

bool continuation_add(void *context, struct batch *batch, size_t slot)
{
    struct continuation *self = context;

    (void)slot;
    for (size_t c = 0; c < self->schema->count; c++) {
        enum type type = self->schema->at[c]->type;
        if (c != self->target && (type == TYPE_INT || type == TYPE_FLOAT))
            keep_latest(&self->columns[c], batch_column(batch, c), batch->count);
    }
    self->rows += batch->count;
    return true;
}

/* Gives whether its values went on. */
static bool fill_column(struct column *column, const struct latest *latest, size_t count)
{
    struct spacing spacing = find_spacing(latest);

    for (size_t steps = 1; steps <= count; steps++) {
        double value = spacing.calendar ? value_ahead(latest, spacing, steps) : NAN;
        if (isnan(value))
            column_add_missing(column);
        else if (column->field->type == TYPE_INT)
            column_add_integer(column, (int64_t)value);
        else
            column_add_real(column, value);
    }
    return spacing.calendar;
}

struct table *continuation_table(const struct continuation *self, size_t count)
{
    struct table *table = table_create("ahead");
    const char *uneven = NULL;
    bool dated = false;

    schema_share_all(&table->schema, self->schema);
    batch_reset(&table->records, &table->schema);
    for (size_t c = 0; c < self->schema->count; c++) {
        const struct latest *latest = &self->columns[c];
        bool filled = fill_column(batch_column(&table->records, c), latest, count);
        if (!latest->count || !unit_has_date(latest->unit))
            continue;
        dated |= filled;
        uneven = uneven ? uneven : self->schema->at[c]->name;
    }
    batch_end_records(&table->records, count, self->rows + 1);
    if (uneven && !dated)
        warn("the added rows get no '%s', since its last values are not evenly spaced; to give "
             "the dates, end the input with rows that have no target, and use --ahead 0",
             uneven);
    return table;
}

void continuation_free(struct continuation *self)
{
    if (self)
        free(self->columns);
    free(self);
}
