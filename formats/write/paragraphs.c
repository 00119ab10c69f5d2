/* For reading: a paragraph for each record, and a line for each of its values. */
#include "formats/write/printer.h"

static void escape_listed(byte_array *out, struct text text)
{
    bytes_put_char(out, ' ');
    bytes_put_visible(out, text);
}

bool paragraph_begin(struct printer *printer, byte_array *out)
{
    const struct schema *schema = printer->base.schema;

    (void)out;
    printer_escape_labels(printer, escape_listed, escape_listed);
    for (size_t c = 0; c < schema->count; c++) {
        enum type type = schema->at[c]->type;
        bool listed = (type == TYPE_SET || type == TYPE_SPARSE) && !printer->options.by_index;
        byte_array key = {0};
        bytes_put_visible(&key, text_of(schema->at[c]->name));
        bytes_printf(&key, listed ? ":" : ": ");
        array_push(&printer->keys, key.at);
    }
    return true;
}

void paragraph_put(const struct printer *printer, const struct batch *batch, size_t row,
                   byte_array *out)
{
    for (size_t c = 0; c < batch->width; c++) {
        bytes_put_string(out, printer->keys.at[c]);
        if (!column_is_missing(batch_column(batch, c), row))
            printer_put_value(printer, batch, c, row, bytes_put_visible, out);
        else
            out->count -= out->at[out->count - 1] == ' ';
        bytes_put_char(out, '\n');
    }
    bytes_put_char(out, '\n');
}

const struct print_style paragraph_style = {paragraph_begin, paragraph_put};
