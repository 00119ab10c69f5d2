/* TSV for programs, and CSV for spreadsheets. */
#include "formats/write/printer.h"

static bool begin_tsv(struct printer *printer, byte_array *out)
{
    const struct schema *schema = printer->base.schema;

    printer_escape_labels(printer, escape_member, escape_entry);
    for (size_t c = 0; c < schema->count; c++) {
        escape_tsv(out, text_of(schema->at[c]->name));
        bytes_put_char(out, c + 1 < schema->count ? '\t' : '\n');
    }
    return true;
}

static void put_tsv_record(const struct printer *printer, const struct batch *batch, size_t row,
                           byte_array *out)
{
    for (size_t c = 0; c < batch->width; c++) {
        if (!column_is_missing(batch_column(batch, c), row))
            printer_put_value(printer, batch, c, row, escape_tsv, out);
        bytes_put_char(out, c + 1 < batch->width ? '\t' : '\n');
    }
}

const struct print_style tsv_style = {begin_tsv, put_tsv_record};

/* Makes a safe cell of the text from `start` on. An apostrophe keeps it from being a formula. */
static void protect_cell(byte_array *out, size_t start)
{
    size_t length = out->count - start;
    size_t quotes = 0;
    bool formula = text_is_formula((struct text){out->at + start, length});
    bool quoted = length && (out->at[start] == ' ' || out->at[out->count - 1] == ' ');

    quoted |= formula && out->at[out->count - 1] == '\''; /* or the two would read as a pair */
    for (size_t i = start; i < out->count; i++) {
        char c = out->at[i];
        quotes += c == '"';
        quoted |= c == '"' || c == ',' || c == ';' || c == '\n' || c == '\r' || c == '\t';
    }
    size_t more = quotes + formula + 2 * (size_t)quoted;
    char *to = array_extend(out, more) + more;
    if (quoted)
        *--to = '"';
    for (size_t i = length; more && i--;) {
        *--to = out->at[start + i];
        if (*to == '"')
            *--to = '"';
    }
    if (formula)
        *--to = '\'';
    if (quoted)
        *--to = '"';
}

static bool begin_csv(struct printer *printer, byte_array *out)
{
    const struct schema *schema = printer->base.schema;

    printer_escape_labels(printer, escape_member, escape_entry);
    for (size_t c = 0; c < schema->count; c++) {
        size_t start = out->count;
        bytes_put_string(out, schema->at[c]->name);
        protect_cell(out, start);
        bytes_put_char(out, c + 1 < schema->count ? ',' : '\n');
    }
    return true;
}

static void put_csv_record(const struct printer *printer, const struct batch *batch, size_t row,
                           byte_array *out)
{
    for (size_t c = 0; c < batch->width; c++) {
        const struct column *column = batch_column(batch, c);
        size_t start = out->count;
        if (!column_is_missing(column, row))
            printer_put_value(printer, batch, c, row, bytes_put_text, out);
        if (!type_is_number(column->field->type))
            protect_cell(out, start);
        if (batch->width == 1 && out->count == start) /* readers skip an empty line */
            bytes_put_string(out, "\"\"");
        bytes_put_char(out, c + 1 < batch->width ? ',' : '\n');
    }
}

const struct print_style csv_style = {begin_csv, put_csv_record};
