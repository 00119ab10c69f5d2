#include "formats/infer/cell_convert.h"

static bool fail_cell(const struct field *field, struct text text)
{
    return fail("'%.*s' in column '%s' is not a %s; mend it, or if it marks a missing value, say "
                "so with --na",
                TEXT_ARGS(text), field->name,
                field->unit               ? "date or time"
                : field->type == TYPE_INT ? "whole number"
                                          : "number");
}

static struct number parse_number(struct text text, char mark)
{
    struct number number = number_parse(text);

    if (!number.spelling || number.spelling == (mark == ',' ? SPELLING_REAL : SPELLING_COMMA))
        number = formatted_number_parse(text, mark).number;
    return number.spelling ? number
                           : formatted_number_parse(measurement_split(text).number, mark).number;
}

static bool add_number(const struct cell_options *options, struct column *column,
                       struct number number)
{
    bool whole = number.spelling == SPELLING_INTEGER || number.spelling == SPELLING_PADDED;

    if (!number.spelling)
        return false;
    if (number_marks_missing(number.real, options))
        column_add_missing(column);
    else if (column->field->type == TYPE_FLOAT)
        column_add_real(column, number.real);
    else if (whole || number_scales_exactly(number.real, 1, &number.integer))
        column_add_integer(column, number.integer);
    else
        return false;
    return true;
}

/* With no order, all that make a date of the text agree. */
static bool add_date(struct column *column, struct text text)
{
    struct date date = date_parse(text);
    double seconds = date.seconds[column->field->date_order];

    for (enum date_order order = DATE_DMY; isnan(seconds) && order < DATE_ORDERS; order++)
        seconds = date.seconds[order];
    if (date.unit)
        column_add_real(column, seconds);
    return date.unit;
}

static bool add_quantity(const struct cell_options *options, struct column *column,
                         const struct cell *cell, char mark)
{
    struct text text = trim_spaces(cell->text);

    if (!text.length || text_lacks_number(text, options)) {
        column_add_missing(column);
        return true;
    }
    if (column->field->unit)
        return add_date(column, text);
    if (cell->type == CELL_NUMBER)
        mark = '.';
    return add_number(options, column, parse_number(text, mark));
}

static bool is_missing_text(const struct cell_options *options, struct cell cell,
                            const struct inferred_type *inferred)
{
    if (inferred->verbatim && cell.type != CELL_STRING)
        return !cell.text.length;
    if (!cell_is_missing(cell, options))
        return false;
    bool value = (cell.quoted && cell.text.length && inferred->quotes_tell) ||
                 (inferred->codes && text_is(cell.text, "NA"));
    return !value || text_is_among(cell.text, &options->missing);
}

/* True and false are spelt as the column first has them. */
static struct text own_text(struct cell_converter *converter, size_t c, struct cell cell)
{
    const struct column_stats *stats = &converter->stats->columns.at[c];
    enum truth truth = converter->inferred[c].truths ? truth_of(cell.text) : TRUTH_NONE;
    enum form form = truth == TRUTH_TRUE ? FORM_TRUE : FORM_FALSE;

    if (truth && column_stats_has(stats, form))
        return text_of(column_stats_first(stats, form)->text);
    return cell_own_text(cell, &converter->room);
}

bool cell_convert_slowly(struct cell_converter *converter, struct column *column, size_t c,
                         const struct cell *cell)
{
    const struct cell_options *options = converter->stats->options;
    struct field *field = converter->schema->at[c];

    if (type_is_number(field->type))
        return add_quantity(options, column, cell, converter->inferred[c].mark) ||
               fail_cell(field, cell->text);
    if (is_missing_text(options, *cell, &converter->inferred[c]))
        column_add_missing(column);
    else if (field->type == TYPE_STRING)
        column_add_text(column, own_text(converter, c, *cell));
    else
        column_add_integer(column,
                           (int64_t)dictionary_add(&field->values, own_text(converter, c, *cell)));
    return true;
}
