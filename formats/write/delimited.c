/* TSV for programs, and CSV for spreadsheets. */
#include "formats/write/plain_text.h"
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

static byte_vector mark_csv(byte_vector bytes)
{
    return (bytes == '"') | (bytes == ',') | (bytes == ';') | (bytes == '\n') | (bytes == '\r') |
           (bytes == '\t');
}

static void put_doubling_quotes(byte_array *out, struct text text)
{
    for (bytes_put_text(out, text_split(&text, '"')); text.at;) {
        bytes_put_string(out, "\"\"");
        bytes_put_text(out, text_split(&text, '"'));
    }
}

/* An apostrophe keeps a cell from being a formula. With one at its end, they would be a pair. */
static inline void escape_csv(byte_array *out, struct text text)
{
    if (!text.length)
        return;
    size_t start = out->count;
    char last = text.at[text.length - 1];
    bool formula = !is_ascii_letter(*text.at) && !is_digit(*text.at) && text_is_formula(text);

    if (formula)
        bytes_put_char(out, '\'');
    if (*text.at != ' ' && last != ' ' && !(formula && last == '\'') &&
        !put_unmarked(out, text, mark_csv).length)
        return;
    out->count = start;
    bytes_put_char(out, '"');
    if (formula)
        bytes_put_char(out, '\'');
    put_doubling_quotes(out, text);
    bytes_put_char(out, '"');
}

/* Makes a safe cell of the text from `start` on, by way of the room after it. */
static void protect_list(byte_array *out, size_t start)
{
    size_t length = out->count - start;

    (void)array_reserve(out, 2 * length + sizeof "\"'\"");
    escape_csv(out, (struct text){out->at + start, length});
    out->count -= length;
    memmove(out->at + start, out->at + start + length, out->count - start);
}

static bool begin_csv(struct printer *printer, byte_array *out)
{
    const struct schema *schema = printer->base.schema;

    printer_escape_labels(printer, escape_member, escape_entry);
    for (size_t c = 0; c < schema->count; c++) {
        escape_csv(out, text_of(schema->at[c]->name));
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
            printer_put_value(printer, batch, c, row, escape_csv, out);
        if (type_has_labels(column->field->type))
            protect_list(out, start);
        if (batch->width == 1 && out->count == start) /* readers skip an empty line */
            bytes_put_string(out, "\"\"");
        bytes_put_char(out, c + 1 < batch->width ? ',' : '\n');
    }
}

const struct print_style csv_style = {begin_csv, put_csv_record};
