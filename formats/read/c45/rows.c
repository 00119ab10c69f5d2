/* The rows of STEM.data and STEM.test. read_cell reads any cell. Two short cuts take the usual
 * ones, and leave the rest to it. */
#include "formats/read/c45/c45.h"
#include "lib/base/bits.h"
#include "lib/base/number.h"

#define EVERY_BYTE 0x0101010101010101U

enum { MEMO_BITS = 12, EXACT_DIGITS = 15 };

/* What read_cell made of a nominal's cell of up to 8 bytes, its delimiter included. */
struct memo {
    uint64_t bytes;
    uint32_t column;
    uint32_t code;
};

struct row_parser {
    struct c45_scanner *scanner;
    struct batch *batch;
    const struct schema *open;
    size_t target;
    byte_array time;
    struct memo memos[1U << MEMO_BITS];
};

static bool check_ending(char end, struct text token, size_t column, size_t width)
{
    if (end == ':' || end == '.')
        return fail("'%.*s' is cut short by '%c'; if that is part of the value, write \\%c",
                    TEXT_ARGS(token), end, end);
    if (end == '\n' && column + 1 < width)
        return fail("the row has %zu value%s, not %zu", column + (token.length > 0),
                    PLURAL(column + (token.length > 0)), width);
    if (end == ',' && column + 1 == width)
        return fail("the row has more than %zu values, or ends in a comma", width);
    return true;
}

static bool add_number(struct column *column, struct text token)
{
    struct number number = number_parse(token);

    column_add_real(column, number.real);
    return number_is_plain(number) ||
           fail("'%.*s' in column '%s' is not a number; write ? for an unknown value",
                TEXT_ARGS(token), column->field->name);
}

static bool add_date(struct column *column, struct text token)
{
    double seconds = date_parse_as(token, column->field->unit, DATE_YMD);

    column_add_real(column, seconds);
    return !isnan(seconds) ||
           fail("'%.*s' in column '%s' is no %s; write ? for an unknown value", TEXT_ARGS(token),
                column->field->name, field_type_name(column->field));
}

static bool add_declared(struct column *column, struct text token)
{
    const struct dictionary *values = &column->field->values;
    size_t code = dictionary_find(values, token);
    struct nearest nearest = {.typed = token};

    if (code != DICTIONARY_ABSENT) {
        column_add_integer(column, (int64_t)code);
        return true;
    }
    for (code = 0; code < values->count; code++)
        nearest_offer(&nearest, dictionary_text(values, code));
    return fail("'%.*s' is not declared for column '%s'; the nearest value is '%.*s'",
                TEXT_ARGS(token), column->field->name, TEXT_ARGS(nearest.best));
}

/* C5.0's N/A, where it is no declared value. */
static bool is_inapplicable(const struct field *field, struct text token)
{
    return text_is(token, "N/A") && field->type != TYPE_STRING &&
           dictionary_find(&field->values, token) == DICTIONARY_ABSENT;
}

/* Of the place in a row. */
static struct field *open_field(const struct row_parser *parser, size_t c)
{
    return parser->open
        ->at[c == parser->target ? parser->batch->width - 1 : c - (c > parser->target)];
}

static bool add_value(const struct row_parser *parser, size_t c, struct text token)
{
    struct column *column = batch_column(parser->batch, c);
    const struct field *field = column->field;

    if (!token.length)
        return fail("column '%s' is empty; write ? for an unknown value", field->name);
    if (text_is(token, "?") || is_inapplicable(field, token)) {
        column_add_missing(column);
        return true;
    }
    if (field->type == TYPE_STRING) {
        column_add_text(column, token);
        return true;
    }
    if (field->type == TYPE_NOMINAL && parser->open && !text_is_any_case(token, field->name))
        dictionary_add(&open_field(parser, c)->values, token);
    if ((field->unit                 ? add_date
         : field->type == TYPE_FLOAT ? add_number
                                     : add_declared)(column, token))
        return true;
    return text_is_any_case(token, field->name) &&
           fail("'%.*s' names its column; remove the header row", TEXT_ARGS(token));
}

/* The colons of a time end no value. */
static char take_rest_of_time(struct row_parser *parser, struct text *token)
{
    byte_array *time = &parser->time;
    char end = ':';

    for (time->count = 0; end == ':'; end = c45_token(parser->scanner, token))
        bytes_printf(time, "%.*s:", (int)token->length, token->at);
    bytes_put_text(time, *token);
    *token = (struct text){time->at, time->count};
    return end;
}

