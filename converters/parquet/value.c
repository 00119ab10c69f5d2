#include "converters/parquet/value.h"

#include <float.h>
#include <inttypes.h>
#include <stdio.h>

#include "formats/infer/array_stats.h"
#include "formats/write/printer.h"
#include "lib/base/bits.h"
#include "lib/base/number.h"

enum {
    MOST_INTEGER_DIGITS = 18, /* that always fit in 64 bits */
    DAYS_A_MONTH = 30,        /* in an interval, as DuckDB counts */
    OFFSET_BITS = 24,         /* below the time in a TIME_TZ */
};

static const struct value_type known_types[] = {
    {DUCKDB_TYPE_TINYINT, .kind = VALUE_INTEGER},
    {DUCKDB_TYPE_SMALLINT, .kind = VALUE_INTEGER},
    {DUCKDB_TYPE_INTEGER, .kind = VALUE_INTEGER},
    {DUCKDB_TYPE_BIGINT, .kind = VALUE_INTEGER},
    {DUCKDB_TYPE_UTINYINT, .kind = VALUE_INTEGER},
    {DUCKDB_TYPE_USMALLINT, .kind = VALUE_INTEGER},
    {DUCKDB_TYPE_UINTEGER, .kind = VALUE_INTEGER},
    {DUCKDB_TYPE_UBIGINT, .kind = VALUE_NUMERAL},
    {DUCKDB_TYPE_FLOAT, .kind = VALUE_REAL},
    {DUCKDB_TYPE_DOUBLE, .kind = VALUE_REAL},
    {DUCKDB_TYPE_DECIMAL, .kind = VALUE_REAL},
    {DUCKDB_TYPE_DATE, DUCKDB_TYPE_INTEGER, VALUE_REAL, UNIT_DATE, .decimals = 0},
    {DUCKDB_TYPE_TIMESTAMP_S, DUCKDB_TYPE_BIGINT, VALUE_REAL, UNIT_TIMESTAMP, .decimals = 0},
    {DUCKDB_TYPE_TIMESTAMP_MS, DUCKDB_TYPE_BIGINT, VALUE_REAL, UNIT_TIMESTAMP, .decimals = 3},
    {DUCKDB_TYPE_TIMESTAMP, DUCKDB_TYPE_BIGINT, VALUE_REAL, UNIT_TIMESTAMP, .decimals = 6},
    {DUCKDB_TYPE_TIMESTAMP_NS, DUCKDB_TYPE_BIGINT, VALUE_REAL, UNIT_TIMESTAMP, .decimals = 9},
    {DUCKDB_TYPE_TIMESTAMP_TZ, DUCKDB_TYPE_BIGINT, VALUE_REAL, UNIT_UTC, .decimals = 6},
    {DUCKDB_TYPE_TIME, DUCKDB_TYPE_BIGINT, VALUE_REAL, UNIT_TIME, .decimals = 6},
    {DUCKDB_TYPE_TIME_TZ, .kind = VALUE_REAL, UNIT_TIME, .decimals = 6},
    {DUCKDB_TYPE_INTERVAL, .kind = VALUE_REAL, UNIT_TIME, .decimals = 6},
    {DUCKDB_TYPE_BOOLEAN, .kind = VALUE_TEXT},
    {DUCKDB_TYPE_VARCHAR, .kind = VALUE_TEXT},
    {DUCKDB_TYPE_BLOB, .kind = VALUE_TEXT},
    {DUCKDB_TYPE_UUID, .kind = VALUE_TEXT},
    {DUCKDB_TYPE_LIST, .kind = VALUE_LIST},
    {DUCKDB_TYPE_MAP, .kind = VALUE_LIST},
    {DUCKDB_TYPE_STRUCT, .kind = VALUE_STRUCT},
};

static struct value_type *add_member(struct value_type *type, duckdb_logical_type logical)
{
    struct value_type *member = array_extend(&type->members, 1);

    value_type_init(member, logical);
    if (member->kind == VALUE_UNKNOWN)
        type->kind = VALUE_UNKNOWN;
    return member;
}

struct value_type value_type_of(duckdb_type id)
{
    struct value_type type = {.id = id};

    for (size_t i = 0; i < COUNT_OF(known_types); i++)
        if (known_types[i].id == id)
            type = known_types[i];
    if (!type.storage)
        type.storage = id;
    return type;
}

