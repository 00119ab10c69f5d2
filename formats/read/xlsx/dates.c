#include "formats/read/xlsx/dates.h"

#include <ctype.h>
#include <math.h>

#include "lib/base/date.h"

/* Days are counted from 30 December 1899, which is right from March 1900 on. */
enum {
    DAY_OF_YEAR_1 = -693593,
    DAY_THAT_NEVER_WAS = 60, /* 29 February 1900 */
    DAY_OF_1904 = 1462,
    DAY_OF_1970 = 25569,
    DAY_OF_YEAR_10000 = 2958466,
};
static const int64_t milliseconds_a_day = 86400000;

/* ECMA-376 part 1, 18.8.30, with the East Asian formats. */
enum look look_of_builtin(size_t format)
{
    if ((format >= 18 && format <= 21) || format == 32 || format == 33 || format == 45 ||
        format == 47)
        return LOOK_TIME;
    if ((format >= 14 && format <= 17) || (format >= 27 && format <= 36) ||
        (format >= 50 && format <= 58))
        return LOOK_DATE;
    return format == 22 ? LOOK_DATE_TIME : format == 46 ? LOOK_DURATION : LOOK_NUMBER;
}

/* Gives the last character of what starts at `at`: literal text, a bracket or one character. */
static const char *end_of_token(const char *at)
{
    const char *end = *at == '"' ? strchr(at + 1, '"') : *at == '[' ? strchr(at, ']') : at;

    if (!end)
        return at + strlen(at) - 1;
    return end + (strchr("\\_*", *at) && at[1]);
}

/* An m is minutes beside hours or seconds, and otherwise a month. */
enum look look_of_code(const char *code)
{
    bool date = false;
    bool time = false;
    bool month = false;

    for (const char *at = code; *at && *at != ';'; at = end_of_token(at) + 1) {
        size_t units = *at == '[' ? strspn(at + 1, "hmsHMS") : 0;
        int letter = tolower((unsigned char)*at);
        if (units && at[units + 1] == ']')
            return LOOK_DURATION;
        date |= letter == 'y' || letter == 'd';
        time |= letter == 'h' || letter == 's';
        month |= letter == 'm';
    }
    if (time)
        return date ? LOOK_DATE_TIME : LOOK_TIME;
    return date || month ? LOOK_DATE : LOOK_NUMBER;
}

bool bytes_put_date(byte_array *out, double days, enum look look, bool from_1904)
{
    if (!(days >= DAY_OF_YEAR_1 && days < DAY_OF_YEAR_10000 - (from_1904 ? DAY_OF_1904 : 0)))
        return false;
    int64_t moment = llround(days * (double)milliseconds_a_day);
    int64_t time = (moment % milliseconds_a_day + milliseconds_a_day) % milliseconds_a_day;
    int64_t day = (moment - time) / milliseconds_a_day;

    if (look == LOOK_DURATION || (look == LOOK_TIME && day <= 0)) {
        bytes_put_iso8601(out, (double)moment / 1000, UNIT_TIME);
        return true;
    }
    if (!from_1904 && day == DAY_THAT_NEVER_WAS) {
        bytes_put_string(out, "1900-02-29");
        return true;
    }
    day += from_1904 ? DAY_OF_1904 : day > 0 && day < DAY_THAT_NEVER_WAS;
    bytes_put_iso8601(out, (double)((day - DAY_OF_1970) * milliseconds_a_day + time) / 1000,
                      look == LOOK_DATE ? UNIT_DATE : UNIT_TIMESTAMP);
    return true;
}
