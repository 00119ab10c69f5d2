#include "formats/text/verdict.h"

/* Words, and every other cell that is no plain number. */
static size_t count_unplain(const struct makeup *makeup)
{
    size_t count = makeup->cells[SPELLING_NONE];

    for (size_t form = FORM_BY_COMMAS; form < COUNT_OF(makeup->cells); form++)
        count += makeup->cells[form];
    return count;
}

/* Commas are decimal if no number has a point, and semicolons or the digits rule out thousands. */
struct decimal decimal_conclude(const struct makeup *makeups, size_t count, size_t rows, char given,
                                bool semicolons)
{
    struct makeup all = {0};
    bool commas = false;

    if (given)
        return (struct decimal){.mark = given, .given = true};
    for (const struct makeup *makeup = makeups; makeup < makeups + count; makeup++) {
        if (count_unplain(makeup) > rows / 2)
            continue;
        all.seen |= makeup->seen;
        commas |=
            makeup->sure[SPELLING_COMMA] || (semicolons && makeup_has(makeup, SPELLING_COMMA));
    }
    return (struct decimal){.mark = commas && !makeup_has(&all, SPELLING_REAL) ? ',' : '.',
                            .suspect = !makeup_has(&all, FORM_SURE_POINT) ||
                                       makeup_has(&all, FORM_SURE_COMMA),
                            .semicolons = semicolons};
}

/* What the forms are under one decimal mark. */
struct reading {
    unsigned fraction;
    unsigned foreign; /* a lone mark of the other kind */
    unsigned sure_foreign;
    unsigned grouped;
    unsigned misgrouped;
};

static const struct reading *reading_by(char mark)
{
    static const struct reading by_point = {SPELLING_REAL, SPELLING_COMMA, FORM_SURE_COMMA,
                                            FORM_BY_COMMAS, FORM_BY_POINTS};
    static const struct reading by_comma = {SPELLING_COMMA, SPELLING_REAL, FORM_SURE_POINT,
                                            FORM_BY_POINTS, FORM_BY_COMMAS};

    return mark == ',' ? &by_comma : &by_point;
}

/* The forms of whole numbers with thousands separators. */
static unsigned groups_of(const struct reading *reading)
{
    return 1U << reading->foreign | 1U << reading->grouped | 1U << FORM_BY_SPACES |
           1U << FORM_BY_MARKS;
}

/* Codes are all of one length. */
static bool lengths_vary(const struct makeup *makeup)
{
    return makeup->lengths & (makeup->lengths - 1) || makeup_has(makeup, SPELLING_INTEGER);
}

/* The forms that are no numbers in this column. Its groups may be lists, versions or codes. */
static unsigned refused_forms(const struct makeup *makeup, struct verdict verdict,
                              struct decimal decimal)
{
    const struct reading *reading = reading_by(verdict.mark);
    unsigned groups = groups_of(reading) | 1U << FORM_GROUPED_FRACTION;
    unsigned refused = 1U << SPELLING_NONE | 1U << FORM_AMOUNT | 1U << FORM_BRACKETED |
                       1U << reading->misgrouped | 1U << reading->sure_foreign;
    bool grouped = verdict.settled && makeup->seen & groups;

    if (!grouped || verdict.mark == '.')
        refused |= 1U << FORM_ADDRESS;
    if (!grouped && verdict.mark != decimal.mark)
        refused |= 1U << reading->fraction;
    if (!verdict.settled)
        refused |= groups & ~((unsigned)lengths_vary(makeup) << FORM_BY_MARKS);
    return refused;
}

/* The refused forms that nothing here suggests are numbers. */
static unsigned wordlike_forms(const struct makeup *makeup)
{
    unsigned forms = 1U << SPELLING_NONE | 1U << FORM_ADDRESS;
    unsigned figures = 1U << SPELLING_INTEGER | 1U << SPELLING_REAL | 1U << SPELLING_COMMA |
                       1U << FORM_BY_COMMAS | 1U << FORM_GROUPED_FRACTION | 1U << FORM_AMOUNT;

    if (makeup_has(makeup, SPELLING_NONE))
        forms |= 1U << FORM_BY_SPACES;
    if (!(makeup->seen & figures))
        forms |= 1U << FORM_BRACKETED;
    return forms;
}

