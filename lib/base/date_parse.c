/* The spellings of dates and times. Each take_ function moves past what it accepts. */
#include "lib/base/date.h"
#include "lib/base/number.h"

enum {
    LONGEST_NUMBER = 8,    /* digits, which the hours of the longest time need */
    FIRST_SHORT_YEAR = 69, /* as in POSIX, 69 is 1969 and 68 is 2068 */
    DECIMALS_KEPT = 6,
    LONGEST_MONTH = 31,
};

static const char *const months[] = {"january",   "february", "march",    "april",
                                     "may",       "june",     "july",     "august",
                                     "september", "october",  "november", "december"};
static const char *const weekdays[] = {"monday", "tuesday",  "wednesday", "thursday",
                                       "friday", "saturday", "sunday"};

struct scan {
    const char *at;
    const char *end;
};

/* A run of digits, which may be empty. */
struct part {
    int value;
    int digits;
};

/* The seconds are whole + fraction / 10^decimals. */
struct clock {
    int64_t whole;
    int64_t fraction;
    int decimals;
};

static char peek(const struct scan *scan)
{
    return (char)(scan->at < scan->end ? *scan->at : '\0');
}

static bool take(struct scan *scan, char c)
{
    bool found = scan->at < scan->end && *scan->at == c;

    scan->at += found;
    return found;
}

/* Recent spreadsheets put a narrow no-break space before AM and PM. */
static bool take_blanks(struct scan *scan)
{
    static const char narrow[] = "\u202f";
    const char *start = scan->at;

    while (take(scan, ' '))
        continue;
    if (text_starts_with((struct text){scan->at, (size_t)(scan->end - scan->at)}, narrow))
        scan->at += strlen(narrow);
    return scan->at > start;
}

static struct part take_part(struct scan *scan)
{
    struct part part = {0};

    for (; is_digit(peek(scan)) && part.digits < LONGEST_NUMBER; part.digits++)
        part.value = 10 * part.value + (*scan->at++ - '0');
    return part;
}

static char lower_case(char c)
{
    return (char)(c | 0x20);
}

/* Takes the letters at hand if they begin `word`, in any case, and there are at least `least`. */
static bool take_word(struct scan *scan, const char *word, ptrdiff_t least)
{
    struct scan ahead = *scan;

    for (; is_ascii_letter(peek(&ahead)); ahead.at++)
        if (lower_case(*ahead.at) != *word++)
            return false;
    if (ahead.at - scan->at < least)
        return false;
    *scan = ahead;
    return true;
}

/* A name, or three or more of its letters. Gives its number from 1, or 0. */
static int take_name(struct scan *scan, const char *const *names, int count)
{
    for (int i = 0; i < count && is_ascii_letter(peek(scan)); i++) {
        if (take_word(scan, names[i], 3)) {
            take(scan, '.');
            return i + 1;
        }
    }
    return 0;
}

/* What stands between a month's name and a number, if anything does. */
static void take_gap(struct scan *scan)
{
    if (!take(scan, '-') && !take(scan, '/')) {
        (void)(take(scan, ',') || take(scan, '.'));
        take_blanks(scan);
    }
}

static void take_ordinal_ending(struct scan *scan)
{
    (void)(take_word(scan, "st", 2) || take_word(scan, "nd", 2) || take_word(scan, "rd", 2) ||
           take_word(scan, "th", 2));
}

