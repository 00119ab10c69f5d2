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
    struct dictionary comparisons; /* their names */
    double rounding;               /* the share by which a coefficient may be off */
    bool cancels;                  /* more than the digits of a double can bear */
};

/* How far from its origin an input's values lie, in its scales. */
static double offset_of(const struct formula *formula, size_t index)
{
    const struct formula_input *input = &formula->inputs.at[index];
    bool uncentred = input->shape == SHAPE_PLAIN && input->centre == 0;
    double fill = formula_source_of(formula, index)->fill;
    double usual = uncentred && !isnan(fill) ? fill : input->centre;

    return fabs(usual - formula_counting(formula, index).origin) / input->scale;
}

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
            size *= 2 * offset_of(formula, polynomial_factors(&formula->scaled, t)[f]) + 2;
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
    bool bracketed = dictionary_find(&equation->comparisons, name) != DICTIONARY_ABSENT;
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
    bool logged = equation->formula->link == LINK_LOG;

    bytes_put_string(out, unit ? "seconds(" : logged ? "log(" : "");
    bytes_put_visible(out, text_of(equation->formula->target));
    bytes_put_string(out, unit_has_date(unit) ? " since 1970-01-01)" : unit || logged ? ")" : "");
    bytes_put_string(out, " =");
    size_t opening = out->count;
    if (!put_line(equation, out)) {
        out->count = opening;
        put_lines(equation, most, out);
    }
    bytes_put_char(out, '\n');
}

/* Adds an item to a sentence, on a new line if this one is full. */
static void put_item(byte_array *out, const char *lead, byte_array *item)
{
    size_t column = 0;

    bytes_put_string(out, lead);
    while (out->at[out->count - 1 - column] != '\n')
        column++;
    bytes_put_string(out, column + item->count + 2 > LINE_WIDTH ? "\n  " : " ");
    bytes_put_visible(out, (struct text){item->at, item->count});
    item->count = 0;
}

static void put_quantity(byte_array *out, const char *before, double value, enum unit unit)
{
    bytes_put_string(out, before);
    if (unit)
        bytes_put_iso8601(out, value, unit);
    else
        bytes_printf(out, "%.*g", MAX(LEAST_DIGITS, MIN(ilogb(fabs(value) + 1) / 3 + 1, DBL_DIG)),
                     value);
}

static void put_fills(const struct formula *formula, byte_array *out)
{
    const char *lead = "A gap counts as the median:";
    byte_array item = {0};

    for (size_t s = 0; s < formula->sources.count; s++) {
        const struct formula_source *source = &formula->sources.at[s];
        if (source->kind == FEATURE_CATEGORY || isnan(source->fill))
            continue;
        formula_name_source(source, &item);
        put_quantity(&item, " ", source->fill, source->dates.unit);
        put_item(out, lead, &item);
        lead = ",";
    }
    bytes_put_string(out, *lead == ',' ? ".\n" : "");
    array_free(&item);
}

static void put_limits(const struct formula *formula, byte_array *out)
{
    struct formula_source result = {formula->target, .dates = formula->target_dates,
                                    .limits = formula->limits};
    const char *lead = "Held within limits:";
    byte_array item = {0};

    for (size_t s = 0; s <= formula->sources.count; s++) {
        const struct formula_source *source =
            s < formula->sources.count ? &formula->sources.at[s] : &result;
        if (!isfinite(source->limits.high - source->limits.low))
            continue;
        formula_name_source(source, &item);
        put_quantity(&item, " ", source->limits.low, source->dates.unit);
        put_quantity(&item, " to ", source->limits.high, source->dates.unit);
        put_item(out, lead, &item);
        lead = ",";
    }
    bytes_put_string(out, *lead == ',' ? ".\n" : "");
    array_free(&item);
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

    bytes_printf(out, "%zu term%s chosen", chosen, PLURAL(chosen));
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

static void list_comparisons(struct equation *equation)
{
    byte_array name = {0};

    for (uint32_t i = 0; i < equation->formula->inputs.count; i++) {
        name.count = 0;
        formula_name_term(equation->formula, &i, 1, &name);
        if (shape_is_comparison(equation->formula->inputs.at[i].shape))
            dictionary_add(&equation->comparisons, (struct text){name.at, name.count});
    }
    array_free(&name);
}

/* Under the log link, the terms' own error is about the middle half of the stored ones. */
static double error_of_sum(const struct formula *formula, const struct head *head)
{
    const struct error_band *band = formula->bands.at;

    if (formula->link == LINK_IDENTITY)
        return summary_number(head, "train_rmse");
    return band ? band->quantiles[ERROR_QUANTILES * 3 / 4] - band->quantiles[ERROR_QUANTILES / 4]
                : 0;
}

bool formula_put_text(struct text_page *page)
{
    struct formula formula;
    struct equation equation = {.formula = &formula, .records = page->records};

    if (!formula_load(&formula, page->head, page->total, page->tail))
        return false;
    list_comparisons(&equation);
    choose_rounding(&equation, error_of_sum(&formula, page->head));
    put_equation(&equation, page->most_lines, &page->out);
    if (!page->options.no_header) {
        bytes_put_char(&page->out, '\n');
        if (page->total <= page->most_lines) {
            put_fills(&formula, &page->out);
            put_limits(&formula, &page->out);
        }
        put_errors(&equation, page->head, &page->out);
    }
    dictionary_free(&equation.comparisons);
    formula_free(&formula);
    return true;
}
