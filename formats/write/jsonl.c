/* JSON Lines: one object a record. */
#include "formats/write/printer.h"

/* Parsers keep only one of two equal keys, so a repeated name is numbered: a, a.2, a.3. */
static void put_unique_key(byte_array *out, struct dictionary *used, size_array *uses,
                           struct text name)
{
    size_t code = dictionary_add(used, name);
    byte_array numbered = {0};

    array_pad(uses, code + 1);
    if (uses->at[code]++) {
        bytes_printf(&numbered, "%.*s.%zu", (int)name.length, name.at, uses->at[code]);
        put_unique_key(out, used, uses, (struct text){numbered.at, numbered.count});
    } else {
        escape_json(out, name);
    }
    array_free(&numbered);
}

/* A sparse vector is an object, whose keys must be strings even with --index. */
static void escape_entry_keys(struct labels *labels, const struct table *table, bool by_index)
{
    struct labels plain;
    struct dictionary used = {0};
    size_array uses = {0};

    labels_init(&plain, table, by_index ? NULL : bytes_put_text, ':');
    for (size_t i = 0; i < table->records.count; i++) {
        const size_t *start = &plain.starts.at[i];
        put_unique_key(&labels->text, &used, &uses,
                       (struct text){plain.text.at + start[0], start[1] - start[0] - 1});
        labels_end(labels, ':');
    }
    labels_free(&plain);
    dictionary_free(&used);
    array_free(&uses);
}

static bool begin(struct printer *printer, byte_array *out)
{
    const struct schema *schema = printer->base.schema;
    bool by_index = printer->options.by_index;
    struct dictionary used = {0};
    size_array uses = {0};

    (void)out;
    for (size_t c = 0; c < schema->count; c++) {
        const struct field *field = schema->at[c];
        byte_array key = {0};
        bytes_put_string(&key, c ? "," : "");
        put_unique_key(&key, &used, &uses, text_of(field->name));
        bytes_printf(&key, ":");
        array_push(&printer->keys, key.at);
        if (field->type == TYPE_SET)
            labels_init(&printer->labels.at[c], field->labels, by_index ? NULL : escape_json, ',');
        if (field->type == TYPE_SPARSE)
            escape_entry_keys(&printer->labels.at[c], field->labels, by_index);
    }
    dictionary_free(&used);
    array_free(&uses);
    return true;
}

/* JSON has no infinity, and some parsers refuse a number that is too large. */
static void put_real(byte_array *out, double value)
{
    if (isfinite(value))
        bytes_put_real(out, value);
    else
        bytes_put_string(out, "null");
}

static void put_record(const struct printer *printer, const struct batch *batch, size_t row,
                       byte_array *out)
{
    bytes_put_char(out, '{');
    for (size_t c = 0; c < batch->width; c++) {
        const struct column *column = batch_column(batch, c);
        enum type type = column->field->type;
        bytes_put_string(out, printer->keys.at[c]);
        if (column_is_missing(column, row)) {
            bytes_put_string(out, "null");
        } else if (column->field->unit) {
            bytes_put_char(out, '"');
            put_number(out, column, row);
            bytes_put_char(out, '"');
        } else if (type == TYPE_FLOAT) {
            put_real(out, column->reals.at[row]);
        } else if (type_has_labels(type)) {
            bytes_put_char(out, type == TYPE_SPARSE ? '{' : '[');
            put_list(out, column, row, &printer->labels.at[c], put_real);
            bytes_put_char(out, type == TYPE_SPARSE ? '}' : ']');
        } else {
            printer_put_value(printer, batch, c, row, escape_json, out);
        }
    }
    bytes_put_string(out, "}\n");
}

const struct print_style jsonl_style = {begin, put_record};
