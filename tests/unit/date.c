#include <math.h>
#include <time.h>

#include "lib/base/date.h"
#include "tests/unit/check.h"

static struct text spell(double seconds, enum unit unit)
{
    static byte_array text;

    text.count = 0;
    bytes_put_iso8601(&text, seconds, unit);
    return (struct text){text.at, text.count};
}

/* With a NULL `iso`, whether it has no value in that order. */
static bool reads(const char *text, enum date_order order, const char *iso)
{
    struct date date = date_parse(text_of(text));

    if (iso ? text_is(spell(date.seconds[order], date.unit), iso) : isnan(date.seconds[order]))
        return true;
    return fail("'%s' is read as %.17g", text, date.seconds[order]);
}

static void check_spellings(void)
{
    static const char *const pairs[][2] = {
        {"2024-01-31", "2024-01-31"},
        {"2024/1/31", "2024-01-31"},
        {"2024.01.31", "2024-01-31"},
        {"2024-02", "2024-02-01"},
        {"31/01/2024", "2024-01-31"},
        {"31.01.2024", "2024-01-31"},
        {"31.01.24", "2024-01-31"},
        {"31-01-2024", "2024-01-31"},
        {"1/31/68", "2068-01-31"},
        {"1/31/69", "1969-01-31"},
        {"3/3/2024", "2024-03-03"},
        {"31 Jan 2024", "2024-01-31"},
        {"31st January, 2024", "2024-01-31"},
        {"31-Jan-24", "2024-01-31"},
        {"Feb-99", "1999-02-01"},
        {"2024 Feb", "2024-02-01"},
        {"2024Q1", "2024-01-01"},
        {"2024-Q4", "2024-10-01"},
        {"Q2 2024", "2024-04-01"},
        {"31JAN2024", "2024-01-31"},
        {"2024-Jan-31", "2024-01-31"},
        {"Jan 31, 2024", "2024-01-31"},
        {"Sept. 1 2024", "2024-09-01"},
        {"May 2024", "2024-05-01"},
        {"Wednesday, January 31, 2024", "2024-01-31"},
        {"2000-02-29 18:05", "2000-02-29T18:05:00"},
        {"1/31/2024 0:00", "2024-01-31T00:00:00"},
        {"1/31/2024 12:30:00 AM", "2024-01-31T00:30:00"},
        {"1/31/2024, 12:30\u202fpm", "2024-01-31T12:30:00"},
        {"2024-01-31T24:00:00", "2024-02-01T00:00:00"},
        {"2024-01-31T18:00:00.25", "2024-01-31T18:00:00.250"},
        {"1969-12-31 23:59:59,000001", "1969-12-31T23:59:59.000001"},
        {"2024-01-31 18:00:00.123456789", "2024-01-31T18:00:00.123456"},
        {"9999-12-31 23:59:59.997000", "9999-12-31T23:59:59.997"},
        {"2024-01-31T18:00:00Z", "2024-01-31T18:00:00Z"},
        {"2024-01-31 23:00:00-02:30", "2024-02-01T01:30:00Z"},
        {"2024-01-31 01:00:00 +0200", "2024-01-30T23:00:00Z"},
        {"2024-01-31 01:00:00+01", "2024-01-31T00:00:00Z"},
        {"Wed, 31 Jan 2024 18:00:00 GMT", "2024-01-31T18:00:00Z"},
        {"6:05 PM", "18:05:00"},
        {"136:00:00.5", "136:00:00.500"},
        {"-0:30:00", "-00:30:00"},
    };
    static const char *const others[] = {
        "",
        "2024",
        "20240131",
        "1.5",
        "1.2.10",
        "1-2-10",
        "10.0.0.1",
        "4711-02",
        "2012-13",
        "2023-02-29",
        "1900-02-29",
        "0000-01-01",
        "13/13/2024",
        "1/31",
        "1/31-2024",
        "1/2/345",
        "Jan",
        "Jan 24",
        "20x4-01-31",
        "x024-01-31",
        "2024-0x-31",
        "2024-01-31 18:60:00",
        "2024-01-31 18:00:x0",
        "Q5 2024",
        "Q12024",
        "4711Q1",
        "Q1-24",
        "1-Mar",
        "MARCH1",
        "SEPT2",
        "Mayor 3 2024",
        "12 kg 2024",
        "1:2",
        "45:10",
        "18:60",
        "13:00 PM",
        "1:12345",
        "-2024-01-31",
        "2024-01-31T",
        "2024-01-31 25:00:00",
        "2024-01-31 noon",
        "2024-01-31 18:00 CET",
        "2024-01-31 18:00+2",
        "555-12-1234",
    };

    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        CHECK(reads(pairs[i][0], DATE_ORDER_NONE, pairs[i][1]));
    for (size_t i = 0; i < COUNT_OF(others); i++)
        CHECK(!date_parse(text_of(others[i])).unit || fail("'%s' is read", others[i]));
    CHECK(date_parse(text_of("9999-12-31 23:59:59.9999999")).unit == UNIT_TIMESTAMP);
}

static void check_orders(void)
{
    CHECK(reads("03/04/2023", DATE_DMY, "2023-04-03"));
    CHECK(reads("03/04/2023", DATE_MDY, "2023-03-04"));
    CHECK(reads("03/04/2023", DATE_YMD, NULL));
    CHECK(reads("03/04/2023", DATE_ORDER_NONE, NULL));
    CHECK(reads("13/04/23", DATE_MDY, NULL));
    CHECK(reads("24-01-31", DATE_YMD, "2024-01-31"));
    CHECK(reads("24-01-31", DATE_DMY, "2031-01-24"));
    CHECK(reads("2023-04-03", DATE_MDY, "2023-04-03"));
    CHECK(date_parse(text_of("13/04/2023")).has_order);
    CHECK(!date_parse(text_of("13 Apr 2023")).has_order);
}

static void check_calendar(void)
{
    for (int64_t days = -719162; date_in_range((double)days * SECONDS_A_DAY, UNIT_DATE); days++) {
        struct calendar_day day = calendar_from_days(days);
        struct tm parts;
        gmtime_r(&(time_t){days * SECONDS_A_DAY}, &parts);
        CHECK(day.year == parts.tm_year + 1900 && day.month == parts.tm_mon + 1 &&
              day.day == parts.tm_mday && days_from_calendar(day) == days);
    }
}

/* Milliseconds in any year, and microseconds from 1902 to 2038. */
static void check_round_trips(void)
{
    for (int64_t i = 0; i < 100000; i++) {
        double milli = (double)(-62135596800000 + i * 3155378971) / 1e3;
        double micro = (double)(-2140000000000000 + i * 42800000017) / 1e6;
        for (enum unit unit = UNIT_DATE; unit <= UNIT_TIME; unit++) {
            CHECK(date_parse(spell(milli, unit)).seconds[DATE_ORDER_NONE] == milli);
            CHECK(date_parse(spell(micro, unit)).seconds[DATE_ORDER_NONE] == micro);
        }
    }
    CHECK(text_is(spell(INFINITY, UNIT_DATE), "Inf"));
}

int main(void)
{
    check_spellings();
    check_orders();
    check_calendar();
    check_round_trips();
    return EXIT_SUCCESS;
}