static bool read_cell(struct row_parser *parser, size_t c)
{
    struct text token;
    char end = c45_token(parser->scanner, &token);

    if (end == ':' && batch_column(parser->batch, c)->field->unit)
        end = take_rest_of_time(parser, &token);
    return (check_ending(end, token, c, parser->batch->width) && add_value(parser, c, token)) ||
           c45_fail_here(parser->scanner);
}

/* A decimal with a comma right after it, and so few digits that one division is exact enough. */
static bool take_decimal(struct c45_scanner *scanner, struct column *column)
{
    static const double signs[] = {1, -1};
    const char *at = scanner->at + (*scanner->at == ' ');
    bool negative = *at == '-';
    const char *start = at += negative;
    uint64_t mantissa = 0;

    for (; is_digit(*at); at++)
        mantissa = mantissa * 10 + (uint64_t)(*at - '0');
    const char *point = at;
    const char *fraction = at += *at == '.';
    for (; is_digit(*at); at++)
        mantissa = mantissa * 10 + (uint64_t)(*at - '0');
    if (*at != ',' || point == start || at - start > EXACT_DIGITS)
        return false;
    column_add_real(column,
                    signs[negative] * (double)(int64_t)mantissa / powers_of_ten[at - fraction]);
    scanner->at = at + 1;
    return true;
}

static bool read_nominal(struct row_parser *parser, size_t c)
{
    struct c45_scanner *scanner = parser->scanner;
    struct column *column = batch_column(parser->batch, c);
    uint64_t bytes;

    memcpy(&bytes, scanner->at, sizeof bytes);
    uint64_t others = bytes ^ EVERY_BYTE * (c + 1 < parser->batch->width ? ',' : '\n');
    uint64_t delimiters = (others - EVERY_BYTE) & ~others & EVERY_BYTE << 7;
    if (!delimiters)
        return read_cell(parser, c);
    const char *end = scanner->at + word_first(delimiters) / 8 + 1;
    bytes &= delimiters ^ (delimiters - 1);

    struct memo *memo =
        &parser->memos[((bytes * 0x9e3779b97f4a7c15 >> 32) + c) % (1U << MEMO_BITS)];
    if (memo->bytes == bytes && memo->column == c) {
        column_add_integer(column, memo->code);
        scanner->token = scanner->at;
        scanner->at = end;
        return true;
    }
    if (!read_cell(parser, c))
        return false;
    if (scanner->at == end && !column_is_missing(column, column->count - 1))
        *memo = (struct memo){bytes, (uint32_t)c, (uint32_t)column->integers.at[column->count - 1]};
    return true;
}

static bool read_row(struct row_parser *parser)
{
    struct c45_scanner *scanner = parser->scanner;
    const struct batch *batch = parser->batch;

    scanner->token = scanner->at;
    for (size_t c = 0; c < batch->width; c++) {
        struct column *column = batch_column(batch, c);
        if (column->field->type == TYPE_FLOAT && !column->field->unit &&
            take_decimal(scanner, column))
            continue;
        if (column->field->type == TYPE_NOMINAL ? !read_nominal(parser, c) : !read_cell(parser, c))
            return false;
    }
    return true;
}

/* Meanwhile the batch's columns stand in the order of a row's values. */
bool c45_rows_parse(struct c45_scanner *scanner, struct batch *batch, size_t origin, size_t target,
                    const struct schema *open)
{
    struct row_parser *parser = memory_zeroed(1, sizeof *parser);
    size_t rows = 0;
    bool ok = c45_start(scanner);

    parser->scanner = scanner;
    parser->batch = batch;
    parser->open = open;
    parser->target = target;
    for (size_t c = batch->width - 1; c > target; c--)
        SWAP(struct column, batch->columns.at[c], batch->columns.at[c - 1]);
    for (; ok && c45_more(scanner); rows++)
        ok = read_row(parser);
    for (size_t c = target; c + 1 < batch->width; c++)
        SWAP(struct column, batch->columns.at[c], batch->columns.at[c + 1]);
    if (ok)
        batch_end_records(batch, rows, origin);
    array_free(&parser->time);
    free(parser);
    return ok;
}
