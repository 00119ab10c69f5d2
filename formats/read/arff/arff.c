/* Weka's ARFF as a table. It declares its types, and so is read only once. */
#include "formats/infer/role_infer.h"
#include "formats/infer/schema_infer.h"
#include "formats/read/arff/baskets.h"
#include "formats/read/arff/parser.h"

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
        return fail("'%.*s' in attribute '%s' is not a whole number, as --type says it is",
                    TEXT_ARGS(value.text), column->field->name);
    return true;
}

static bool convert_date(struct arff_value value, struct column *column)
{
    double seconds = date_parse_as(value.text, column->field->unit, column->field->date_order);

    column_add_real(column, seconds);
    return !isnan(seconds) || fail("'%.*s' in attribute '%s' is not a date in the declared format",
                                   TEXT_ARGS(value.text), column->field->name);
}

/* The column's type may have been forced, and then is not the attribute's. */
static bool convert(struct arff *arff, struct arff_value value, struct column *column)
{
    struct field *field = arff->base.head.schema.at[value.attribute];
    size_t code;

    if (value.missing)
        column_add_missing(column);
    else if (field->unit)
        return convert_date(value, column);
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

static bool convert_row(struct arff *arff, struct batch *batch)
{
    for (size_t a = 0, next = 0; a < batch->width; a++) {
        bool given = next < arff->values.count && arff->values.at[next].attribute == a;
        struct arff_value value = given ? arff->values.at[next++] : arff_absent(arff, a);
        if (!convert(arff, value, batch_column(batch, a)))
            return fail_in_row(&arff->scanner);
    }
    batch_end_records(batch, 1, ++arff->base.records);
    return true;
}

static bool fetch(struct reader *base, struct pending_batch *pending)
{
    struct arff *arff = (struct arff *)base;
    struct batch *batch = &pending->batch;

    while (!arff->ended && batch_weight(batch, 0, batch->count) < BATCH_WEIGHT)
        if (!convert_row(arff, batch) || !arff_next(arff))
            return false;
    base->done = !batch->count;
    return true;
}

static void close_reader(struct reader *base)
{
    arff_close((struct arff *)base);
}

static bool describe_table(struct arff *arff)
{
    struct schema *schema = &arff->base.head.schema;

    for (size_t a = 0; a < arff->attributes.count; a++)
        schema_add(schema, arff->attributes.at[a]->name, arff->attributes.at[a]->type,
                   a == 0 && arff_has_ids(arff) ? ROLE_IDENTIFIER : ROLE_DATA);
    if (!schema_apply_options(schema, &arff->input.options.cells))
        return false;
    for (size_t a = 0; a < schema->count; a++) {
        struct field *field = schema->at[a];
        const struct field *attribute = arff->attributes.at[a];
        if (field->type == TYPE_NOMINAL)
            dictionary_add_all(&field->values, &attribute->values);
        if (field->type == TYPE_FLOAT && attribute->unit) {
            field->unit = attribute->unit;
            field->date_order = attribute->date_order;
        }
    }
    return arff->base.read_baskets ||
           roles_infer_declared(&arff->base, schema->count, &arff->input.options.cells);
}

static struct reader *baskets_of(struct reader *sparse)
{
    struct basket_buffer buffer;

    basket_buffer_init(&buffer);
    struct reader *baskets = arff_read_baskets(sparse, NULL, &(string_array){0}, &buffer)
                                 ? reader_of_basket_buffer(&buffer, NULL)
                                 : NULL;
    basket_buffer_free(&buffer);
    return baskets;
}

static struct reader *open_arff(struct input *input)
{
    struct arff *arff = memory_zeroed(1, sizeof *arff);
    struct reader *baskets = NULL;
    bool ok = arff_open(arff, input);

    arff->base = (struct reader){.wide = true, .fetch = fetch, .close = close_reader};
    if (arff->sparse || arff->ended)
        arff->base.read_baskets = arff_read_baskets;
    head_init(&arff->base.head, "table", NULL);
    if (ok && input->options.want == WANT_BASKETS && arff->base.read_baskets)
        baskets = baskets_of(&arff->base);
    else if (ok && describe_table(arff))
        return &arff->base;
    reader_close(&arff->base);
    return baskets;
}

const struct input_format arff_format = {
    "arff", "ARFF", LEVEL_TEXT, OPTION_SKIP, .probe = arff_probe, .open = open_arff};
