#include "formats/record/schema.h"

#include "formats/record/table.h"

const char *const type_names[] = {"int", "float",  "string", "nominal",
                                  "set", "sparse", "dense",  NULL};
const char *const role_names[] = {"data", "identifier", "annotation", NULL};

static void field_release(struct field *field)
{
    if (--field->owners)
        return;
    table_release(field->labels);
    table_release(field->seeds);
    dictionary_free(&field->values);
    free(field->name);
    free(field->first_non_number);
    free(field);
}

void schema_share(struct schema *schema, struct field *field)
{
    field->owners++;
    array_push(schema, field);
}

void schema_share_all(struct schema *schema, const struct schema *from)
{
    for (size_t c = 0; c < from->count; c++)
        schema_share(schema, from->at[c]);
}

struct field *schema_add(struct schema *schema, const char *name, enum type type, enum role role)
{
    struct field *field = memory_zeroed(1, sizeof *field);

    field->name = memory_string(name);
    field->type = type;
    field->role = role;
    schema_share(schema, field);
    return field;
}

struct field *schema_add_labelled(struct schema *schema, const char *name, enum type type,
                                  struct table *labels)
{
    struct field *field = schema_add(schema, name, type, ROLE_DATA);

    field->labels = table_share(labels);
    return field;
}

size_t schema_put(struct schema *schema, const char *name, enum type type, enum role role)
{
    size_t column = schema_find(schema, name);
    struct field *field = schema_add(schema, name, type, role);

    if (column == NO_COLUMN)
        return schema->count - 1;
    field_release(schema->at[column]);
    schema->at[column] = field;
    schema->count--;
    return column;
}

size_t schema_find(const struct schema *schema, const char *name)
{
    for (size_t c = 0; c < schema->count; c++)
        if (strcmp(schema->at[c]->name, name) == 0)
            return c;
    return NO_COLUMN;
}

size_t schema_find_type(const struct schema *schema, enum type type, const char *name)
{
    size_t named = schema_find(schema, name);

    if (named != NO_COLUMN && schema->at[named]->type == type)
        return named;
    for (size_t c = 0; c < schema->count; c++)
        if (schema->at[c]->type == type && schema->at[c]->role == ROLE_DATA)
            return c;
    return NO_COLUMN;
}

size_t schema_find_identifier(const struct schema *schema)
{
    for (size_t c = 0; c < schema->count; c++)
        if (schema->at[c]->role == ROLE_IDENTIFIER && !type_has_labels(schema->at[c]->type))
            return c;
    return NO_COLUMN;
}

static bool field_agrees(const struct field *field, const struct field *other)
{
    if (strcmp(field->name, other->name) != 0)
        return fail("it has column '%s' in place of '%s'", other->name, field->name);
    if (field->type != other->type || field->unit != other->unit)
        return fail("its column '%s' is %s, not %s", field->name, field_type_name(other),
                    field_type_name(field));
    if (field->role != other->role)
        return fail("its column '%s' has the role %s, not %s", field->name, role_names[other->role],
                    role_names[field->role]);
    if (field->seeding != other->seeding)
        return fail("its column '%s' stores its sets in another form", field->name);
    if (field->labels &&
        !(table_equal(field->labels, other->labels) && table_equal(field->seeds, other->seeds)))
        return fail("its column '%s' refers to a different table '%s'", field->name,
                    other->labels->name);
    return true;
}

bool schema_agrees(const struct schema *schema, const struct schema *other)
{
    if (schema->count != other->count)
        return fail("it has %zu column%s, not %zu", other->count, PLURAL(other->count),
                    schema->count);
    for (size_t c = 0; c < schema->count; c++)
        if (!field_agrees(schema->at[c], other->at[c]))
            return false;
    return true;
}

void schema_free(struct schema *schema)
{
    for (size_t c = 0; c < schema->count; c++)
        field_release(schema->at[c]);
    array_free(schema);
}
