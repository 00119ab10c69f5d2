/*
 * Each step runs over a block of records before the next one starts.
 * As in SQL, what involves a missing value is unknown, and only a true condition keeps a record.
 */
#include "lib/filter/expression.h"

enum { BLOCK_RECORDS = 256 };

/* From here on, a double does not hold every whole number. */
#define LARGE 0x1p53

/* A condition is 1 or 0, and the number of a text is 0. NaN is missing. */
struct values {
    double numbers[BLOCK_RECORDS];
    double rests[BLOCK_RECORDS]; /* what a large whole number has beyond its nearest double */
    struct text texts[BLOCK_RECORDS];
    bool are_texts;
};

struct block {
    const struct batch *batch;
    size_t first;
    size_t count;
    size_t position; /* how many records came before the first */
};

/* Whole numbers too large for a double stay exact; all else rounds as in any other program. */
static void set_number(struct values *values, size_t i, long double exact)
{
    double number = (double)exact;

    values->numbers[i] = number;
    values->rests[i] =
        fabsl(exact) >= LARGE && fabsl(exact) <= 0x1p63 ? (double)(exact - number) : 0;
}

static long double exact_number(const struct values *values, size_t i)
{
    return values->rests[i] == 0 ? values->numbers[i]
                                 : (long double)values->numbers[i] + values->rests[i];
}

static void load_integers(struct values *to, const int64_t *integers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        to->numbers[i] = (double)integers[i];
        if (fabs(to->numbers[i]) >= LARGE)
            set_number(to, i, (long double)integers[i]);
    }
}

static bool has_member(const uint64_t *members, const struct column *column, size_t row)
{
    for (size_t i = 0; i < column_size(column, row); i++)
        if (bits_test(members, column_indices(column, row)[i]))
            return true;
    return false;
}

static void load_column(struct values *to, const struct instruction *step, struct block block)
{
    const struct column *column = batch_column(block.batch, step->column.column);

    if (step->column.type == TYPE_FLOAT) {
        for (size_t i = 0; i < block.count; i++)
            to->numbers[i] = selector_number(step->column, block.batch, block.first + i);
    } else if (step->column.type == TYPE_INT) {
        load_integers(to, column->integers.at + block.first, block.count);
    } else if (type_is_text(step->column.type)) {
        to->are_texts = true;
        memset(to->numbers, 0, sizeof to->numbers);
        for (size_t i = 0; i < block.count; i++)
            to->texts[i] = column_text(column, block.first + i);
    } else {
        for (size_t i = 0; i < block.count; i++)
            to->numbers[i] = step->members ? has_member(step->members, column, block.first + i)
                                           : (double)column_size(column, block.first + i);
    }
    for (size_t i = 0; i < block.count && block.first + i < column->missing.count; i++)
        if (column->missing.at[block.first + i])
            to->numbers[i] = NAN;
}

static void load_constant(struct values *to, struct value constant, size_t count)
{
    set_number(to, 0, constant.number);
    for (size_t i = 1; i < count; i++) {
        to->numbers[i] = to->numbers[0];
        to->rests[i] = to->rests[0];
    }
    to->are_texts = constant.text.at;
    for (size_t i = 0; to->are_texts && i < count; i++)
        to->texts[i] = constant.text;
}

static void load(struct values *to, const struct instruction *step, struct block block)
{
    to->are_texts = false;
    memset(to->rests, 0, sizeof to->rests);
    if (step->operation == OP_COLUMN || step->operation == OP_HAS_MEMBER)
        load_column(to, step, block);
    else if (step->operation == OP_ROW)
        for (size_t i = 0; i < block.count; i++)
            to->numbers[i] = (double)(block.position + i + 1);
    else
        load_constant(to, step->constant, block.count);
}

static void apply_unary(enum operation operation, struct values *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        double x = values->numbers[i];
        double sign = operation == OP_ABS ? copysign(1, x) : -1;
        values->numbers[i] = operation == OP_NOT       ? 1 - x
                             : operation == OP_MISSING ? isnan(x) != 0
                                                       : sign * x;
        values->rests[i] *= sign;
    }
}

static long double compute(enum operation operation, long double a, long double b)
{
    switch (operation) {
    case OP_ADD:
        return a + b;
    case OP_SUBTRACT:
        return a - b;
    case OP_MULTIPLY:
        return a * b;
    case OP_DIVIDE:
        return a / b;
    default:
        return fmodl(a, b);
    }
}

static bool is_small_whole(double number)
{
    return fabs(number) < LARGE && number == (double)(int64_t)number;
}

static void apply_arithmetic(enum operation operation, struct values *a, const struct values *b,
                             size_t count)
{
    for (size_t i = 0; i < count; i++) {
        double x = a->numbers[i];
        double y = b->numbers[i];
        if (isnan(x) || isnan(y)) /* which long doubles are very slow to pass on */
            a->numbers[i] = NAN;
        else if (operation == OP_REMAINDER && is_small_whole(x) && is_small_whole(y) && y != 0)
            a->numbers[i] = copysign((double)((int64_t)x % (int64_t)y), x);
        else
            set_number(a, i, compute(operation, exact_number(a, i), exact_number(b, i)));
    }
}

