/* A side table: named records, all in memory, that other records refer to or are described by. */
#ifndef ADIT_RECORD_TABLE_H
#define ADIT_RECORD_TABLE_H

#include "formats/record/batch.h"
#include "kernels/bit_matrix.h"

#define MAX_TABLE_RECORDS ((size_t)INT32_MAX)

/* Its records must not change once it has been hashed or indexed. */
struct table {
    size_t owners;
    char *name;
    struct schema schema;
    struct batch records;
    uint64_t hash; /* 0 until table_hash */
    struct bit_matrix *bits;
};

typedef ARRAY(struct table *) table_array;

struct table *table_create(const char *name);

/* A table ready for table_add_label, with one column, `name`. */
struct table *table_create_labels(const char *name);
void table_add_label(struct table *table, struct text label);

struct column_spec {
    const char *name;
    enum type type;
};

/* A table that describes a result. The headings end with a zeroed one. */
struct table *table_create_report(const char *name, const struct column_spec *headings);

/* Whether a schema has just those columns, in their order. */
bool schema_follows(const struct schema *schema, const struct column_spec *headings);

/* Ends a record with a number or NaN for each int and float column. The others have theirs. */
void table_add_numbers(struct table *table, const double *values);

struct table *table_share(struct table *table);
void table_release(struct table *table);

/*
 * Appends what record `row` is called: its first column if that is text, an int or a date,
 * or its origin.
 */
void table_label(const struct table *table, size_t row, byte_array *out);

/* The content hash of adit(5). Seeded sets must have been expanded. */
uint64_t table_hash(struct table *table);

/* Whether two tables, or two NULLs, hold the same. */
bool table_equal(struct table *table, struct table *other);

/* Builds `bits` from the first set column, unless it is there. */
bool table_index_bits(struct table *table);

/* Adds a table, after those it refers to, unless it is there already. */
void tables_add(table_array *tables, struct table *table);
void tables_add_all(table_array *tables, const table_array *from);
void tables_add_referred(table_array *tables, const struct schema *schema);

/* The table's position, from 1; 0 if it is absent or NULL. */
size_t tables_number(const table_array *tables, const struct table *table);
void tables_free(table_array *tables);

#endif
