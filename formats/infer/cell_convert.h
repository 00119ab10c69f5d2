/* The second pass over a format that declares no types: each cell becomes a value of its column. */
#ifndef ADIT_INFER_CELL_CONVERT_H
#define ADIT_INFER_CELL_CONVERT_H

#include "formats/infer/schema_infer.h"
#include "formats/record/batch.h"

/* One for each thread. Start with the first three, and free `room`. */
struct cell_converter {
    const struct schema *schema; /* whose nominals gain their values */
    const struct table_stats *stats;
    const struct inferred_type *inferred; /* as schema_infer gave them */
    byte_array room;
};

/* False if the column's type or decimal mark does not allow the number. */
ALWAYS_INLINE bool column_try_number(struct column *column, struct number number, char decimal)
{
    enum spelling foreign = decimal == ',' ? SPELLING_REAL : SPELLING_COMMA;
    bool whole = number.spelling == SPELLING_INTEGER || number.spelling == SPELLING_PADDED;
    enum type type = column->field->type;

    if (type == TYPE_FLOAT && number.spelling != SPELLING_NONE && number.spelling != foreign)
        column_add_real(column, number.real);
    else if (type == TYPE_INT && whole)
        column_add_integer(column, number.integer);
    else
        return false;
    return true;
}

bool cell_convert_slowly(struct cell_converter *converter, struct column *column, size_t c,
                         const struct cell *cell);

/* Adds to column `c`. The cell must suit table_stats_add. Errors do not name the place. */
ALWAYS_INLINE bool cell_convert(struct cell_converter *converter, struct batch *batch, size_t c,
                                const struct cell *cell)
{
    struct column *column = batch_column(batch, c);
    struct number number;

    return (converter->stats->quick && type_is_number(column->field->type) &&
            plain_number_parse(cell->text, &number) &&
            column_try_number(column, number, converter->inferred[c].mark)) ||
           cell_convert_slowly(converter, column, c, cell);
}

#endif