/* The culprit is the first of the faults, in the order of the forms. */
static struct verdict judge_text(const struct makeup *makeup, struct verdict verdict,
                                 unsigned faults)
{
    const size_t *cells = makeup->cells;
    unsigned wordlike = faults & wordlike_forms(makeup);
    size_t numbers = cells[SPELLING_INTEGER] + cells[SPELLING_REAL] + cells[SPELLING_COMMA];
    size_t words = cells[SPELLING_NONE];
    size_t unread = 0;

    for (unsigned form = FORM_BY_COMMAS; form < COUNT_OF(makeup->cells); form++)
        *(wordlike >> form & 1 ? &words : faults >> form & 1 ? &unread : &numbers) += cells[form];
    verdict.mostly_numbers = numbers >= words + unread;
    verdict.doubtful = unread > words;
    verdict.culprit =
        word_first(verdict.doubtful && !verdict.mostly_numbers ? faults & ~wordlike : faults);
    return verdict;
}

/* 1.234 beside 987 or between semicolons may be thousands. */
static bool points_might_group(const struct makeup *makeup, struct decimal decimal)
{
    const size_t *cells = makeup->cells;

    return decimal.suspect && cells[SPELLING_REAL] &&
           (decimal.semicolons || (cells[SPELLING_INTEGER] && cells[SPELLING_REAL] > 2));
}

struct verdict verdict_reach(const struct makeup *makeup, struct decimal decimal,
                             bool codes_are_numbers)
{
    struct verdict verdict = {.type = TYPE_STRING, .mark = decimal.mark, .settled = decimal.given};
    bool comma = makeup_has(makeup, FORM_SURE_COMMA);

    if (!decimal.given && comma != makeup_has(makeup, FORM_SURE_POINT)) {
        verdict.mark = comma ? ',' : '.';
        verdict.settled = true;
    }
    const struct reading *reading = reading_by(verdict.mark);
    unsigned faults = makeup->seen & refused_forms(makeup, verdict, decimal);
    bool fractions = makeup->seen & (1U << reading->fraction | 1U << FORM_GROUPED_FRACTION);
    bool codes = makeup_has(makeup, SPELLING_CODE);

    if (faults)
        return judge_text(makeup, verdict, faults);
    if (!codes_are_numbers && (makeup_has(makeup, SPELLING_PADDED) || (codes && !fractions)))
        return verdict;
    bool whole =
        makeup->seen & (groups_of(reading) | 1U << SPELLING_INTEGER) && !fractions && !codes;
    verdict.type = whole ? TYPE_INT : TYPE_FLOAT;
    if (!verdict.settled && points_might_group(makeup, decimal)) {
        verdict.doubtful = true;
        verdict.culprit = SPELLING_REAL;
    }
    return verdict;
}

void verdict_explain(struct verdict verdict, const char *column, const struct text_options *options,
                     byte_array *message)
{
    unsigned culprit = verdict.culprit;

    if (verdict.type != TYPE_STRING && culprit == SPELLING_REAL)
        bytes_printf(message, "is read with a decimal point, which might separate thousands; "
                              "name the decimal mark with adit-import --decimal");
    else if (culprit == SPELLING_NONE || culprit == FORM_ADDRESS)
        bytes_printf(message,
                     "is not a %s; mend it, or if it marks a missing value, say so with %s --na",
                     verdict.type == TYPE_INT ? "whole number" : "number", tool_to_advise(options));
    else if (culprit == FORM_AMOUNT || culprit == FORM_BRACKETED)
        bytes_printf(message,
                     "is text, as a percentage or an amount of money is; to read the "
                     "number, use adit-import --type '%s=float'",
                     column);
    else if (options->decimal)
        bytes_printf(message, "is no number with --decimal %c; mend it, or use --type '%s=string'",
                     options->decimal, column);
    else
        bytes_printf(message,
                     "is ambiguous; if it is a number, name the decimal mark with "
                     "adit-import --decimal, and if not, use --type '%s=string'",
                     column);
}
