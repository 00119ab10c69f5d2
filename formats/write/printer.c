#include "formats/write/printer.h"

void printer_escape_labels(struct printer *printer, escape_function *member, escape_function *entry)
{
    for (size_t c = 0; c < printer->labels.count; c++) {
        const struct field *field = printer->base.schema->at[c];
        if (field->type == TYPE_SET)
            labels_init(&printer->labels.at[c], field->labels,
                        printer->options.by_index ? NULL : member, ',');
        else if (field->type == TYPE_SPARSE)
            labels_init(&printer->labels.at[c], field->labels,
                        printer->options.by_index ? NULL : entry, ':');
    }
}

void put_entry(byte_array *out, double value)
{
    if (isnan(value))
        bytes_put_string(out, "NA");
    else
        bytes_put_real(out, value);
}

/* The formats' own tabs and line breaks stay as they are. */
static void make_visible(byte_array *bytes)
{
    byte_array visible = {0};

    for (size_t start = 0, end = 0; end < bytes->count; end++) {
        if (bytes->at[end] != '\t' && bytes->at[end] != '\n')
            continue;
        bytes_put_visible(&visible, (struct text){bytes->at + start, end - start});
        bytes_put_char(&visible, bytes->at[end]);
        start = end + 1;
    }
    array_free(bytes);
    *bytes = visible;
}

static bool render(const struct writer *base, struct piece *piece)
{
    const struct printer *printer = (const struct printer *)base;

    if (!batch_expand(&piece->batch))
        return false;
    for (size_t row = 0; row < piece->batch.count; row++)
        printer->style->record(printer, &piece->batch, row, &piece->bytes);
    if (printer->options.terminal)
        make_visible(&piece->bytes);
    return true;
}

static void close_printer(struct writer *base)
{
    struct printer *printer = (struct printer *)base;

    for (size_t c = 0; c < printer->labels.count; c++)
        labels_free(&printer->labels.at[c]);
    array_free(&printer->labels);
    strings_free(&printer->keys);
}

struct writer *printer_open(struct sink sink, const struct head *head, struct print_options options,
                            const struct print_style *style)
{
    struct printer *printer = memory_zeroed(1, sizeof *printer);
    byte_array header = {0};

    printer->base = (struct writer){.sink = sink, .render = render, .close = close_printer};
    printer->head = head;
    printer->style = style;
    printer->options = options;
    array_pad(&printer->labels, head->schema.count);
    writer_begin(&printer->base, &head->schema);
    bool ok = printer->style->begin(printer, &header);
    if (options.terminal)
        make_visible(&header);
    ok = ok &&
         (!options.byte_order_mark || sink_write(&sink, &(byte_array){"\xEF\xBB\xBF", 3, 0})) &&
         (options.no_header || sink_write(&sink, &header));
    array_free(&header);
    if (!ok)
        writer_close(&printer->base);
    return ok ? &printer->base : NULL;
}
