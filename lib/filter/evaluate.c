/* As in SQL, what involves a missing value is unknown, and only a true condition keeps a record. */
#include "lib/filter/expression.h"

static struct value load_column(struct selector selector, const struct batch *batch, size_t row)
{
    const struct column *column = batch_column(batch, selector.column);

    if (selector.type == TYPE_FLOAT)
        return (struct value){.number = selector_number(selector, batch, row)};
    if (column_is_missing(column, row))
        return (struct value){.number = NAN};
    if (selector.type == TYPE_INT)
        return (struct value){.number = (long double)column->integers.at[row]};
    if (type_is_text(selector.type))
        return (struct value){.text = column_text(column, row)};
    return (struct value){.number = (long double)column_size(column, row)};
}

static long double has_member(const struct instruction *step, const struct batch *batch, size_t row)
{
    const struct column *column = batch_column(batch, step->column.column);

    for (size_t i = 0; i < column_size(column, row); i++)
        if (bits_test(step->members, column_indices(column, row)[i]))
            return 1;
    return column_is_missing(column, row) ? NAN : 0;
}

static struct value load(const struct instruction *step, const struct batch *batch, size_t row,
                         size_t position)
{
    switch (step->operation) {
    case OP_COLUMN:
        return load_column(step->column, batch, row);
    case OP_ROW:
        return (struct value){.number = (long double)(position + row + 1)};
    case OP_HAS_MEMBER:
        return (struct value){.number = has_member(step, batch, row)};
    default:
        return step->constant;
    }
}

static long double apply_unary(enum operation operation, long double x)
{
    switch (operation) {
    case OP_NOT:
        return 1 - x;
    case OP_NEGATE:
        return -x;
    case OP_ABS:
        return fabsl(x);
    default:
        return isnan(x) != 0;
    }
}

/* Whole numbers too large for a double stay exact; all else rounds as in any other program. */
static long double round_result(long double x)
{
    return fabsl(x) >= 0x1p53 && fabsl(x) <= 0x1p63 ? x : (double)x;
}

static long double apply_to_numbers(enum operation operation, long double a, long double b)
{
    switch (operation) {
    case OP_ADD:
        return round_result(a + b);
    case OP_SUBTRACT:
        return round_result(a - b);
    case OP_MULTIPLY:
        return round_result(a * b);
    case OP_DIVIDE:
        return round_result(a / b);
    case OP_REMAINDER:
        return fmodl(a, b);
    case OP_EQUAL:
        return a == b;
    case OP_UNEQUAL:
        return a != b;
    case OP_LESS:
        return a < b;
    case OP_AT_MOST:
        return a <= b;
    case OP_MORE:
        return a > b;
    case OP_AT_LEAST:
        return a >= b;
    default:
        return a;
    }
}

static long double apply_binary(enum operation operation, struct value a, struct value b)
{
    bool decisive = operation == OP_OR;

    if ((operation == OP_OR || operation == OP_AND) &&
        (a.number == decisive || b.number == decisive))
        return decisive;
    if (isnan(a.number) || isnan(b.number))
        return NAN;
    if (!a.text.at || !b.text.at)
        return apply_to_numbers(operation, a.number, b.number);
    if (operation == OP_CONTAINS)
        return memmem(a.text.at, a.text.length, b.text.at, b.text.length) != NULL;
    return apply_to_numbers(operation, text_compare(a.text, b.text), 0);
}

static bool holds(const struct expression *expression, const struct batch *batch, size_t row,
                  size_t position, struct value *stack)
{
    struct value *top = stack;

    for (size_t i = 0; i < expression->code.count; i++) {
        const struct instruction *step = &expression->code.at[i];
        if (step->operation < OP_NOT) {
            *++top = load(step, batch, row, position);
        } else if (step->operation < OP_OR) {
            *top = (struct value){.number = apply_unary(step->operation, top->number)};
        } else {
            top--;
            *top = (struct value){.number = apply_binary(step->operation, top[0], top[1])};
        }
    }
    return top->number == 1;
}

bool expression_filter(const struct expression *expression, struct batch *batch, size_t position)
{
    for (size_t i = 0; i < expression->code.count; i++)
        if (expression->code.at[i].operation == OP_HAS_MEMBER &&
            !column_expand(batch_column(batch, expression->code.at[i].column.column)))
            return false;

    struct value *stack = memory_zeroed(MAX_NESTING + 2, sizeof *stack);
    index_array kept = {0};
    for (size_t row = 0; row < batch->count; row++)
        if (holds(expression, batch, row, position, stack))
            array_push(&kept, (uint32_t)row);
    batch_keep(batch, kept.at, kept.count);
    array_free(&kept);
    free(stack);
    return true;
}
