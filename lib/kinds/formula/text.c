/* A regression as an equation, with its errors beneath. */
#include <float.h>
#include <stdio.h>

#include "formats/write/buffered.h"
#include "lib/base/number.h"
#include "lib/kinds/formula/formula.h"

enum { LINE_WIDTH = 80, LEAST_DIGITS = 6 };

struct equation {
    const struct formula *formula;
    const struct batch *records;
    struct dictionary indicators; /* their names */
    double rounding;              /* the share by which a coefficient may be off */
    bool cancels;                 /* more than the digits of a double can bear */
};

/*
 * Rounding moves the sum by a share of its parts' sizes, which an offset can make far greater
 * than the sum. Those are reckoned for inputs two scales from their centres. The move is held to
 * a hundredth of the model's own error, or to the noise of arithmetic in an exact model.
 */
static void choose_rounding(struct equation *equation, double rmse)
{
    const struct formula *formula = equation->formula;
    double parts = fabs(formula->intercept);
    double spread = 0;

    for (size_t t = 0; t < formula->scaled.terms.count; t++) {
        double size = fabs(formula->scaled.terms.at[t].coefficient);
        spread += size;
        for (size_t f = 0; f < formula->scaled.terms.at[t].degree; f++) {
            const struct formula_input *input =
                &formula->inputs.at[polynomial_factors(&formula->scaled, t)[f]];
            size *= 2 * fabs(input->centre - formula_counting(input).origin) / input->scale + 2;
        }
        parts += size;
    }
    equation->rounding = fmax(rmse / 100, spread * 1e-11) / parts;
    equation->cancels = spread > 0 && parts * DBL_EPSILON > fmax(rmse, spread * 1e-6);
}

/* Its size, in the fewest digits that are near enough. */
static void format_coefficient(const struct equation *equation, size_t row, char digits[static 32])
{
    double size = fabs(column_number(batch_column(equation->records, FORMULA_COEFFICIENT), row));

    for (int count = LEAST_DIGITS; count <= DBL_DECIMAL_DIG; count++) {
        snprintf(digits, 32, "%.*g", count, size);
        double miss = fabs(number_parse(text_of(digits)).real - size);
        if (miss == 0 || miss <= size * equation->rounding)
            return;
    }
}

static bool is_negative(const struct equation *equation, size_t row)
{
    return column_number(batch_column(equation->records, FORMULA_COEFFICIENT), row) < 0;
}

/* Without its sign. The coefficient is padded to `width`. */
static void put_term(const struct equation *equation, size_t row, int width, byte_array *out)
{
    struct text name = column_text(batch_column(equation->records, FORMULA_TERM), row);
    bool bracketed = dictionary_find(&equation->indicators, name) != DICTIONARY_ABSENT;
    char digits[32];

    format_coefficient(equation, row, digits);
    if (text_is(name, "1")) {
        bytes_put_string(out, digits);
        return;
    }
    bytes_printf(out, "%-*s * %s", width, digits, bracketed ? "(" : "");
    bytes_put_visible(out, name);
    bytes_put_string(out, bracketed ? ")" : "");
}

/* False if it does not fit. */
static bool put_line(const struct equation *equation, byte_array *out)
{
    for (size_t row = 0; row < equation->records->count && out->count <= LINE_WIDTH; row++) {
        if (row)
            bytes_put_string(out, is_negative(equation, row) ? " - " : " + ");
        else
            bytes_put_string(out, is_negative(equation, row) ? " -" : " ");
        put_term(equation, row, 0, out);
    }
    bytes_put_string(out, equation->records->count ? "" : " 0");
    return out->count <= LINE_WIDTH || !equation->records->count;
}

static void put_lines(const struct equation *equation, size_t most, byte_array *out)
{
    size_t shown = MIN(equation->records->count, most);
    size_t left = equation->records->count - shown;
    size_t width = 0;

    for (size_t row = 0; row < shown; row++) {
        char digits[32];
        format_coefficient(equation, row, digits);
        width = MAX(width, strlen(digits));
    }
    for (size_t row = 0; row < shown; row++) {
        bytes_printf(out, "\n  %c ", is_negative(equation, row) ? '-' : row ? '+' : ' ');
        put_term(equation, row, (int)width, out);
    }
    if (left)
        bytes_printf(out, "\n... and %zu more term%s; pipe to adit-print -f text for all", left,
                     PLURAL(left));
}

static void put_equation(const struct equation *equation, size_t most, byte_array *out)
{
    enum unit unit = equation->formula->target_dates.unit;

    bytes_put_string(out, unit ? "seconds(" : "");
    bytes_put_visible(out, text_of(equation->formula->target));
    bytes_put_string(out, unit_has_date(unit) ? " since 1970-01-01)" : unit ? ")" : "");
    bytes_put_string(out, " =");
    size_t opening = out->count;
    if (!put_line(equation, out)) {
        out->count = opening;
        put_lines(equation, most, out);
    }
    bytes_put_char(out, '\n');
}

static void put_errors(const struct equation *equation, const struct head *head, byte_array *out)
{
    static const struct {
        const char *column;
        const char *name;
    } parts[] = {
        {"train_rmse", "training"}, {"validation_rmse", "validation"}, {"holdout_rmse", "holdout"}};
    size_t chosen = equation->formula->scaled.terms.count;
    const char *lead = "; RMSE:";

    bytes_printf(out, "\n%zu term%s chosen", chosen, PLURAL(chosen));
    for (size_t p = 0; p < COUNT_OF(parts); p++) {
        double rmse = summary_number(head, parts[p].column);
        if (isnan(rmse))
            continue;
        bytes_printf(out, "%s %s %.4g", lead, parts[p].name, rmse);
        lead = ",";
    }
    bytes_put_char(out, '\n');
    if (equation->cancels)
        bytes_put_string(out, "The terms cancel beyond these digits; compute with adit-predict.\n");
}

static void list_indicators(struct equation *equation)
{
    byte_array name = {0};

    for (uint32_t i = 0; i < equation->formula->inputs.count; i++) {
        name.count = 0;
        formula_name_term(equation->formula, &i, 1, &name);
        if (equation->formula->inputs.at[i].value)
            dictionary_add(&equation->indicators, (struct text){name.at, name.count});
    }
    array_free(&name);
}

bool formula_put_text(struct text_page *page)
{
    struct formula formula;
    struct equation equation = {.formula = &formula, .records = page->records};

    if (!formula_load(&formula, page->head, page->total, page->tail))
        return false;
    list_indicators(&equation);
    choose_rounding(&equation, summary_number(page->head, "train_rmse"));
    put_equation(&equation, page->most_lines, &page->out);
    if (!page->options.no_header)
        put_errors(&equation, page->head, &page->out);
    dictionary_free(&equation.indicators);
    formula_free(&formula);
    return true;
}
