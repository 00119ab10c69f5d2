#include "lib/kinds/classes/side_tables.h"

/* Follows enum feature_kind. */
static const char *const kind_names[] = {"discrete", "continuous", "sparse", NULL};

struct table *class_labels(const struct dictionary *classes)
{
    struct table *labels = table_create_labels("classes");

    for (size_t code = 0; code < classes->count; code++)
        table_add_label(labels, dictionary_text(classes, code));
    return labels;
}

struct table *pairs_create(const char *name, const char *second)
{
    struct table *pairs = table_create_labels(name);

    schema_add(&pairs->schema, second, TYPE_STRING, ROLE_ANNOTATION);
    batch_reset(&pairs->records, &pairs->schema);
    return pairs;
}

void pairs_add(struct table *pairs, struct text name, const char *second)
{
    column_add_text(batch_column(&pairs->records, 1), text_of(second));
    table_add_label(pairs, name);
}

struct table *attributes_store(struct head *head, const struct model_feature *features,
                               size_t count, index_array *first_values)
{
    struct table *attributes = pairs_create("attributes", "kind");
    struct table *values = pairs_create("values", "attribute");

    for (const struct model_feature *feature = features; count--; feature++) {
        pairs_add(attributes, text_of(feature->name), kind_names[feature->kind]);
        date_columns_add(head, feature->name, feature->dates);
        array_push(first_values, (uint32_t)values->records.count);
        for (size_t code = 0; code < feature->values->count; code++)
            pairs_add(values, dictionary_text(feature->values, code), feature->name);
    }
    side_data_put(&head->side_data, attributes);
    return values;
}

bool side_table_check(const struct table *table, const char *name, size_t width)
{
    bool fits = table && table->schema.count >= width;

    for (size_t c = 0; fits && c < width; c++)
        fits = type_is_text(table->schema.at[c]->type);
    return fits || fail("its side table '%s' is absent or has other columns", name);
}

static struct text cell(const struct table *table, size_t column, size_t row)
{
    return column_text(batch_column(&table->records, column), row);
}

static bool add_distinct(struct dictionary *names, const struct table *table, size_t row)
{
    size_t count = names->count;

    return dictionary_add(names, cell(table, 0, row)) == count ||
           fail("its side table '%s' has '%.*s' twice", table->name,
                TEXT_ARGS(cell(table, 0, row)));
}

bool classes_load(const struct head *head, const struct table *labels, char **target,
                  struct dictionary *classes)
{
    const struct table *targets = side_data_find(&head->side_data, "target");

    if (!side_table_check(targets, "target", 1) || !side_table_check(labels, "classes", 1))
        return false;
    if (targets->records.count != 1 || !labels->records.count)
        return fail("it must have one target, and some classes");
    *target = text_copy(cell(targets, 0, 0));
    for (size_t row = 0; row < labels->records.count; row++)
        if (!add_distinct(classes, labels, row))
            return false;
    return true;
}

static bool load_values(struct stored_attribute *attribute, const struct table *values)
{
    for (size_t row = attribute->first_value;
         row < values->records.count && text_equal(cell(values, 1, row), attribute->name); row++) {
        if (!add_distinct(&attribute->values, values, row))
            return false;
        attribute->value_count++;
    }
    return true;
}

bool attributes_load(struct stored_attributes *attributes, const struct head *head,
                     const struct table *values)
{
    const struct table *table = side_data_find(&head->side_data, "attributes");
    uint32_t next = 0;

    if (!side_table_check(table, "attributes", 2) || !side_table_check(values, "values", 2))
        return false;
    for (size_t row = 0; row < table->records.count; row++) {
        size_t kind = text_find_name(cell(table, 1, row), kind_names);
        if (!kind_names[kind])
            return fail("an attribute is of the unknown kind '%.*s'",
                        TEXT_ARGS(cell(table, 1, row)));
        if (!add_distinct(&attributes->names, table, row))
            return false;
        array_push(&attributes->list,
                   (struct stored_attribute){dictionary_text(&attributes->names, row),
                                             (enum feature_kind)kind, .first_value = next});
        struct stored_attribute *attribute = &attributes->list.at[row];
        if (!date_columns_find(head, attribute->name.at, &attribute->dates) ||
            (kind == FEATURE_CATEGORY && !load_values(attribute, values)))
            return false;
        next += attribute->value_count;
    }
    return next == values->records.count || fail("its values do not follow its attributes");
}

bool attributes_find(const struct stored_attributes *attributes, struct text name, uint32_t *place)
{
    size_t found = dictionary_find(&attributes->names, name);

    *place = (uint32_t)found;
    return found != DICTIONARY_ABSENT ||
           fail("it tests '%.*s', which is not among the attributes", TEXT_ARGS(name));
}

bool attribute_find_value(const struct stored_attribute *attribute, uint32_t place, uint32_t *code)
{
    *code = place - attribute->first_value;
    return *code < attribute->value_count ||
           fail("it has a value that is not one of '%.*s'", TEXT_ARGS(attribute->name));
}

void attributes_free(struct stored_attributes *attributes)
{
    for (size_t a = 0; a < attributes->list.count; a++)
        dictionary_free(&attributes->list.at[a].values);
    array_free(&attributes->list);
    dictionary_free(&attributes->names);
}
