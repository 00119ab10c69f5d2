/* Single values as text. The formats share the shapes of lists, and differ in their escapes. */
#include <stdio.h>

#include "formats/write/plain_text.h"
#include "formats/write/printer.h"

/* Short labels are copied in one move of this many bytes, and both sides leave room for it. */
enum { STRIDE = 32 };

static void escape_with(byte_array *out, struct text text, const char *also)
{
    char *at = array_reserve(out, 2 * text.length);

    for (size_t i = 0; i < text.length; i++) {
        char c = text.at[i];
        if (c == '\\' || c == '\t' || c == '\n' || c == '\r' || (*also && c && strchr(also, c))) {
            *at++ = '\\';
            c = (char)(c == '\t' ? 't' : c == '\n' ? 'n' : c == '\r' ? 'r' : c);
        }
        *at++ = c;
    }
    out->count = (size_t)(at - out->at);
}

/* Takes so many bytes off the text, or all that it has. */
static struct text take_start(struct text *text, size_t length)
{
    struct text start = {text->at, MIN(text->length, length)};

    *text = (struct text){text->at + start.length, text->length - start.length};
    return start;
}

static byte_vector mark_tsv(byte_vector bytes)
{
    return (bytes == '\\') | (bytes == '\t') | (bytes == '\n') | (bytes == '\r');
}

void escape_tsv(byte_array *out, struct text text)
{
    while ((text = put_unmarked(out, text, mark_tsv)).length)
        escape_with(out, take_start(&text, BLOCK_BYTES), "");
}

void escape_member(byte_array *out, struct text text)
{
    escape_with(out, text, ",");
}

void escape_entry(byte_array *out, struct text text)
{
    escape_with(out, text, ",:");
}

static byte_vector mark_json(byte_vector bytes)
{
    return ((bytes & ~0x1f) == 0) | (bytes == '"') | (bytes == '\\') | (bytes == 0x7f);
}

static byte_vector mark_json_or_not_ascii(byte_vector bytes)
{
    return mark_json(bytes) | (bytes < 0);
}

/* Of valid UTF-8. */
static void escape_json_bytes(byte_array *out, struct text text)
{
    enum { LONGEST = sizeof "\\u0000" };
    char *at = array_reserve(out, LONGEST * text.length);

    for (size_t i = 0; i < text.length; i++) {
        unsigned char c = (unsigned char)text.at[i];
        if (c == '\n' || c == '\t')
            at = stpcpy(at, c == '\n' ? "\\n" : "\\t");
        else if (c < 0x20 || c == 0x7f)
            at += snprintf(at, LONGEST, "\\u%04x", c);
        else if (c == '"' || c == '\\')
            at = stpcpy(at, c == '"' ? "\\\"" : "\\\\");
        else
            *at++ = (char)c;
    }
    out->count = (size_t)(at - out->at);
}

/* The length of its start that is valid UTF-8. */
static size_t utf8_span(struct text text)
{
    uint32_t character;
    size_t span = 0;

    if (text_is_utf8(text))
        return text.length;
    for (size_t length;
         (length = text_decode((struct text){text.at + span, text.length - span}, &character));)
        span += length;
    return span;
}

void escape_json(byte_array *out, struct text text)
{
    bytes_put_char(out, '"');
    for (text = put_unmarked(out, text, mark_json_or_not_ascii); text.length;) {
        struct text valid = take_start(&text, utf8_span(text));
        while ((valid = put_unmarked(out, valid, mark_json)).length)
            escape_json_bytes(out, take_start(&valid, BLOCK_BYTES));
        if (take_start(&text, 1).length)
            bytes_put_string(out, "\\ufffd");
    }
    bytes_put_char(out, '"');
}

void labels_end(struct labels *labels, char separator)
{
    array_pad(&labels->starts, 1);
    bytes_put_char(&labels->text, separator);
    array_push(&labels->starts, labels->text.count);
    memset(array_reserve(&labels->text, STRIDE), 0, STRIDE);
}

void labels_init(struct labels *labels, const struct table *table, escape_function *escape,
                 char separator)
{
    byte_array label = {0};

    *labels = (struct labels){0};
    for (size_t i = 0; i < table->records.count; i++) {
        label.count = 0;
        if (escape) {
            table_label(table, i, &label);
            escape(&labels->text, (struct text){label.at, label.count});
        } else {
            bytes_put_integer(&labels->text, table->records.origins.at[i]);
        }
        labels_end(labels, separator);
    }
    array_free(&label);
}

void labels_free(struct labels *labels)
{
    array_free(&labels->text);
    array_free(&labels->starts);
}

static void put_labels(byte_array *out, const struct labels *labels, const uint32_t *indices,
                       size_t count)
{
    const size_t *starts = labels->starts.at;
    const char *text = labels->text.at;
    size_t total = 0;

    for (size_t i = 0; i < count; i++)
        total += starts[indices[i] + 1] - starts[indices[i]];
    char *at = array_reserve(out, total + STRIDE);
    for (size_t i = 0; i < count; i++) {
        size_t start = starts[indices[i]];
        size_t length = starts[indices[i] + 1] - start;
        if (length <= STRIDE)
            memcpy(at, text + start, STRIDE);
        else
            memcpy(at, text + start, length);
        at += length;
    }
    out->count += total;
}

void put_list(byte_array *out, const struct column *column, size_t row, const struct labels *labels,
              void (*put_real)(byte_array *, double))
{
    enum type type = column->field->type;
    size_t size = column_size(column, row);

    if (type == TYPE_SET)
        put_labels(out, labels, column_indices(column, row), size);
    for (size_t i = 0; type != TYPE_SET && i < size; i++) {
        if (type == TYPE_SPARSE)
            put_labels(out, labels, column_indices(column, row) + i, 1);
        put_real(out, column_entries(column, row)[i]);
        bytes_put_char(out, ',');
    }
    out->count -= size > 0;
}
