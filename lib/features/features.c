#include "lib/features/features.h"

#include "formats/read/scanner.h"
#include "lib/base/number.h"

bool cell_marks_missing(struct text cell)
{
    return cell_is_missing((struct cell){.text = cell}, &(string_array){0});
}

bool cell_parse_number(struct text cell, double *number)
{
    struct text text = text_trim(cell);
    struct number parsed = number_parse(text);

    *number = number_is_plain(parsed) ? parsed.real : NAN;
    return number_is_plain(parsed) || cell_marks_missing(text);
}

bool fail_not_number(const struct batch *batch, size_t column, size_t row)
{
    const struct column *cells = batch_column(batch, column);

    if (cells->field->first_non_number)
        return field_lacks_numbers(cells->field);
    return fail("row %lld: '%.*s' in column '%s' is not a number; mend it, or use adit-import --na",
                (long long)batch->origins.at[row], TEXT_ARGS(column_text(cells, row)),
                cells->field->name);
}
