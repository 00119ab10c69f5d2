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

static byte_block mark_tsv(byte_block bytes)
{
    return (bytes == '\\') | (bytes == '\t') | (bytes == '\n') | (bytes == '\r');
}

void escape_tsv(byte_array *out, struct text text)
{
    while ((text = put_unmarked(out, text, mark_tsv)).length) {
        size_t length = MIN(text.length, BLOCK_BYTES);
        escape_with(out, (struct text){text.at, length}, "");
        text = (struct text){text.at + length, text.length - length};
    }
}

void escape_member(byte_array *out, struct text text)
{
    escape_with(out, text, ",");
}

void escape_entry(byte_array *out, struct text text)
{
    escape_with(out, text, ",:");
}

static byte_block mark_json(byte_block bytes)
{
    return (bytes < ' ') | (bytes == '"') | (bytes == '\\') | (bytes == 0x7f);
}

/* Appends the characters that start in the first block, and gives the rest. */
static struct text escape_json_block(byte_array *out, struct text text)
{
    enum { LONGEST = sizeof "\\ufffd" };
    char *at = array_reserve(out, (size_t)LONGEST * BLOCK_BYTES);

    for (const char *end = text.at + MIN(text.length, BLOCK_BYTES); text.at < end;) {
        uint32_t character = (unsigned char)*text.at;
        size_t length = character < 0x80 ? 1 : text_decode(text, &character);

        if (!length)
            at = stpcpy(at, "\\ufffd");
        else if (character == '\n' || character == '\t')
            at = stpcpy(at, character == '\n' ? "\\n" : "\\t");
        else if (character < 0x20 || character == 0x7f)
            at += snprintf(at, LONGEST, "\\u%04x", character);
        else if (character == '"' || character == '\\')
            at = stpcpy(at, character == '"' ? "\\\"" : "\\\\");
        else if (length == 1)
            *at++ = *text.at;
        else
            at = mempcpy(at, text.at, length);
        text.at += MAX(length, 1);
        text.length -= MAX(length, 1);
    }
    out->count = (size_t)(at - out->at);
    return text;
}

void escape_json(byte_array *out, struct text text)
{
    bytes_put_char(out, '"');
    while ((text = put_unmarked(out, text, mark_json)).length)
        text = escape_json_block(out, text);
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