void value_type_init(struct value_type *type, duckdb_logical_type logical)
{
    *type = value_type_of(duckdb_get_type_id(logical));
    if (type->id == DUCKDB_TYPE_DECIMAL) {
        type->storage = duckdb_decimal_internal_type(logical);
        type->decimals = duckdb_decimal_scale(logical);
        if (!type->decimals)
            type->kind = duckdb_decimal_width(logical) <= MOST_INTEGER_DIGITS ? VALUE_INTEGER
                                                                              : VALUE_NUMERAL;
    } else if (type->kind == VALUE_LIST) {
        add_member(type, duckdb_list_type_child_type(logical));
    } else if (type->kind == VALUE_STRUCT) {
        for (size_t i = 0; i < duckdb_struct_type_child_count(logical); i++) {
            char *name = duckdb_struct_type_child_name(logical, i);
            add_member(type, duckdb_struct_type_child_type(logical, i))->name = memory_string(name);
            duckdb_free(name);
        }
    }
    duckdb_destroy_logical_type(&logical);
}

void value_type_free(struct value_type *type)
{
    for (size_t i = 0; i < type->members.count; i++)
        value_type_free(&type->members.at[i]);
    array_free(&type->members);
    free(type->name);
}

struct values values_of(const struct value_type *type, duckdb_vector vector)
{
    return (struct values){type, vector,
                           type->kind == VALUE_STRUCT ? NULL : duckdb_vector_get_data(vector),
                           duckdb_vector_get_validity(vector)};
}

struct values values_member(const struct values *values, size_t member)
{
    return values_of(&values->type->members.at[member],
                     values->type->kind == VALUE_LIST
                         ? duckdb_list_vector_get_child(values->vector)
                         : duckdb_struct_vector_get_child(values->vector, member));
}

#define STORED(type) (((const type *)values->data)[row])

int128_t value_integer(const struct values *values, size_t row)
{
    switch (values->type->storage) {
    case DUCKDB_TYPE_BIGINT:
        return STORED(int64_t);
    case DUCKDB_TYPE_INTEGER:
        return STORED(int32_t);
    case DUCKDB_TYPE_SMALLINT:
        return STORED(int16_t);
    case DUCKDB_TYPE_TINYINT:
        return STORED(int8_t);
    case DUCKDB_TYPE_UBIGINT:
        return STORED(uint64_t);
    case DUCKDB_TYPE_UINTEGER:
        return STORED(uint32_t);
    case DUCKDB_TYPE_USMALLINT:
        return STORED(uint16_t);
    case DUCKDB_TYPE_UTINYINT:
        return STORED(uint8_t);
    case DUCKDB_TYPE_TIME_TZ:
        return STORED(uint64_t) >> OFFSET_BITS;
    case DUCKDB_TYPE_INTERVAL: {
        duckdb_interval span = STORED(duckdb_interval);
        return ((int128_t)span.months * DAYS_A_MONTH + span.days) * SECONDS_A_DAY * 1000000 +
               span.micros;
    }
    default:
        return STORED(duckdb_hugeint).upper * ((int128_t)1 << 64) + STORED(duckdb_hugeint).lower;
    }
}

/* Writes the digits backwards from `end`, and gives where they start. */
static char *spell_integer(int128_t value, char *end)
{
    uint128_t size = value < 0 ? -(uint128_t)value : (uint128_t)value;

    do
        *--end = (char)('0' + size % 10);
    while (size /= 10);
    if (value < 0)
        *--end = '-';
    return end;
}

enum { MOST_SPELT = 48 };

/* value / 10^decimals, correctly rounded. */
static double unscale(int128_t value, unsigned decimals)
{
    char digits[2 * MOST_SPELT];
    char *end = digits + MOST_SPELT;

    if (value == (int64_t)value && decimals < EXACT_POWERS) {
        int64_t small = (int64_t)value;
        for (; !integer_is_exact(small) && decimals && small % 10 == 0; decimals--)
            small /= 10;
        if (integer_is_exact(small))
            return (double)small / powers_of_ten[decimals];
    }
    const char *start = spell_integer(value, end);
    end += snprintf(end, MOST_SPELT, "e-%u", decimals);
    return number_parse((struct text){start, (size_t)(end - start)}).real;
}

/* The value to so many significant digits, or one more. */
static double round_to_digits(float value, int digits)
{
    int decimals = digits - 1 - (int)ceil((ilogbf(value) + 1) * (M_LN2 / M_LN10) - 1);
    char spelt[MOST_SPELT];

    if (abs(decimals) >= EXACT_POWERS) {
        snprintf(spelt, sizeof spelt, "%.*e", digits - 1, (double)value);
        return number_parse(text_of(spelt)).real;
    }
    double scale = powers_of_ten[abs(decimals)];
    return decimals < 0 ? rint(value / scale) * scale : rint(value * scale) / scale;
}

static double shortest_decimal(float value)
{
    for (int digits = FLT_DIG; isnormal(value) && digits <= FLT_DECIMAL_DIG + 1; digits++) {
        double rounded = round_to_digits(value, digits);
        if ((float)rounded == value)
            return rounded;
    }
    return value;
}

