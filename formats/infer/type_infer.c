#include "formats/infer/type_infer.h"

/* Words, and every other cell that is no plain number. */
static size_t count_unplain(const struct column_stats *stats)
{
    size_t count = stats->cells[SPELLING_NONE];

    for (size_t form = FORM_BY_COMMAS; form < COUNT_OF(stats->cells); form++)
        count += stats->cells[form];
    return count;
}

/*
 * Commas are decimal if they part no cells, no number has a point, and semicolons or the digits
 * rule out thousands.
 */
struct decimal decimal_infer(const struct column_stats *columns, size_t count, size_t rows,
                             char given, char separator)
{
    struct column_stats all = {0};
    bool commas = false;

    if (given)
        return (struct decimal){.mark = given, .given = true};
    for (const struct column_stats *stats = columns; stats < columns + count; stats++) {
        if (count_unplain(stats) > rows / 2)
            continue;
        all.seen |= stats->seen;
        commas |= separator == ';' ? column_stats_has(stats, SPELLING_COMMA)
                                   : stats->sure[SPELLING_COMMA];
    }
    commas &= separator != ',' && !column_stats_has(&all, SPELLING_REAL);
    return (struct decimal){.mark = commas ? ',' : '.',
                            .suspect = !column_stats_has(&all, FORM_SURE_POINT) ||
                                       column_stats_has(&all, FORM_SURE_COMMA),
                            .separator = separator};
}

/* What the forms are under one decimal mark. */
struct mark_forms {
    unsigned fraction;
    unsigned foreign; /* a lone mark of the other kind */
    unsigned sure_foreign;
    unsigned grouped;
    unsigned misgrouped;
};

static const struct mark_forms *forms_by(char mark)
{
    static const struct mark_forms by_point = {SPELLING_REAL, SPELLING_COMMA, FORM_SURE_COMMA,
                                               FORM_BY_COMMAS, FORM_BY_POINTS};
    static const struct mark_forms by_comma = {SPELLING_COMMA, SPELLING_REAL, FORM_SURE_POINT,
                                               FORM_BY_POINTS, FORM_BY_COMMAS};

    return mark == ',' ? &by_comma : &by_point;
}

/* The forms of whole numbers with thousands separators. */
static unsigned groups_of(const struct mark_forms *forms)
{
    return 1U << forms->foreign | 1U << forms->grouped | 1U << FORM_BY_SPACES | 1U << FORM_BY_MARKS;
}

/* Codes are all of one length. */
static bool lengths_vary(const struct column_stats *stats)
{
    return stats->lengths & (stats->lengths - 1) || column_stats_has(stats, SPELLING_INTEGER);
}

/* The forms that are no numbers in this column. Its groups may be lists, versions or codes. */
static unsigned refused_forms(const struct column_stats *stats, struct inferred_type inferred,
                              struct decimal decimal)
{
    const struct mark_forms *forms = forms_by(inferred.mark);
    unsigned groups = groups_of(forms) | 1U << FORM_GROUPED_FRACTION;
    unsigned refused = 1U << SPELLING_NONE | 1U << FORM_AMOUNT | 1U << FORM_BRACKETED |
                       1U << forms->misgrouped | 1U << forms->sure_foreign;
    bool grouped = inferred.settled && stats->seen & groups;

    if (!grouped || inferred.mark == '.')
        refused |= 1U << FORM_ADDRESS;
    if (!grouped && inferred.mark != decimal.mark)
        refused |= 1U << forms->fraction;
    if (!inferred.settled)
        refused |= groups & ~((unsigned)lengths_vary(stats) << FORM_BY_MARKS);
    return refused;
}

/* The refused forms that nothing here suggests are numbers. */
static unsigned wordlike_forms(const struct column_stats *stats)
{
    unsigned forms = 1U << SPELLING_NONE | 1U << FORM_ADDRESS;
    unsigned figures = 1U << SPELLING_INTEGER | 1U << SPELLING_REAL | 1U << SPELLING_COMMA |
                       1U << FORM_BY_COMMAS | 1U << FORM_GROUPED_FRACTION | 1U << FORM_AMOUNT;

    if (column_stats_has(stats, SPELLING_NONE))
        forms |= 1U << FORM_BY_SPACES;
    if (!(stats->seen & figures))
        forms |= 1U << FORM_BRACKETED;
    return forms;
}

