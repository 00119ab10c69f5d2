#include "formats/infer/type_infer.h"

#define has(form) column_stats_has(stats, form)

/* The forms of the cells that are words in this column. */
static uint64_t word_forms(const struct column_stats *stats)
{
    uint64_t forms = FORM_BIT(FORM_WORD);

    if (!has(FORM_MEASURE) && has(FORM_OTHER_UNIT))
        forms |= FORM_BIT(FORM_LABEL);
    if (has(FORM_WORD) || !has(FORM_NUMBER))
        forms |= FORM_BIT(FORM_LOOKALIKE);
    return forms & stats->seen;
}

/* Half of its cells are amounts or dates, or it has some beside bounds or a single word. */
static bool looks_like_amounts(const struct column_stats *stats)
{
    uint64_t forms = word_forms(stats);
    size_t amounts = 0;
    size_t words = 0;

    for (enum form form = 0; form < FORMS_COUNTED; form++)
        *(forms & FORM_BIT(form) ? &words : &amounts) += stats->cells[form];
    return amounts >= words || ((has(FORM_NUMBER) || has(FORM_DATE)) && has(FORM_WORD) &&
                                (has(FORM_BOUND) || !has(FORM_OTHER_WORD)));
}

static bool looks_like_lists(const struct column_stats *stats)
{
    return has(FORM_TRIPLES) && !has(FORM_SHORT_GROUP) && !has(FORM_FRACTION) && has(FORM_BARE);
}

/* 1,2 may be a list, so it proves nothing beside decimal points, or where commas part the cells. */
struct conventions conventions_infer(const struct column_stats *columns, size_t count,
                                     const struct cell_options *options, char separator)
{
    struct conventions table = {.options = options, .separator = separator};
    bool commas = false;

    for (const struct column_stats *stats = columns; stats < columns + count; stats++) {
        table.bare_na |= has(FORM_BARE_NA);
        if (!looks_like_amounts(stats) || looks_like_lists(stats))
            continue;
        table.point |= has(FORM_POINT) || has(FORM_TYPED_FRACTION);
        table.comma |= has(FORM_SURE_COMMA);
        commas |= has(FORM_COMMA);
    }
    table.comma |= commas && !table.point && separator != ',';
    return table;
}

static struct inferred_type in_doubt(struct inferred_type inferred, enum doubt doubt,
                                     enum form cause)
{
    inferred.type = TYPE_STRING;
    inferred.unit = UNIT_NONE;
    inferred.order = DATE_ORDER_NONE;
    inferred.doubt = doubt;
    inferred.cause = cause;
    return inferred;
}

/*
 * The mark for a column that proves none itself, or 0. Commas between the cells speak for a point,
 * and semicolons for a comma, but that is never enough to make thousands of 1,234 or 1.234.
 */
static char mark_by_table(const struct column_stats *stats, struct conventions table)
{
    bool point = table.point && !table.comma;
    bool comma = table.comma && !table.point;
    bool neither = !table.point && !table.comma;

    if (has(FORM_EITHER_POINT) && has(FORM_EITHER_COMMA))
        neither = false;
    if (has(FORM_EITHER_COMMA) && table.separator == ';')
        return comma || neither ? ',' : 0;
    if (has(FORM_EITHER_POINT) && table.separator == ',')
        return point || neither ? '.' : 0;
    if (point || comma)
        return point ? '.' : ',';
    if (has(FORM_EITHER_POINT))
        return neither && table.separator != ';' && !has(FORM_WHOLE) ? '.' : 0;
    return has(FORM_EITHER_COMMA) || has(FORM_SPACED) ? 0 : '.';
}