/* Days since 1970, or NaN if there is no such day. */
static double count_days(struct part year, struct part month, struct part day)
{
    static const int lengths[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    int full = year.value + (year.digits != 2 ? 0 : year.value < FIRST_SHORT_YEAR ? 2000 : 1900);
    bool leap = full % 4 == 0 && (full % 100 != 0 || full % 400 == 0);

    if ((year.digits != 2 && year.digits != 4) || month.digits > 2 || day.digits > 2 || !full ||
        month.value < 1 || month.value > 12 || day.value < 1 ||
        day.value > lengths[month.value - 1] + (leap && month.value == 2))
        return NAN;
    return (double)days_from_calendar((struct calendar_day){full, month.value, day.value});
}

/* A month stands for its first day. Codes such as 4711-02 are told from it by their century. */
static double count_days_to_month(struct part year, struct part month)
{
    bool recent = year.digits == 4 && (year.value / 100 == 19 || year.value / 100 == 20);

    return recent ? count_days(year, month, (struct part){1, 1}) : NAN;
}

/* Jan-24 is a month, unless the number is a day's. An order that ends in the year settles it. */
static double count_days_to_short_month(struct part year, struct part month, struct date *date)
{
    double days = count_days(year, month, (struct part){1, 1});

    if (year.value < 1 || year.value > LONGEST_MONTH)
        return days;
    *date = (struct date){.has_order = true,
                          .may_lack_year = true,
                          .seconds = {[DATE_DMY] = days, [DATE_MDY] = days, [DATE_YMD] = NAN}};
    return NAN;
}

/* Jan 31, 2024, Jan 2024 and Jan-24, after the name. */
static double take_after_month(struct scan *scan, struct part month, struct date *date)
{
    bool hyphen = peek(scan) == '-';

    take_gap(scan);
    struct part day = take_part(scan);
    if (day.digits == 4)
        return count_days_to_month(day, month);
    if (hyphen && day.digits == 2 && scan->at == scan->end)
        return count_days_to_short_month(day, month, date);
    take_ordinal_ending(scan);
    take_gap(scan);
    return count_days(take_part(scan), month, day);
}

/* Q1 to Q4. Gives its first month, or else takes nothing and has no digits. */
static struct part take_quarter(struct scan *scan)
{
    if (scan->end - scan->at < 2 || *scan->at != 'Q' || scan->at[1] < '1' || scan->at[1] > '4')
        return (struct part){0};
    scan->at += 2;
    return (struct part){3 * (scan->at[-1] - '1') + 1, 2};
}

/* 31 Jan 2024, 31-Jan-24, 31JAN2024, 2024-Jan-31, 2024 Jan and 2024Q1, after the first number. */
static double take_around_month(struct scan *scan, struct part first)
{
    take_ordinal_ending(scan);
    take_gap(scan);
    struct part month = take_quarter(scan);
    if (month.digits)
        return count_days_to_month(first, month);
    month = (struct part){take_name(scan, months, COUNT_OF(months)), 2};
    if (scan->at == scan->end)
        return count_days_to_month(first, month);
    take_gap(scan);
    struct part last = take_part(scan);
    return first.digits == 4 ? count_days(first, month, last) : count_days(last, month, first);
}

/* The only value among the orders, or NaN. */
static double sole_value(const double *values)
{
    double sole = NAN;

    for (int order = DATE_DMY; order < DATE_ORDERS; order++) {
        if (isnan(sole))
            sole = values[order];
        else if (!isnan(values[order]) && values[order] != sole)
            return NAN;
    }
    return sole;
}

/*
 * Numbers alone, after the first and its separator. Gives the days, unless they depend on the
 * order. With a short year, 1.2.10 and 1-2-10 are codes, and 24-01-31 may start with its year.
 */
static double take_numbers(struct scan *scan, struct part first, char separator, struct date *date)
{
    struct part second = take_part(scan);

    if (!take(scan, separator))
        return separator == '-' && second.digits == 2 ? count_days_to_month(first, second) : NAN;
    struct part third = take_part(scan);
    if (first.digits == 4)
        return count_days(first, second, third);
    if (third.digits == 2 && separator != '/' && (first.digits != 2 || second.digits != 2))
        return NAN;
    date->has_order = true;
    date->seconds[DATE_DMY] = count_days(third, second, first);
    date->seconds[DATE_MDY] = count_days(third, first, second);
    date->seconds[DATE_YMD] = separator == '-' ? count_days(first, second, third) : NAN;
    return sole_value(date->seconds);
}

/* Leaves days, not yet seconds, in the date. */
static bool take_day(struct scan *scan, struct date *date)
{
    bool valid = false;
    double days;

    if (take_name(scan, weekdays, COUNT_OF(weekdays)))
        take_gap(scan);
    struct part quarter = take_quarter(scan);
    struct part first = take_part(scan);
    char separator = peek(scan);
    if (quarter.digits) {
        take_gap(scan);
        days = first.digits ? NAN : count_days_to_month(take_part(scan), quarter);
    } else if (!first.digits) {
        int month = take_name(scan, months, COUNT_OF(months));
        days = month ? take_after_month(scan, (struct part){month, 2}, date) : NAN;
    } else if ((separator == '-' || separator == '/' || separator == '.') &&
               scan->end - scan->at > 1 && is_digit(scan->at[1])) {
        scan->at++;
        days = take_numbers(scan, first, separator, date);
    } else {
        days = take_around_month(scan, first);
    }
    for (int order = 0; order < DATE_ORDERS; order++) {
        if (!order || !date->has_order)
            date->seconds[order] = days;
        valid |= !isnan(date->seconds[order]);
    }
    return valid;
}

/* Minutes or seconds, after their colon. */
static bool take_sixtieths(struct scan *scan, int seconds_each, struct clock *clock)
{
    struct part part = take_part(scan);

    clock->whole += (int64_t)part.value * seconds_each;
    return part.digits == 2 && part.value < 60;
}

static bool take_fraction(struct scan *scan, struct clock *clock)
{
    if (!take(scan, '.') && !take(scan, ','))
        return true;
    for (; is_digit(peek(scan)); scan->at++) {
        if (clock->decimals < DECIMALS_KEPT) {
            clock->fraction = 10 * clock->fraction + (*scan->at - '0');
            clock->decimals++;
        }
    }
    return clock->decimals;
}

/* 18:00, 18:00:00.5 or 6:00 PM. Elapsed time may pass 24:00, if it has seconds. */
static bool take_clock(struct scan *scan, bool elapsed, struct clock *clock)
{
    struct part hours = take_part(scan);

    if (!hours.digits || !take(scan, ':') || !take_sixtieths(scan, SECONDS_A_MINUTE, clock))
        return false;
    bool has_seconds = take(scan, ':');
    if (has_seconds && !(take_sixtieths(scan, 1, clock) && take_fraction(scan, clock)))
        return false;
    take_blanks(scan);
    bool afternoon = take_word(scan, "pm", 2);
    if (afternoon || take_word(scan, "am", 2)) {
        if (hours.value > 12)
            return false;
        hours.value = hours.value % 12 + 12 * afternoon;
    }
    clock->whole += (int64_t)hours.value * SECONDS_AN_HOUR;
    return (elapsed && has_seconds) || (hours.digits <= 2 && clock->whole <= SECONDS_A_DAY);
}

/* Z, UTC, GMT, +02, +0200 or +02:00. Moves the clock to UTC. */
static bool take_zone(struct scan *scan, struct clock *clock)
{
    bool named = take_word(scan, "z", 1) || take_word(scan, "utc", 3) || take_word(scan, "gmt", 3);
    int sign = take(scan, '+') ? 1 : take(scan, '-') ? -1 : 0;

    if (!sign)
        return named;
    struct part hours = take_part(scan);
    struct part minutes = {0, 2};
    if (hours.digits == 4) {
        minutes.value = hours.value % 100;
        hours = (struct part){hours.value / 100, 2};
    } else if (take(scan, ':')) {
        minutes = take_part(scan);
    }
    clock->whole -= (int64_t)sign * (60 * (int64_t)hours.value + minutes.value) * SECONDS_A_MINUTE;
    return hours.digits == 2 && hours.value < 24 && minutes.digits == 2 && minutes.value < 60;
}

/* What follows a day. Gives the unit of the whole. */
static enum unit take_time_of_day(struct scan *scan, struct clock *clock)
{
    if (scan->at == scan->end)
        return UNIT_DATE;
    take(scan, ',');
    if (!(take(scan, 'T') || take_blanks(scan)) || !take_clock(scan, false, clock))
        return UNIT_NONE;
    take_blanks(scan);
    if (scan->at == scan->end)
        return UNIT_TIMESTAMP;
    return take_zone(scan, clock) ? UNIT_UTC : UNIT_NONE;
}

/* One division rounds as a decimal number is rounded, and never up to the next second. */
static double add_clock(double days, struct clock clock)
{
    double whole = days * SECONDS_A_DAY + (double)clock.whole;
    double scale = powers_of_ten[clock.decimals];

    for (; clock.fraction && clock.fraction % 10 == 0; clock.fraction /= 10)
        scale /= 10;
    if (!clock.fraction)
        return whole;
    double seconds = (whole * scale + (double)clock.fraction) / scale;
    return seconds >= whole + 1 ? nextafter(whole + 1, whole) : seconds;
}

/* Negative unless both are digits. */
static int two_digits(const char *at)
{
    return is_digit(at[0]) && is_digit(at[1]) ? 10 * (at[0] - '0') + at[1] - '0' : -10000;
}

/* A short cut for 2024-01-31 and 2024-01-31 18:00:00, as most programs write. NaN for the rest. */
static double parse_usual(struct text text, enum unit *unit)
{
    const char *at = text.at;
    bool clock = text.length == strlen("2024-01-31 18:00:00");

    if ((!clock && text.length != strlen("2024-01-31")) || at[4] != '-' || at[7] != '-' ||
        (clock && ((at[10] != ' ' && at[10] != 'T') || at[13] != ':' || at[16] != ':')))
        return NAN;
    int year = 100 * two_digits(at) + two_digits(at + 2);
    unsigned hours = clock ? (unsigned)two_digits(at + 11) : 0;
    unsigned minutes = clock ? (unsigned)two_digits(at + 14) : 0;
    unsigned seconds = clock ? (unsigned)two_digits(at + 17) : 0;
    if (year < 0 || hours >= 24 || minutes >= 60 || seconds >= 60)
        return NAN;
    *unit = clock ? UNIT_TIMESTAMP : UNIT_DATE;
    double days = count_days((struct part){year, 4}, (struct part){two_digits(at + 5), 2},
                             (struct part){two_digits(at + 8), 2});
    return days * SECONDS_A_DAY + (hours * SECONDS_AN_HOUR + minutes * SECONDS_A_MINUTE + seconds);
}

static struct date parse_any(struct text text)
{
    static const struct date none = {.seconds = {NAN, NAN, NAN, NAN}};
    struct date date = {0};
    struct clock clock = {0};

    if (text.length < strlen("0:00"))
        return none;
    struct scan scan = {text.at, text.at + text.length};
    int sign = take(&scan, '-') ? -1 : 1;
    struct scan ahead = scan;
    take_part(&ahead);
    if (peek(&ahead) == ':')
        date.unit = take_clock(&scan, true, &clock) ? UNIT_TIME : UNIT_NONE;
    else if (sign > 0 && take_day(&scan, &date))
        date.unit = take_time_of_day(&scan, &clock);
    if (!date.unit || scan.at != scan.end)
        return none;
    for (int order = 0; order < DATE_ORDERS; order++) {
        date.seconds[order] = sign * add_clock(date.seconds[order], clock) + 0.0;
        if (!isnan(date.seconds[order]) && !date_in_range(date.seconds[order], date.unit))
            return none;
    }
    return date;
}

struct date date_parse(struct text text)
{
    enum unit unit = UNIT_NONE;
    double usual = parse_usual(text, &unit);

    return isnan(usual) ? parse_any(text)
                        : (struct date){unit, .seconds = {usual, usual, usual, usual}};
}

double date_parse_as(struct text text, enum unit unit, enum date_order order)
{
    struct date date = date_parse(text);

    return unit_join(date.unit, unit) ? date.seconds[order] : NAN;
}
