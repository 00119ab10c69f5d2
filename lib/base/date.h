/* Dates and times as seconds, to and from text. The calendar is Gregorian, with no leap seconds. */
#ifndef ADIT_BASE_DATE_H
#define ADIT_BASE_DATE_H

#include "lib/base/text.h"

enum { SECONDS_A_MINUTE = 60, SECONDS_AN_HOUR = 3600, SECONDS_A_DAY = 86400 };

/* What a number of seconds stands for. The values are stored in streams. */
enum unit {
    UNIT_NONE,
    UNIT_DATE,      /* since 1970-01-01T00:00:00, as are the next two */
    UNIT_TIMESTAMP, /* by a clock whose zone is not stated */
    UNIT_UTC,       /* a timestamp that was given with Z or an offset */
    UNIT_TIME,      /* a time of day, or elapsed time */
};

/* How to read a date such as 03/04/2023. The values are stored in streams. */
enum date_order { DATE_ORDER_NONE, DATE_DMY, DATE_MDY, DATE_YMD, DATE_ORDERS };

/* Both end in NULL, and have "" for none. */
extern const char *const unit_names[];
extern const char *const date_order_names[];

static inline bool unit_has_date(enum unit unit)
{
    return unit != UNIT_NONE && unit != UNIT_TIME;
}

/* The unit that holds values of both, or UNIT_NONE if neither can stand for the other. */
static inline enum unit unit_join(enum unit a, enum unit b)
{
    return a == b || (unit_has_date(a) && unit_has_date(b)) ? MAX(a, b) : UNIT_NONE;
}

struct date {
    enum unit unit; /* UNIT_NONE if the text is no date or time */
    bool has_order; /* it is spelt like 03/04/2023, with no month's name and no full year first */
    bool may_lack_year; /* or like Jan-24, which is a month only in an order that is stated */

    /*
     * Its value in each order, and NaN where that order makes no date of it. DATE_ORDER_NONE has
     * the value if only one is possible. Without `has_order`, all are the same.
     */
    double seconds[DATE_ORDERS];
};

/* The whole text must be the date or time, in one of the spellings that adit(7) lists. */
struct date date_parse(struct text text);

/* Its value in that order, for a column of that unit; or NaN. */
double date_parse_as(struct text text, enum unit unit, enum date_order order);

struct calendar_day {
    int year, month, day;
};

enum {
    DAYS_IN_4_YEARS = 1461,
    DAYS_IN_400_YEARS = 146097,
    DAYS_FROM_YEAR_0 = 719468, /* from its 1 March to 1970 */
};

/* Days since 1970-01-01, and back. Both count years from March, so that a leap day comes last. */
static inline int64_t days_from_calendar(struct calendar_day day)
{
    int64_t year = day.year - (day.month <= 2);
    int64_t day_of_year = (153 * ((day.month + 9) % 12) + 2) / 5 + day.day - 1;

    return 365 * year + year / 4 - year / 100 + year / 400 + day_of_year - DAYS_FROM_YEAR_0;
}

static inline struct calendar_day calendar_from_days(int64_t days)
{
    uint32_t quarters = 4 * (uint32_t)(days + DAYS_FROM_YEAR_0) + 3; /* of days */
    uint32_t in_century = quarters % DAYS_IN_400_YEARS | 3;
    uint32_t year = quarters / DAYS_IN_400_YEARS * 100 + in_century / DAYS_IN_4_YEARS;
    uint32_t fifths = in_century % DAYS_IN_4_YEARS / 4 * 5 + 2; /* five months have 153 days */
    int month = (int)(fifths / 153);

    return (struct calendar_day){(int)year + (month >= 10), month + (month >= 10 ? -9 : 3),
                                 (int)(fifths % 153 / 5 + 1)};
}

/* Whether bytes_put_iso8601 can spell it: a date in the years 1 to 9999, or no longer a time. */
bool date_in_range(double seconds, enum unit unit);

/*
 * Appends 2024-01-31, 2024-01-31T18:00:00, the same with Z, or 18:00:00, with three or six decimals
 * where they are needed. A date that is not at midnight gets its time too. A value out of range, or
 * with no unit, is a plain number.
 */
void bytes_put_iso8601(byte_array *bytes, double seconds, enum unit unit);

#endif