/* Finds the decimal mark. `surely_numbers` rules out lists. */
static struct inferred_type infer_mark(const struct column_stats *stats, struct conventions table,
                                       bool surely_numbers)
{
    struct inferred_type inferred = {TYPE_FLOAT, .mark = table.options->decimal};

    if (inferred.mark) {
        enum form other = inferred.mark == '.' ? FORM_COMMA : FORM_POINT;
        return has(other) ? in_doubt(inferred, DOUBT_OTHER_MARK, other) : inferred;
    }
    inferred.mark = has(FORM_COMMA) ? ',' : '.';
    if (has(FORM_COMMA) && has(FORM_POINT))
        return in_doubt(inferred, DOUBT_MARK, FORM_COMMA);
    if (!surely_numbers && looks_like_lists(stats))
        return in_doubt(inferred, DOUBT_LIST, FORM_TRIPLES);
    if (!surely_numbers && has(FORM_COMMA) && !has(FORM_SURE_COMMA) &&
        (table.point || !table.comma))
        return in_doubt(inferred, DOUBT_LIST, FORM_COMMA);
    if (has(FORM_COMMA) || has(FORM_POINT))
        return inferred;

    char mark = mark_by_table(stats, table);
    if (mark)
        inferred.mark = mark;
    else if (has(FORM_EITHER_POINT) || has(FORM_EITHER_COMMA))
        return in_doubt(inferred, DOUBT_MARK,
                        has(FORM_EITHER_COMMA) ? FORM_EITHER_COMMA : FORM_EITHER_POINT);
    else if (!surely_numbers)
        return in_doubt(inferred, DOUBT_LIST, FORM_SPACED);
    return inferred;
}

static struct inferred_type infer_numbers(const struct column_stats *stats,
                                          struct conventions table)
{
    struct inferred_type inferred = infer_mark(stats, table, false);
    enum form measure = has(FORM_MEASURE) ? FORM_MEASURE : FORM_LABEL;
    bool fractions = has(FORM_FRACTION) || has(FORM_PERCENT) ||
                     has(inferred.mark == '.' ? FORM_EITHER_POINT : FORM_EITHER_COMMA);

    if (has(measure))
        return in_doubt(inferred, has(FORM_OTHER_UNIT) ? DOUBT_MIXED_UNITS : DOUBT_UNIT, measure);
    if (has(FORM_OTHER_UNIT) || (has(FORM_PERCENT) && has(FORM_BARE)))
        return in_doubt(inferred, DOUBT_MIXED_SIGNS, has(FORM_PERCENT) ? FORM_PERCENT : FORM_MONEY);
    if (has(FORM_TOO_LONG) && !fractions)
        return (struct inferred_type){TYPE_STRING, .mark = inferred.mark};
    if (has(FORM_PADDED))
        return in_doubt(inferred, DOUBT_PADDED, FORM_PADDED);
    if (!inferred.doubt && has(FORM_NUMBER) && !fractions && !has(FORM_EXPONENT))
        inferred.type = TYPE_INT;
    return inferred;
}

/* Of the dates that rule out dmy and mdy, the later is the odd one. */
static enum form find_conflict(const struct column_stats *stats)
{
    size_t dmy = column_stats_first(stats, FORM_NOT_DMY)->place.line;

    return dmy > column_stats_first(stats, FORM_NOT_MDY)->place.line ? FORM_NOT_DMY : FORM_NOT_MDY;
}

static struct inferred_type infer_dates(const struct column_stats *stats, enum date_order given)
{
    struct inferred_type inferred = {TYPE_FLOAT, has(FORM_TIME) ? UNIT_TIME : stats->date_unit,
                                     .mark = '.'};
    size_t possible = 0;

    if (has(FORM_TIME) && stats->date_unit)
        return in_doubt(inferred, DOUBT_NOT_DATE, FORM_TIME);
    if (!has(FORM_ORDERED))
        return inferred;
    if (has(FORM_MONTH_OR_DAY) && !given)
        return in_doubt(inferred, DOUBT_MONTH_OR_DAY, FORM_MONTH_OR_DAY);
    for (enum date_order order = DATE_DMY; order < DATE_ORDERS; order++)
        if (!has(form_against(order)) && (!given || order == given) && !possible++)
            inferred.order = order;
    if (!possible)
        return in_doubt(inferred, DOUBT_OTHER_ORDER,
                        given ? form_against(given) : find_conflict(stats));
    if (possible > 1 && has(FORM_EITHER_ORDER))
        return in_doubt(inferred, DOUBT_ORDER, FORM_EITHER_ORDER);
    if (possible > 1)
        inferred.order = DATE_ORDER_NONE;
    return inferred;
}

