#include "formats/stream/section.h"

#include "formats/stream/chunk.h"
#include "formats/stream/rows.h"

void section_end(struct section *section)
{
    for (size_t c = 0; section->codes && c < section->width; c++)
        array_free(&section->codes[c]);
    free(section->codes);
    *section = (struct section){0};
}

void section_begin(struct section *section, const struct schema *schema)
{
    section_end(section);
    *section = (struct section){.schema = schema, .width = schema->count};
    for (size_t c = 0; c < schema->count && !section->codes; c++)
        if (schema->at[c]->type == TYPE_NOMINAL)
            ALLOCATE(section->codes, schema->count);
}

bool section_declare(struct section *section, const byte_array *payload)
{
    struct cursor cursor = cursor_of(payload);
    size_t c = wire_get_varint(&cursor, MAX_COLUMNS);

    if (!section->codes || c >= section->width || section->schema->at[c]->type != TYPE_NOMINAL)
        return fail("damaged stream: DICT is for a column that is not nominal");
    while (cursor_left(&cursor) && section->codes[c].count < MAX_TABLE_RECORDS) {
        size_t length = wire_get_varint(&cursor, SIZE_MAX);
        struct text value = {(const char *)wire_get_bytes(&cursor, length), length};
        if (value.at)
            array_push(&section->codes[c],
                       (uint32_t)dictionary_add(&section->schema->at[c]->values, value));
    }
    return (!cursor.bad && !cursor_left(&cursor)) || fail("damaged stream: DICT is malformed");
}

bool section_decode(const struct section *section, const byte_array *payload, struct batch *batch)
{
    size_t first = batch->count;

    if (!rows_decode(payload, batch))
        return false;
    for (size_t c = 0; section->codes && c < batch->width; c++) {
        struct column *column = batch_column(batch, c);
        for (size_t row = first; column->field->type == TYPE_NOMINAL && row < batch->count; row++) {
            size_t code = (size_t)column->integers.at[row];
            if (column_is_missing(column, row))
                continue;
            if (code >= section->codes[c].count)
                return fail("damaged stream: a nominal value was never declared");
            column->integers.at[row] = section->codes[c].at[code];
        }
    }
    return true;
}