/* The cause is the first of the faults, in the order of the forms. */
static struct inferred_type infer_text(const struct column_stats *stats,
                                       struct inferred_type inferred, unsigned faults)
{
    const size_t *cells = stats->cells;
    unsigned wordlike = faults & wordlike_forms(stats);
    size_t numbers = cells[SPELLING_INTEGER] + cells[SPELLING_REAL] + cells[SPELLING_COMMA];
    size_t words = cells[SPELLING_NONE];
    size_t unread = 0;

    for (unsigned form = FORM_BY_COMMAS; form < COUNT_OF(stats->cells); form++)
        *(wordlike >> form & 1 ? &words : faults >> form & 1 ? &unread : &numbers) += cells[form];
    inferred.mostly_numbers = numbers >= words + unread;
    inferred.doubtful = unread > words;
    inferred.cause =
        word_first(inferred.doubtful && !inferred.mostly_numbers ? faults & ~wordlike : faults);
    return inferred;
}

/* 1.234 beside 987 or between semicolons may be thousands. */
static bool points_might_group(const struct column_stats *stats, struct decimal decimal)
{
    const size_t *cells = stats->cells;

    return decimal.suspect && cells[SPELLING_REAL] &&
           (decimal.separator == ';' || (cells[SPELLING_INTEGER] && cells[SPELLING_REAL] > 2));
}

/* 007 and twenty digits are codes. So is 1E5, unless most of the cells beside it are no such. */
static bool holds_codes(const struct column_stats *stats, bool fractions)
{
    const size_t *cells = stats->cells;

    return column_stats_has(stats, SPELLING_PADDED) ||
           (!fractions && column_stats_has(stats, SPELLING_CODE) &&
            (column_stats_has(stats, FORM_TOO_LONG) ||
             cells[SPELLING_CODE] >= cells[SPELLING_INTEGER]));
}

struct inferred_type type_infer(const struct column_stats *stats, struct decimal decimal)
{
    struct inferred_type inferred = {
        .type = TYPE_STRING, .mark = decimal.mark, .settled = decimal.given};
    bool comma = column_stats_has(stats, FORM_SURE_COMMA);

    if (!decimal.given && comma != column_stats_has(stats, FORM_SURE_POINT) &&
        !(comma && decimal.separator == ',')) {
        inferred.mark = comma ? ',' : '.';
        inferred.settled = true;
    }
    const struct mark_forms *forms = forms_by(inferred.mark);
    unsigned faults = stats->seen & refused_forms(stats, inferred, decimal);
    bool fractions = stats->seen & (1U << forms->fraction | 1U << FORM_GROUPED_FRACTION);
    bool codes = column_stats_has(stats, SPELLING_CODE);

    if (faults)
        return infer_text(stats, inferred, faults);
    if (holds_codes(stats, fractions))
        return inferred;
    bool whole = stats->seen & (groups_of(forms) | 1U << SPELLING_INTEGER) && !fractions && !codes;
    inferred.type = whole ? TYPE_INT : TYPE_FLOAT;
    if (!inferred.settled && points_might_group(stats, decimal)) {
        inferred.doubtful = true;
        inferred.cause = SPELLING_REAL;
    }
    return inferred;
}

void type_explain(struct inferred_type inferred, const char *column,
                  const struct cell_options *options, byte_array *message)
{
    unsigned cause = inferred.cause;

    if (inferred.type != TYPE_STRING && cause == SPELLING_REAL)
        bytes_printf(message, "is read with a decimal point, which might separate thousands; "
                              "name the decimal mark with --decimal");
    else if (cause == SPELLING_NONE || cause == FORM_ADDRESS)
        bytes_printf(message,
                     "is not a %s; mend it, or if it marks a missing value, say so with --na",
                     inferred.type == TYPE_INT ? "whole number" : "number");
    else if (cause == FORM_AMOUNT || cause == FORM_BRACKETED)
        bytes_printf(message,
                     "is text, as a percentage or an amount of money is; to read the "
                     "number, use --type '%s=float'",
                     column);
    else if (options->decimal)
        bytes_printf(message, "is no number with --decimal %c; mend it, or use --type '%s=string'",
                     options->decimal, column);
    else
        bytes_printf(message,
                     "is ambiguous; if it is a number, name the decimal mark with "
                     "--decimal, and if not, use --type '%s=string'",
                     column);
}
