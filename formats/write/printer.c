#include "formats/write/printer.h"

#include "lib/base/number.h"
#include "lib/kinds/formula/formula.h"
#include "lib/kinds/rules/rules.h"
#include "lib/kinds/tree/tree.h"

const char *const print_format_names[] = {"tsv",  "csv",   "jsonl", "text",  "gmt",
                                          "gmsr", "cluto", "dot",   "rules", NULL};

static const struct print_style *const styles[] = {&tsv_style,  &csv_style, &jsonl_style,
                                                   &text_style, &gmt_style, &gmsr_style};

double summary_number(const struct head *head, const char *name)
{
    const struct table *table = side_data_find(&head->side_data, "summary");
    size_t c = table && table->records.count ? schema_find(&table->schema, name) : NO_COLUMN;

    return c != NO_COLUMN && type_is_number(table->schema.at[c]->type)
               ? column_number(batch_column(&table->records, c), 0)
               : NAN;
}

void printer_spell_labels(struct printer *printer, escape_function *member, escape_function *entry)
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

static void put_entry(byte_array *out, double value)
{
    if (isnan(value))
        bytes_put_string(out, "NA");
    else
        bytes_put_real(out, value);
}

void printer_put_value(const struct printer *printer, const struct batch *batch, size_t column,
                       size_t row, escape_function *escape, byte_array *out)
{
    const struct column *values = batch_column(batch, column);

    if (type_is_number(values->field->type))
        put_number(out, values, row);
    else if (type_is_text(values->field->type))
        escape(out, column_text(values, row));
    else
        put_list(out, values, row, &printer->labels.at[column], put_entry);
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

static struct writer *open_printer(struct sink sink, const struct head *head,
                                   struct print_options options, const struct print_style *style)
{
    struct printer *printer = memory_zeroed(1, sizeof *printer);
    byte_array opening = {0};

    printer->base = (struct writer){.sink = sink, .render = render, .close = close_printer};
    printer->head = head;
    printer->style = style;
    printer->options = options;
    array_pad(&printer->labels, head->schema.count);
    writer_begin(&printer->base, &head->schema);
    bool ok = printer->style->begin(printer, &opening);
    if (options.terminal)
        make_visible(&opening);
    ok = ok && (options.no_header || sink_write(&sink, &opening));
    array_free(&opening);
    if (!ok)
        writer_close(&printer->base);
    return ok ? &printer->base : NULL;
}

struct writer *print_writer_open(struct sink sink, const struct head *head,
                                 struct print_options options)
{
    enum print_format format = options.format;

    if (format == PRINT_CLUTO)
        return cluto_writer_open(sink, head, options.no_header);
    if ((format == PRINT_TEXT || format == PRINT_RULES) && rules_recognise(head))
        return open_printer(sink, head, options, &rule_style);
    if (format == PRINT_DOT || format == PRINT_RULES)
        return tree_writer_open(sink, head, options, SIZE_MAX, NULL);

    struct writer *printer = open_printer(sink, head, options, styles[format]);
    if (!printer || format != PRINT_TEXT)
        return printer;
    if (formula_check_head(head))
        return formula_writer_open(sink, head, options, SIZE_MAX, printer);
    return tree_check_head(head) ? tree_writer_open(sink, head, options, SIZE_MAX, printer)
                                 : printer;
}
