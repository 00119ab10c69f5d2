#include "lib/base/date.h"

#include "lib/base/number.h"

const char *const unit_names[] = {"", "date", "timestamp", "utc", "time", NULL};
const char *const date_order_names[] = {"", "dmy", "mdy", "ymd", NULL};

enum {
    DAYS_IN_400_YEARS = 146097,
    DAYS_BEFORE_1970 = 719468, /* from 1 March of the year 0 */
    DAY_OF_YEAR_1 = -719162,
    DAY_OF_YEAR_10000 = 2932897,
};

/* Years are counted from March here, so that a leap day comes last. */
int64_t days_from_calendar(struct calendar_day day)
{
    int64_t year = day.year - (day.month <= 2);
    int64_t day_of_year = (153 * ((day.month + 9) % 12) + 2) / 5 + day.day - 1;

    return 365 * year + year / 4 - year / 100 + year / 400 + day_of_year - DAYS_BEFORE_1970;
}

struct calendar_day calendar_from_days(int64_t days)
{
    int cycles = (int)((days + DAYS_BEFORE_1970) / DAYS_IN_400_YEARS);
    int day = (int)((days + DAYS_BEFORE_1970) % DAYS_IN_400_YEARS);
    int year = (day - day / 1460 + day / 36524 - day / (DAYS_IN_400_YEARS - 1)) / 365;
    int day_of_year = day - (365 * year + year / 4 - year / 100);
    int month = (5 * day_of_year + 2) / 153;

    return (struct calendar_day){400 * cycles + year + (month >= 10), (month + 2) % 12 + 1,
                                 day_of_year - (153 * month + 2) / 5 + 1};
}

bool date_in_range(double seconds, enum unit unit)
{
    double days = seconds / SECONDS_A_DAY;

    if (unit == UNIT_TIME)
        return fabs(days) < DAY_OF_YEAR_10000;
    return unit != UNIT_NONE && days >= DAY_OF_YEAR_1 && days < DAY_OF_YEAR_10000;
}

static void put_digits(byte_array *bytes, char before, int64_t value, size_t count)
{
    if (before)
        bytes_put_char(bytes, before);
    for (char *at = array_extend(bytes, count); count--; value /= 10)
        at[count] = (char)('0' + value % 10);
}

static void put_clock(byte_array *bytes, int64_t seconds, int64_t microseconds)
{
    if (seconds / SECONDS_AN_HOUR < 10)
        bytes_put_char(bytes, '0');
    bytes_put_integer(bytes, seconds / SECONDS_AN_HOUR);
    put_digits(bytes, ':', seconds / SECONDS_A_MINUTE % 60, 2);
    put_digits(bytes, ':', seconds % SECONDS_A_MINUTE, 2);
    if (microseconds % 1000)
        put_digits(bytes, '.', microseconds, 6);
    else if (microseconds)
        put_digits(bytes, '.', microseconds / 1000, 3);
}

/* Centuries from 1970, a double holds whole milliseconds but not whole microseconds. */
static int64_t split_seconds(double seconds, int64_t *microseconds)
{
    int64_t whole = (int64_t)floor(seconds);
    int64_t milliseconds;

    *microseconds = number_scales_exactly(seconds, 1e3, &milliseconds)
                        ? 1000 * (milliseconds - 1000 * whole)
                        : llround((seconds - (double)whole) * 1e6);
    whole += *microseconds / 1000000;
    *microseconds %= 1000000;
    return whole;
}

void bytes_put_iso8601(byte_array *bytes, double seconds, enum unit unit)
{
    int64_t microseconds;

    if (!date_in_range(seconds, unit)) {
        bytes_put_real(bytes, seconds);
        return;
    }
    if (unit == UNIT_TIME) {
        int64_t elapsed = split_seconds(fabs(seconds), &microseconds);
        bytes_put_string(bytes, seconds < 0 ? "-" : "");
        put_clock(bytes, elapsed, microseconds);
        return;
    }
    int64_t whole = split_seconds(seconds, &microseconds);
    int64_t time = (whole % SECONDS_A_DAY + SECONDS_A_DAY) % SECONDS_A_DAY;
    struct calendar_day day = calendar_from_days((whole - time) / SECONDS_A_DAY);

    put_digits(bytes, '\0', day.year, 4);
    put_digits(bytes, '-', day.month, 2);
    put_digits(bytes, '-', day.day, 2);
    if (unit == UNIT_DATE && !time && !microseconds)
        return;
    bytes_put_char(bytes, 'T');
    put_clock(bytes, time, microseconds);
    if (unit == UNIT_UTC)
        bytes_put_char(bytes, 'Z');
}