static void apply_logic(enum operation operation, struct values *a, const struct values *b,
                        size_t count)
{
    double decisive = operation == OP_OR;
    const double outcomes[] = {1 - decisive, NAN, decisive, decisive};

    for (size_t i = 0; i < count; i++) {
        double x = a->numbers[i];
        double y = b->numbers[i];
        a->numbers[i] =
            outcomes[2 * ((x == decisive) | (y == decisive)) + (isunordered(x, y) != 0)];
    }
}

static void apply_comparison(enum operation operation, struct values *a, const struct values *b,
                             size_t count)
{
    /* Where the left is equal, less, more, or either is missing. */
    static const double outcomes[][4] = {
        [OP_EQUAL] = {1, 0, 0, NAN}, [OP_UNEQUAL] = {0, 1, 1, NAN},
        [OP_LESS] = {0, 1, 0, NAN},  [OP_AT_MOST] = {1, 1, 0, NAN},
        [OP_MORE] = {0, 0, 1, NAN},  [OP_AT_LEAST] = {1, 0, 1, NAN},
    };

    for (size_t i = 0; i < count; i++) {
        double x = a->numbers[i];
        double y = b->numbers[i];
        if (a->rests[i] != b->rests[i] && x == y) {
            x = a->rests[i];
            y = b->rests[i];
        }
        a->numbers[i] = outcomes[operation][!(x >= y) + 2 * !(x <= y)];
    }
}

/* In a short text, memmem takes longer to prepare than to search. */
static bool contains(struct text text, struct text part)
{
    enum { SHORT = 64 };

    if (text.length > SHORT || !part.length || part.length > text.length)
        return memmem(text.at, text.length, part.at, part.length);
    const char *end = text.at + text.length - part.length + 1;
    for (const char *at = text.at; (at = memchr(at, *part.at, (size_t)(end - at))); at++)
        if (at[part.length - 1] == part.at[part.length - 1] &&
            memcmp(at, part.at, part.length) == 0)
            return true;
    return false;
}

/* Adds to the left's number, 0 or NaN, the test's outcome, or else the sign of a comparison. */
static void apply_to_texts(enum operation operation, struct values *a, const struct values *b,
                           size_t count)
{
    for (size_t i = 0; i < count; i++) {
        struct text x = a->texts[i];
        struct text y = b->texts[i];
        if (operation == OP_CONTAINS)
            a->numbers[i] += b->numbers[i] + (contains(x, y));
        else if (operation == OP_EQUAL || operation == OP_UNEQUAL)
            a->numbers[i] += !text_equal(x, y);
        else
            a->numbers[i] += text_compare(x, y);
    }
}

static void apply_binary(enum operation operation, struct values *a, const struct values *b,
                         size_t count)
{
    if (a->are_texts && operation >= OP_EQUAL)
        apply_to_texts(operation, a, b, count);
    if (operation <= OP_AND)
        apply_logic(operation, a, b, count);
    else if (operation <= OP_REMAINDER)
        apply_arithmetic(operation, a, b, count);
    else if (operation <= OP_AT_LEAST)
        apply_comparison(operation, a, b, count);
}

/* Leaves the conditions at the bottom of the stack. */
static void evaluate(const struct expression *expression, struct block block, struct values *stack)
{
    size_t depth = 0;

    for (size_t i = 0; i < expression->code.count; i++) {
        const struct instruction *step = &expression->code.at[i];
        if (step->operation < OP_NOT) {
            load(&stack[depth++], step, block);
        } else if (step->operation < OP_OR) {
            apply_unary(step->operation, &stack[depth - 1], block.count);
        } else {
            depth--;
            apply_binary(step->operation, &stack[depth - 1], &stack[depth], block.count);
        }
    }
}

bool expression_filter(const struct expression *expression, struct batch *batch, size_t position)
{
    for (size_t i = 0; i < expression->code.count; i++)
        if (expression->code.at[i].operation == OP_HAS_MEMBER &&
            !column_expand(batch_column(batch, expression->code.at[i].column.column)))
            return false;

    struct values *stack =
        memory_zeroed(MIN(expression->code.count, MAX_NESTING + 1), sizeof *stack);
    uint32_t *kept = memory_resize(NULL, batch->count, sizeof *kept);
    size_t count = 0;
    for (size_t first = 0; first < batch->count; first += BLOCK_RECORDS) {
        struct block block = {batch, first, MIN(BLOCK_RECORDS, batch->count - first),
                              position + first};
        evaluate(expression, block, stack);
        for (size_t i = 0; i < block.count; i++) {
            kept[count] = (uint32_t)(first + i);
            count += stack->numbers[i] == 1;
        }
    }
    batch_keep(batch, kept, count);
    free(kept);
    free(stack);
    return true;
}

static bool filter(void *expression, struct batch *batch, size_t position)
{
    return expression_filter(expression, batch, position);
}

void expression_filter_reader(struct expression *expression, struct reader *reader)
{
    reader->filter.run = filter;
    reader->filter.context = expression;
    for (size_t i = 0; i < expression->code.count; i++) {
        const struct instruction *step = &expression->code.at[i];
        if (step->operation != OP_COLUMN && step->operation != OP_HAS_MEMBER)
            continue;
        reader_test_column(reader, step->column.column);
        if (reader->used.count)
            reader_use_column(reader, step->column.column);
    }
}
