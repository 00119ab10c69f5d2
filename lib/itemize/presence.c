#include "lib/itemize/presence.h"

#include "formats/record/baskets.h"
#include "lib/base/number.h"

/* Whole numbers are quantities if this share of them is 0 or blank, or that share is 0 or 1. */
#define ZERO_SHARE 0.5
#define FLAG_SHARE 0.9

static bool is_no(struct text text)
{
    return text_is_any_case(text, "no") || text_is_any_case(text, "n");
}

static bool is_yes(struct text text)
{
    return text_is_any_case(text, "yes") || text_is_any_case(text, "y");
}

static bool is_mark(struct text text)
{
    return text_is_any_case(text, "x") || text_is_any_case(text, "✓") ||
           text_is_any_case(text, "✔");
}

/* Either words for yes and no, or marks between blanks. */
static bool are_ticks(const struct variable *variable)
{
    bool words = true;
    bool marks = true;

    for (size_t code = 0; code < variable->values.texts.count; code++) {
        struct text text = dictionary_text(&variable->values.texts, code);
        words = words && (is_no(text) || is_yes(text));
        marks = marks && is_mark(text);
    }
    return words || marks;
}

bool presence_is_lone_tick(const struct column *column)
{
    size_t ticks = 0;

    for (size_t row = 0; row < column->count; row++) {
        if (column_is_missing(column, row))
            continue;
        if (!is_mark(column_text(column, row)) && !is_yes(column_text(column, row)))
            return false;
        ticks++;
    }
    return ticks == 1 && column->count > 1;
}

struct quantities {
    size_t cells, zeros, ones, blanks;
};

/* Fails unless all are whole numbers from 0. */
static bool count_quantities(const struct variable *variable, const struct batch *rows,
                             struct quantities *quantities)
{
    if (variable->category || batch_column(rows, variable->selector.column)->field->unit)
        return !variable->values.texts.count;
    for (size_t row = 0; row < rows->count; row++) {
        double number = selector_number(variable->selector, rows, row);
        quantities->blanks += isnan(number) != 0;
        if (isnan(number))
            continue;
        if (number < 0 || number != floor(number) || isinf(number))
            return false;
        quantities->cells++;
        quantities->zeros += number == 0;
        quantities->ones += number == 1;
    }
    return true;
}

const char *presence_guess(const variable_array *variables, const struct batch *rows)
{
    struct quantities n = {0};
    bool ticks = true;
    bool whole = true;
    bool any = false;

    for (size_t v = 0; v < variables->count; v++) {
        const struct variable *variable = &variables->at[v];
        if (variable_is_numbered_category(variable))
            continue;
        any |= variable->values.texts.count > 0;
        ticks = ticks && are_ticks(variable);
        whole = whole && count_quantities(variable, rows, &n);
    }
    if (!any)
        return NULL;
    if (ticks)
        return "yes or no";
    return whole && ((double)(n.zeros + n.blanks) >= ZERO_SHARE * (double)(n.cells + n.blanks) ||
                     (double)(n.zeros + n.ones) >= FLAG_SHARE * (double)n.cells)
               ? "quantities"
               : NULL;
}

bool presence_is_one_hot(const variable_array *variables)
{
    for (size_t v = 0; v < variables->count; v++)
        if (!values_are_flags(&variables->at[v].values.texts))
            return false;
    return true;
}

static bool says_present(struct text text)
{
    struct number number = number_parse(text);

    return number.spelling != SPELLING_NONE ? number.real > 0
                                            : !is_no(text) && flag_parse(text) != FLAG_FALSE;
}

void presence_recode(struct variable *variable, const struct batch *rows)
{
    const struct dictionary *values = &variable->values.texts;
    bool *present = memory_zeroed(values->count, sizeof *present);

    for (size_t code = 0; code < values->count; code++)
        present[code] = says_present(dictionary_text(values, code));
    for (size_t row = 0; row < rows->count; row++) {
        uint32_t *code = &variable->codes.at[row];
        if (*code != NO_CODE &&
            !(variable->category ? present[*code]
                                 : selector_number(variable->selector, rows, row) > 0))
            *code = NO_CODE;
        else if (*code != NO_CODE)
            *code = 0;
    }
    free(present);
}