/* The first of the forms that are at fault shows the doubt. */
static struct inferred_type infer_amounts(const struct column_stats *stats,
                                          struct conventions table)
{
    struct inferred_type text = {TYPE_STRING, .mark = '.'};
    bool dates = stats->cells[FORM_DATE] > stats->cells[FORM_NUMBER] + stats->cells[FORM_MEASURE];

    if (dates && !has(FORM_NO_SEASON))
        return text;
    uint64_t faults = dates ? (FORM_BIT(FORMS_COUNTED) - 1) & ~FORM_BIT(FORM_DATE)
                            : word_forms(stats) | FORM_BIT(FORM_DATE);

    if (faults & stats->seen)
        return in_doubt(text, dates ? DOUBT_NOT_DATE : DOUBT_NOT_NUMBER,
                        word_first(faults & stats->seen));
    if (dates)
        return infer_dates(stats, table.options->date_order);
    return has(FORM_GAP) && !has(FORM_NUMBER) && !has(FORM_MEASURE) && !has(FORM_LABEL)
               ? text
               : infer_numbers(stats, table);
}

struct inferred_type type_infer(const struct column_stats *stats, struct conventions table)
{
    struct inferred_type inferred = {TYPE_STRING, .mark = '.'};
    bool only_words = (stats->seen & (FORM_BIT(FORMS_COUNTED) - 1)) == FORM_BIT(FORM_WORD);
    bool codes = only_words && !has(FORM_NO_CODE);

    if (looks_like_amounts(stats))
        inferred = infer_amounts(stats, table);
    inferred.codes = codes && !has(FORM_QUOTED_WORD);
    inferred.quotes_tell = table.bare_na || has(FORM_BARE_WORD) || (codes && !inferred.codes);
    inferred.truths = only_words && !has(FORM_NO_TRUTH);
    return inferred;
}

struct inferred_type type_infer_given(const struct column_stats *stats, struct conventions table)
{
    struct inferred_type inferred = infer_mark(stats, table, true);
    enum form measure = has(FORM_MEASURE) ? FORM_MEASURE : FORM_LABEL;

    return has(measure) && has(FORM_OTHER_UNIT) ? in_doubt(inferred, DOUBT_MIXED_UNITS, measure)
                                                : inferred;
}

void doubt_explain(enum doubt doubt, const char *column, byte_array *message)
{
    static const struct {
        const char *text;
        const char *type; /* that ends it, as an argument of --type */
    } explanations[] = {
        [DOUBT_NOT_NUMBER] = {"is not a number; mend it, or if it marks a missing value, say so "
                              "with --na",
                              NULL},
        [DOUBT_NOT_DATE] = {"is not a date or time like the others; mend it, or if it marks a "
                            "missing value, say so with --na",
                            NULL},
        [DOUBT_PADDED] = {"may be a code, so it keeps its zeros; if it is an amount, use", "float"},
        [DOUBT_UNIT] = {"has a unit; to read the number alone, use", "float"},
        [DOUBT_MIXED_UNITS] = {"has a unit that others there lack; convert them to one unit", NULL},
        [DOUBT_MIXED_SIGNS] = {"has a sign that others there lack; if they are on one scale, use",
                               "float"},
        [DOUBT_LIST] = {"is ambiguous; if it is a number, name the decimal mark with --decimal, "
                        "and if not, use",
                        "string"},
        [DOUBT_MARK] = {"is ambiguous; name the decimal mark with --decimal", NULL},
        [DOUBT_OTHER_MARK] = {"is no number with that --decimal; mend it, or use", "string"},
        [DOUBT_ORDER] = {"is ambiguous; name the order of day, month and year with --date-order",
                         NULL},
        [DOUBT_OTHER_ORDER] = {"is not in the order of the other dates, or of --date-order; mend "
                               "it, or use",
                               "string"},
        [DOUBT_MONTH_OR_DAY] =
            {"is ambiguous; if it ends in the year, say so with --date-order mdy, "
             "and if not, use",
             "string"},
    };

    bytes_printf(message, "%s", explanations[doubt].text);
    if (explanations[doubt].type)
        bytes_printf(message, " --type '%s=%s'", column, explanations[doubt].type);
}
