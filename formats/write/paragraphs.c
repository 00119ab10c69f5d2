/* For reading: a paragraph for each record, and a line for each of its values. */
#include "formats/write/printer.h"
#include "lib/kinds/scores/text.h"

static void escape_listed(byte_array *out, struct text text)
{
    bytes_put_char(out, ' ');
    bytes_put_visible(out, text);
}

static bool begin(struct printer *printer, byte_array *out)
{
    const struct schema *schema = printer->base.schema;

    if (class_scores_recognise(printer->head))
        score_text_open(printer->head, SIZE_MAX, out);
    printer_spell_labels(printer, escape_listed, escape_listed);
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

static void put_record(const struct printer *printer, const struct batch *batch, size_t row,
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

const struct print_style text_style = {begin, put_record};