double value_real(const struct values *values, size_t row)
{
    switch (values->type->id) {
    case DUCKDB_TYPE_DOUBLE:
        return STORED(double);
    case DUCKDB_TYPE_FLOAT:
        return shortest_decimal(STORED(float));
    case DUCKDB_TYPE_DATE:
        return (double)STORED(int32_t) * SECONDS_A_DAY;
    default:
        return unscale(value_integer(values, row), values->type->decimals);
    }
}

void values_copy_reals(const struct values *values, size_t first, size_t count, double *reals)
{
    duckdb_type id = values->type->id;

    if (id == DUCKDB_TYPE_DOUBLE && !values->validity) {
        memcpy(reals, (const double *)values->data + first, count * sizeof *reals);
        return;
    }
    for (size_t row = first; row < first + count; row++)
        *reals++ = value_is_null(values, row) ? NAN
                   : id == DUCKDB_TYPE_FLOAT  ? STORED(float)
                                              : value_real(values, row);
}

/* DuckDB turns the first bit, so that they sort as numbers with a sign. */
static void put_uuid(byte_array *out, duckdb_hugeint uuid)
{
    uint64_t high = (uint64_t)uuid.upper ^ UINT64_C(1) << 63;

    bytes_printf(out, "%08" PRIx64 "-%04" PRIx64 "-%04" PRIx64 "-%04" PRIx64 "-%012" PRIx64,
                 high >> 32, high >> 16 & 0xffff, high & 0xffff, uuid.lower >> 48,
                 uuid.lower & 0xffffffffffff);
}

static void put_hexadecimal(byte_array *out, struct text bytes)
{
    static const char digits[] = "0123456789abcdef";

    bytes_put_string(out, "\\x");
    for (size_t i = 0; i < bytes.length; i++) {
        bytes_put_char(out, digits[(unsigned char)bytes.at[i] >> 4]);
        bytes_put_char(out, digits[bytes.at[i] & 15]);
    }
}

static void put_json(byte_array *out, const struct values *values, size_t row);

static void put_list_json(byte_array *out, const struct values *values, size_t row)
{
    duckdb_list_entry list = value_list(values, row);
    struct values elements = values_member(values, 0);

    bytes_put_char(out, '[');
    for (size_t i = 0; i < list.length; i++) {
        bytes_put_string(out, i ? "," : "");
        put_json(out, &elements, list.offset + i);
    }
    bytes_put_char(out, ']');
}

static void put_struct_json(byte_array *out, const struct values *values, size_t row)
{
    bytes_put_char(out, '{');
    for (size_t i = 0; i < values->type->members.count; i++) {
        struct values member = values_member(values, i);
        bytes_put_string(out, i ? "," : "");
        escape_json(out, text_of(member.type->name));
        bytes_put_char(out, ':');
        put_json(out, &member, row);
    }
    bytes_put_char(out, '}');
}

static void put_json(byte_array *out, const struct values *values, size_t row)
{
    const struct value_type *type = values->type;
    byte_array room = {0};

    if (value_is_null(values, row) || (type->kind == VALUE_REAL && isnan(value_real(values, row))))
        bytes_put_string(out, "null");
    else if (type->kind >= VALUE_LIST)
        (type->kind == VALUE_LIST ? put_list_json : put_struct_json)(out, values, row);
    else if (type->id == DUCKDB_TYPE_BOOLEAN ||
             (value_type_is_amount(type) && isfinite(value_real(values, row))))
        bytes_put_text(out, value_text(values, row, &room));
    else
        escape_json(out, value_text(values, row, &room));
    array_free(&room);
}

struct text value_text(const struct values *values, size_t row, byte_array *room)
{
    const struct value_type *type = values->type;
    char digits[MOST_SPELT];

    if (type->id == DUCKDB_TYPE_VARCHAR ||
        (type->id == DUCKDB_TYPE_BLOB && text_is_utf8(value_string(values, row))))
        return value_string(values, row);
    if (type->id == DUCKDB_TYPE_BOOLEAN)
        return text_of(STORED(bool) ? "true" : "false");
    room->count = 0;
    if (type->id == DUCKDB_TYPE_BLOB) {
        put_hexadecimal(room, value_string(values, row));
    } else if (type->id == DUCKDB_TYPE_UUID) {
        put_uuid(room, STORED(duckdb_hugeint));
    } else if (type->kind == VALUE_REAL) {
        bytes_put_iso8601(room, value_real(values, row), type->unit);
    } else if (type->kind >= VALUE_LIST) {
        put_json(room, values, row);
    } else {
        const char *start = spell_integer(value_integer(values, row), digits + sizeof digits);
        bytes_put(room, start, (size_t)(digits + sizeof digits - start));
    }
    return (struct text){room->at, room->count};
}
