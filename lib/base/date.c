#include "lib/base/date.h"

#include "lib/base/digits.h"
#include "lib/base/number.h"

const char *const unit_names[] = {"", "date", "timestamp", "utc", "time", NULL};
const char *const date_order_names[] = {"", "dmy", "mdy", "ymd", NULL};

enum { DAY_OF_YEAR_1 = -719162, DAY_OF_YEAR_10000 = 2932897 };

/* For the longest date, and the words that are stored past its end. */
enum { ROOM = 40 };

bool date_in_range(double seconds, enum unit unit)
{
    double days = seconds / SECONDS_A_DAY;

    if (unit == UNIT_TIME)
        return fabs(days) < DAY_OF_YEAR_10000;
    return unit != UNIT_NONE && days >= DAY_OF_YEAR_1 && days < DAY_OF_YEAR_10000;
}

/* Two digits and what comes before them. */
static char *spell_pair(char *at, char before, uint32_t value)
{
    at[0] = before;
    at[1] = (char)('0' + value / 10);
    at[2] = (char)('0' + value % 10);
    return at + 3;
}

static char *spell_day(char *at, struct calendar_day day)
{
    store_eight_digits(at, split_eight_digits((uint32_t)day.year) >> 32);
    return spell_pair(spell_pair(at + 4, '-', (uint32_t)day.month), '-', (uint32_t)day.day);
}

/* What follows the hours, of so many seconds into one. */
static char *spell_minutes(char *at, uint32_t seconds, int64_t microseconds)
{
    at = spell_pair(at, ':', seconds / SECONDS_A_MINUTE);
    at = spell_pair(at, ':', seconds % SECONDS_A_MINUTE);
    if (!microseconds)
        return at;
    *at++ = '.';
    store_eight_digits(at, split_eight_digits((uint32_t)microseconds * 100));
    return at + (microseconds % 1000 ? 6 : 3);
}

/* Centuries from 1970, a double holds whole milliseconds but not whole microseconds. */
static int64_t split_seconds(double seconds, int64_t *microseconds)
{
    int64_t whole = (int64_t)seconds;
    int64_t milliseconds;

    *microseconds = 0;
    if ((double)whole == seconds)
        return whole;
    whole -= seconds < 0;
    *microseconds = number_scales_exactly(seconds, 1e3, &milliseconds)
                        ? 1000 * (milliseconds - 1000 * whole)
                        : llround((seconds - (double)whole) * 1e6);
    whole += *microseconds / 1000000;
    *microseconds %= 1000000;
    return whole;
}

/* Gives the end of its text, which is not yet counted. So does spell_date. */
static char *spell_time(byte_array *bytes, double seconds)
{
    int64_t microseconds;
    int64_t elapsed = split_seconds(fabs(seconds), &microseconds);

    if (seconds < 0)
        bytes_put_char(bytes, '-');
    if (elapsed / SECONDS_AN_HOUR < 10)
        bytes_put_char(bytes, '0');
    bytes_put_integer(bytes, elapsed / SECONDS_AN_HOUR);
    return spell_minutes(array_reserve(bytes, ROOM), (uint32_t)(elapsed % SECONDS_AN_HOUR),
                         microseconds);
}

static char *spell_date(byte_array *bytes, double seconds, enum unit unit)
{
    int64_t microseconds;
    uint64_t since_year_1 =
        (uint64_t)(split_seconds(seconds, &microseconds) - (int64_t)DAY_OF_YEAR_1 * SECONDS_A_DAY);
    uint32_t time = (uint32_t)(since_year_1 % SECONDS_A_DAY);
    char *at =
        spell_day(array_reserve(bytes, ROOM),
                  calendar_from_days((int64_t)(since_year_1 / SECONDS_A_DAY) + DAY_OF_YEAR_1));

    if (unit == UNIT_DATE && !time && !microseconds)
        return at;
    at = spell_pair(at, 'T', time / SECONDS_AN_HOUR);
    at = spell_minutes(at, time % SECONDS_AN_HOUR, microseconds);
    *at = 'Z';
    return at + (unit == UNIT_UTC);
}

void bytes_put_iso8601(byte_array *bytes, double seconds, enum unit unit)
{
    if (!date_in_range(seconds, unit)) {
        bytes_put_real(bytes, seconds);
        return;
    }
    char *end = unit == UNIT_TIME ? spell_time(bytes, seconds) : spell_date(bytes, seconds, unit);
    bytes->count = (size_t)(end - bytes->at);
}
