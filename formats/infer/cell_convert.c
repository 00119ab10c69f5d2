#include "formats/infer/cell_convert.h"

static bool fail_cell(const struct cell_options *options, const struct field *field,
                      struct text text, unsigned cause)
{
    byte_array reason = {0};

    type_explain((struct inferred_type){.type = field->type, .cause = cause}, field->name, options,
                 &reason);
    error_set(ERROR_DATA, "'%.*s' in column '%s' %s", TEXT_ARGS(text), field->name, reason.at);
    array_free(&reason);
    return false;
}

static bool add_formatted(const struct cell_options *options, struct column *column,
                          struct text text, struct inferred_type inferred)
{
    struct formatted_number formatted = formatted_number_parse(text, inferred.mark);
    bool unsure = !inferred.settled && (formatted.grouping || formatted.amount);
    bool needs_other_mark =
        !formatted.number.spelling && formatted_number_parse(text, 0).number.spelling;

    if (needs_other_mark || (unsure && formatted_number_parse(text, 0).either))
        return fail_cell(options, column->field, text, SPELLING_COMMA);
    return column_try_number(column, formatted.number, inferred.mark) ||
           fail_cell(options, column->field, text, SPELLING_NONE);
}

static bool add_number(const struct cell_options *options, struct column *column, struct cell cell,
                       struct inferred_type inferred)
{
    struct number number = number_parse(text_trim(cell.text));

    if (cell.type == CELL_NUMBER)
        inferred.mark = '.';
    /* In these a point is surely decimal, so 3.0 is whole. */
    if ((cell.type == CELL_NUMBER || cell.type == CELL_STRING) && column->field->type == TYPE_INT &&
        number_is_plain(number) && number_scales_exactly(number.real, 1, &number.integer))
        number.spelling = SPELLING_INTEGER;
    return column_try_number(column, number, inferred.mark) ||
           add_formatted(options, column, cell.text, inferred);
}

static bool is_missing(const struct cell_options *options, struct cell cell, enum type type,
                       bool verbatim)
{
    if (type_is_number(type))
        return cell_lacks_number(cell, options);
    return verbatim && cell.type != CELL_STRING ? !cell.text.length
                                                : cell_is_missing(cell, options);
}

bool cell_convert_slowly(struct cell_converter *converter, struct column *column, size_t c,
                         const struct cell *cell)
{
    const struct cell_options *options = converter->stats->options;
    struct field *field = converter->schema->at[c];

    if (is_missing(options, *cell, field->type, converter->inferred[c].verbatim))
        column_add_missing(column);
    else if (field->type == TYPE_STRING)
        column_add_text(column, cell_own_text(*cell, &converter->room));
    else if (field->type == TYPE_NOMINAL)
        column_add_integer(column, (int64_t)dictionary_add(&field->values,
                                                           cell_own_text(*cell, &converter->room)));
    else
        return add_number(options, column, *cell, converter->inferred[c]);
    return true;
}
