/* DuckDB's values as numbers, and as the text that a table would have for them. */
#ifndef ADIT_PARQUET_VALUE_H
#define ADIT_PARQUET_VALUE_H

#include <duckdb.h>

#include "lib/base/date.h"

__extension__ typedef __int128 int128_t;

enum value_kind {
    VALUE_UNKNOWN, /* DuckDB must make text of it */
    VALUE_INTEGER,
    VALUE_REAL,    /* dates and times too */
    VALUE_NUMERAL, /* a whole number that may not fit in 64 bits with a sign */
    VALUE_TEXT,
    VALUE_LIST, /* a map is a list of structs, each a key and a value */
    VALUE_STRUCT,
};

struct value_type {
    duckdb_type id;
    duckdb_type storage;
    enum value_kind kind;
    enum unit unit;
    unsigned decimals; /* it is stored as a whole number of such parts, of 1 or of a second */
    char *name;        /* of a struct's member */
    ARRAY(struct value_type) members;
};

/* For a type that has no members and no scale of its own. */
struct value_type value_type_of(duckdb_type id);

/* Takes over `logical`. What holds a value of an unknown kind is unknown itself. */
void value_type_init(struct value_type *type, duckdb_logical_type logical);
void value_type_free(struct value_type *type);

static inline bool value_type_is_amount(const struct value_type *type)
{
    return type->kind >= VALUE_INTEGER && type->kind <= VALUE_NUMERAL && !type->unit;
}

/* A vector of a chunk. */
struct values {
    const struct value_type *type;
    duckdb_vector vector;
    const void *data;
    const uint64_t *validity; /* NULL if none is null */
};

struct values values_of(const struct value_type *type, duckdb_vector vector);

/* A struct's member, or the elements of all lists. */
struct values values_member(const struct values *values, size_t member);

static inline bool value_is_null(const struct values *values, size_t row)
{
    return values->validity && !(values->validity[row / 64] >> row % 64 & 1);
}

static inline duckdb_list_entry value_list(const struct values *values, size_t row)
{
    return ((const duckdb_list_entry *)values->data)[row];
}

/* Of a VARCHAR or a BLOB. It lasts as long as the chunk. */
static inline struct text value_string(const struct values *values, size_t row)
{
    const duckdb_string_t *string = (const duckdb_string_t *)values->data + row;
    size_t length = string->value.inlined.length;

    return (struct text){length <= sizeof string->value.inlined.inlined
                             ? string->value.inlined.inlined
                             : string->value.pointer.ptr,
                         length};
}

/* As it is stored, for any number but a float. */
int128_t value_integer(const struct values *values, size_t row);

/* A float of 32 bits is the shortest decimal that it stands for: 0.1, not 0.10000000149. */
double value_real(const struct values *values, size_t row);

/* A run of them, with NaN for null. Here floats of 32 bits are only widened. */
void values_copy_reals(const struct values *values, size_t first, size_t count, double *reals);

/* A list or a struct is JSON. The text may replace what `room` holds. */
struct text value_text(const struct values *values, size_t row, byte_array *room);

#endif
