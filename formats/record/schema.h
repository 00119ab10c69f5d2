/* What records look like. Fields and tables are shared between schemas, and count their owners. */
#ifndef ADIT_RECORD_SCHEMA_H
#define ADIT_RECORD_SCHEMA_H

#include "lib/base/date.h"
#include "lib/base/dictionary.h"

/* The values of these three are stored in streams. */
enum type { TYPE_INT, TYPE_FLOAT, TYPE_STRING, TYPE_NOMINAL, TYPE_SET, TYPE_SPARSE, TYPE_DENSE };
enum role { ROLE_DATA, ROLE_IDENTIFIER, ROLE_ANNOTATION };
enum seeding { SEED_NONE, SEED_ROWS, SEED_COLS };

/* Both end in NULL. */
extern const char *const type_names[];
extern const char *const role_names[];

#define MAX_COLUMNS ((size_t)1 << 20)
#define NO_COLUMN SIZE_MAX

struct table;

struct field {
    size_t owners;
    char *name;
    enum type type;
    enum role role;
    enum unit unit;             /* floats only: they are dates or times, in seconds */
    enum date_order date_order; /* of the text that those dates were read from */
    struct table *labels;       /* sets and vectors: its record i names index i */
    enum seeding seeding;       /* a set given as the cover or the pattern of a pair of rows... */
    struct table *seeds;        /* ...of this table's bit matrix (see kernels/cover.h) */
    struct dictionary values;   /* nominals */
    char *first_non_number;     /* in text that is nearly all numbers: "FILE:LINE: what it is" */
    size_t non_number_place;    /* the length of that "FILE:LINE: ", which a stream leaves out */
};

struct schema {
    struct field **at;
    size_t count;
    size_t capacity;
};

static inline bool type_is_number(enum type type)
{
    return type == TYPE_INT || type == TYPE_FLOAT;
}

static inline bool type_is_text(enum type type)
{
    return type == TYPE_STRING || type == TYPE_NOMINAL;
}

static inline bool type_is_vector(enum type type)
{
    return type == TYPE_SPARSE || type == TYPE_DENSE;
}

static inline bool type_has_labels(enum type type)
{
    return type == TYPE_SET || type_is_vector(type);
}

/* The name of its unit if it has one, and otherwise of its type. */
static inline const char *field_type_name(const struct field *field)
{
    return field->unit ? unit_names[field->unit] : type_names[field->type];
}

struct field *schema_add(struct schema *schema, const char *name, enum type type, enum role role);
struct field *schema_add_labelled(struct schema *schema, const char *name, enum type type,
                                  struct table *labels);
void schema_share(struct schema *schema, struct field *field);
void schema_share_all(struct schema *schema, const struct schema *from);

/* Like schema_add, but takes the place of a column of that name. Gives the column's number. */
size_t schema_put(struct schema *schema, const char *name, enum type type, enum role role);

/* The first column of that name, or NO_COLUMN. */
size_t schema_find(const struct schema *schema, const char *name);

/*
 * The column called `name` if it has this type,
 * else the first data column that has; or NO_COLUMN.
 */
size_t schema_find_type(const struct schema *schema, enum type type, const char *name);

/* The first identifier that holds no lists, and so can name the records; or NO_COLUMN. */
size_t schema_find_identifier(const struct schema *schema);

/* Whether records of one can stand among the other's. If not, the error says how they differ. */
bool schema_agrees(const struct schema *schema, const struct schema *other);
void schema_free(struct schema *schema);

#endif
