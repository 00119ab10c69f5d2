#include "lib/itemize/wide_checks.h"

#include "lib/base/number.h"
#include "lib/itemize/list_cell.h"

/* Names such as 1 and 2 come from no header. */
static void report_recurring_names(const variable_array *variables)
{
    const char *example = NULL;
    size_t recurring = 0;
    size_t texts = 0;

    for (size_t v = 0; v < variables->count; v++) {
        const struct variable *variable = &variables->at[v];
        struct text name = text_of(variable->name);
        if (variable->selector.type != TYPE_STRING || small_number(name) != SIZE_MAX)
            continue;
        texts++;
        if (dictionary_find(&variable->values.texts, name) != DICTIONARY_ABSENT && !recurring++)
            example = variable->name;
    }
    if (example && 2 * recurring >= texts)
        warn("names in the header, such as '%s', recur in their own columns; if the first line is "
             "data, read it with --no-header",
             example);
}

static bool values_are_numbers(const struct dictionary *values)
{
    for (size_t code = 0; code < values->count; code++)
        if (!number_is_plain(number_parse(dictionary_text(values, code))))
            return false;
    return true;
}

static void report_lack_of_bins(const struct variable *variable, const struct field *field)
{
    if (field->first_non_number)
        warn("a column of numbers became text, and has no bins: %s", field->first_non_number);
    else if (field->type == TYPE_STRING && values_are_numbers(&variable->values.texts))
        warn("column '%s' has no bins, as numbers such as 007 or 1E5 are text; if they are no "
             "codes, use --type '%s=float'",
             field->name, field->name);
}

static void report_repeated_ids(const struct variable *variable)
{
    size_t distinct = variable->values.texts.count;

    if (variable->selector.column == 0 && type_is_text(variable->selector.type) &&
        !variable->unique && distinct >= ENOUGH_VALUES && 2 * distinct > variable->codes.count)
        warn("column '%s' gives items, as some of its values repeat; if it holds ids, use --name "
             "or --ignore",
             variable->name);
}

void variables_check(const variable_array *variables, const struct reader *input,
                     const struct itemize_options *options)
{
    if (options->reading->header == HEADER_AUTO)
        report_recurring_names(variables);
    for (size_t v = 0; v < variables->count; v++) {
        const struct variable *variable = &variables->at[v];
        report_repeated_ids(variable);
        if (variable->selector.type == TYPE_STRING)
            lists_report(variable->name, &variable->values.texts, variables->count == 1);
        if (!variable->unique && variable->values.texts.count > options->bins)
            report_lack_of_bins(variable, input->head.schema.at[variable->selector.column]);
    }
}
