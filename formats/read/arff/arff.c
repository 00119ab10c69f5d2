#include "formats/read/arff/arff.h"

#include "formats/infer/schema_infer.h"

struct arff_reader {
    struct reader base;
    struct arff arff;
};

static bool convert_number(const struct arff *arff, struct arff_value value, struct column *column)
{
    struct number number;

    if (!arff_number(arff, value, &number))
        return false;
    if (column->field->type == TYPE_FLOAT)
        column_add_real(column, number.real);
    else if (number.spelling == SPELLING_INTEGER ||
             number_scales_exactly(number.real, 1, &number.integer))
        column_add_integer(column, number.integer);
    else
        return fail("'%.*s' in attribute '%s' is not a whole number; declare it numeric",
                    TEXT_ARGS(value.text), column->field->name);
    return true;
}

/* The column's type may have been forced, and then is not the attribute's. */
static bool convert(struct arff_reader *reader, struct arff_value value, struct column *column)
{
    const struct arff *arff = &reader->arff;
    struct field *field = reader->base.head.schema.at[value.attribute];
    size_t code;

    if (value.missing)
        column_add_missing(column);
    else if (type_is_number(field->type))
        return convert_number(arff, value, column);
    else if (field->type == TYPE_STRING)
        column_add_text(column, value.text);
    else if (arff->attributes.at[value.attribute]->type != TYPE_NOMINAL)
        column_add_integer(column, (int64_t)dictionary_add(&field->values, value.text));
    else if (arff_code(arff, value, &code))
        column_add_integer(column, (int64_t)code);
    else
        return false;
    return true;
}

static bool convert_row(struct arff_reader *reader, struct batch *batch)
{
    const struct arff *arff = &reader->arff;

    for (size_t a = 0, next = 0; a < batch->width; a++) {
        bool given = next < arff->values.count && arff->values.at[next].attribute == a;
        struct arff_value value = given ? arff->values.at[next++] : arff_absent(arff, a);
        if (!convert(reader, value, batch_column(batch, a)))
            return fail_in_row(&arff->scanner);
    }
    batch_end_records(batch, 1, ++reader->base.records);
    return true;
}

static bool fetch(struct reader *base, struct pending_batch *pending)
{
    struct arff_reader *reader = (struct arff_reader *)base;
    struct batch *batch = &pending->batch;

    while (!reader->arff.ended && batch_weight(batch, 0, batch->count) < BATCH_WEIGHT)
        if (!convert_row(reader, batch) || !arff_next(&reader->arff))
            return false;
    base->done = !batch->count;
    return true;
}

static void close_reader(struct reader *base)
{
    arff_close(&((struct arff_reader *)base)->arff);
}

static void add_field(struct schema *schema, const struct arff *arff, size_t a)
{
    const struct field *attribute = arff->attributes.at[a];
    const struct text_options *options = &arff->options;
    bool ids = a == 0 && arff_has_ids(arff);
    bool chosen = options->name_column && strcmp(attribute->name, options->name_column) == 0;

    schema_add(schema, attribute->name, options->verbatim || chosen ? TYPE_STRING : attribute->type,
               ids ? ROLE_IDENTIFIER : ROLE_DATA);
}

static bool describe_table(const struct arff *arff, struct head *head)
{
    struct schema *schema = &head->schema;

    head_init(head, "table", NULL);
    for (size_t a = 0; a < arff->attributes.count; a++)
        add_field(schema, arff, a);
    if (!schema_force_types(schema, &arff->options))
        return false;
    for (size_t a = 0; a < schema->count; a++) {
        const struct dictionary *declared = &arff->attributes.at[a]->values;
        for (size_t code = 0; schema->at[a]->type == TYPE_NOMINAL && code < declared->count; code++)
            dictionary_add(&schema->at[a]->values, dictionary_text(declared, code));
    }
    return true;
}

struct reader *arff_text_open(struct source *first, char *const *paths, size_t count,
                              const struct text_options *options)
{
    struct arff_reader *reader = memory_zeroed(1, sizeof *reader);
    struct arff *arff = &reader->arff;
    struct reader *baskets = NULL;

    reader->base = (struct reader){.fetch = fetch, .close = close_reader};
    if (arff_open(arff, first, paths, count, options)) {
        if ((options->baskets || options->sparse_baskets) && (arff->sparse || arff->ended))
            baskets = arff_read_baskets(arff);
        else if (describe_table(arff, &reader->base.head))
            return &reader->base;
    }
    reader_close(&reader->base);
    return baskets;
}
