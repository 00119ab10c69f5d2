#include "formats/stream/chunk.h"

#include <inttypes.h>

static void put_name(byte_array *out, const char *name)
{
    wire_put_text(out, text_of(name ? name : ""));
}

static void units_encode(const struct schema *schema, byte_array *out)
{
    size_t count = 0;

    for (size_t c = 0; c < schema->count; c++)
        count += schema->at[c]->unit != UNIT_NONE;
    wire_put_varint(out, count);
    for (size_t c = 0; c < schema->count; c++) {
        if (!schema->at[c]->unit)
            continue;
        wire_put_varint(out, c);
        wire_put_varint(out, schema->at[c]->unit);
        wire_put_varint(out, schema->at[c]->date_order);
    }
}

static void units_decode(struct cursor *cursor, struct schema *schema)
{
    for (size_t left = wire_get_varint(cursor, schema->count); left && !cursor->bad; left--) {
        struct field *field = schema->at[wire_get_varint(cursor, schema->count - 1)];
        bool first = !field->unit;
        field->unit = (enum unit)wire_get_varint(cursor, UNIT_TIME);
        field->date_order = (enum date_order)wire_get_varint(cursor, DATE_ORDERS - 1);
        if (!first || !field->unit || field->type != TYPE_FLOAT)
            cursor_fail(cursor);
    }
}

void schema_encode(const struct schema *schema, const table_array *tables, byte_array *out)
{
    wire_put_varint(out, schema->count);
    for (size_t c = 0; c < schema->count; c++) {
        const struct field *field = schema->at[c];
        put_name(out, field->name);
        wire_put_varint(out, field->type);
        wire_put_varint(out, field->role);
        if (field->labels)
            wire_put_varint(out, tables_number(tables, field->labels));
        if (field->type == TYPE_SET)
            wire_put_varint(out, field->seeding);
        if (field->seeding)
            wire_put_varint(out, tables_number(tables, field->seeds));
    }
    units_encode(schema, out);
}

static struct table *get_table(struct cursor *cursor, const table_array *tables)
{
    size_t number = wire_get_varint(cursor, tables->count);

    if (!number)
        cursor_fail(cursor);
    return number ? table_share(tables->at[number - 1]) : NULL;
}

static bool check_seeds(const struct field *field)
{
    if (!table_index_bits(field->seeds))
        return false;
    const struct bit_matrix *bits = field->seeds->bits;
    return field->labels->records.count ==
               (field->seeding == SEED_ROWS ? bits->rows : bits->cols) ||
           fail("damaged stream: the labels of column '%s' do not fit its bit matrix", field->name);
}

bool schema_decode(struct cursor *cursor, const table_array *tables, struct schema *schema)
{
    for (size_t left = wire_get_varint(cursor, MAX_COLUMNS); left && !cursor->bad; left--) {
        char *name = wire_get_name(cursor);
        enum type type = (enum type)wire_get_varint(cursor, TYPE_DENSE);
        enum role role = (enum role)wire_get_varint(cursor, ROLE_ANNOTATION);
        struct field *field = schema_add(schema, name, type, role);
        free(name);
        if (type_has_labels(type))
            field->labels = get_table(cursor, tables);
        if (type == TYPE_SET)
            field->seeding = (enum seeding)wire_get_varint(cursor, SEED_COLS);
        if (field->seeding)
            field->seeds = get_table(cursor, tables);
        if (field->seeding && !cursor->bad && !check_seeds(field))
            return false;
    }
    if (cursor_left(cursor)) /* version 1.0 ends here */
        units_decode(cursor, schema);
    return !cursor->bad || fail("damaged stream: a schema is malformed");
}

static void put_key(byte_array *out, struct sort_key key)
{
    put_name(out, key.column);
    wire_put_varint(out, key.descending);
}

static struct sort_key get_key(struct cursor *cursor)
{
    char *column = wire_get_name(cursor);

    return (struct sort_key){column, wire_get_varint(cursor, 1)};
}

void head_encode(const struct head *head, const table_array *tables, byte_array *out)
{
    bytes_put_string(out, FORMAT_MAGIC);
    wire_put_varint(out, FORMAT_MAJOR);
    wire_put_varint(out, FORMAT_MINOR);
    put_name(out, head->kind);
    put_key(out, head->rank);
    wire_put_varint(out, head->order.count);
    for (size_t i = 0; i < head->order.count; i++)
        put_key(out, head->order.at[i]);
    wire_put_varint(out, head->shard.index);
    wire_put_varint(out, head->shard.count);
    wire_put_word(out, head->shard.run);
    wire_put_varint(out, head->provenance.count);
    for (size_t i = 0; i < head->provenance.count; i++) {
        const struct stage *stage = &head->provenance.at[i];
        put_name(out, stage->tool);
        put_name(out, stage->version);
        wire_put_varint(out, stage->options.count);
        for (size_t k = 0; k < stage->options.count; k++)
            put_name(out, stage->options.at[k]);
    }
    schema_encode(&head->schema, tables, out);
}

bool head_check_version(struct cursor *cursor)
{
    const uint8_t *magic = wire_get_bytes(cursor, strlen(FORMAT_MAGIC));
    uint64_t major = wire_get_varint(cursor, UINT64_MAX);
    uint64_t minor = wire_get_varint(cursor, UINT64_MAX);

    if (!magic || memcmp(magic, FORMAT_MAGIC, strlen(FORMAT_MAGIC)) != 0 || !major)
        return fail("damaged stream: HEAD is malformed");
    return major <= FORMAT_MAJOR || fail("this stream has format version %" PRIu64 ".%" PRIu64
                                         ", and this adit reads up to version %d; upgrade adit",
                                         major, minor, FORMAT_MAJOR);
}

static void get_stage(struct cursor *cursor, struct head *head)
{
    struct stage stage = {0};

    stage.tool = wire_get_name(cursor);
    stage.version = wire_get_name(cursor);
    for (size_t left = wire_get_varint(cursor, UINT16_MAX); left && !cursor->bad; left--)
        array_push(&stage.options, wire_get_name(cursor));
    array_push(&head->provenance, stage);
}

/* A later minor version may add to the end, so bytes left over are no fault. */
bool head_decode(struct cursor *cursor, const table_array *tables, struct head *head)
{
    head->kind = wire_get_name(cursor);
    head->rank = get_key(cursor);
    if (!*head->rank.column)
        head_set_rank(head, NULL, false);
    for (size_t left = wire_get_varint(cursor, UINT16_MAX); left && !cursor->bad; left--)
        array_push(&head->order, get_key(cursor));
    head->shard.index = wire_get_varint(cursor, UINT32_MAX);
    head->shard.count = wire_get_varint(cursor, UINT32_MAX);
    head->shard.run = wire_get_word(cursor);
    for (size_t left = wire_get_varint(cursor, UINT16_MAX); left && !cursor->bad; left--)
        get_stage(cursor, head);
    if (cursor->bad || head->shard.index > head->shard.count)
        return fail("damaged stream: HEAD is malformed");
    return schema_decode(cursor, tables, &head->schema);
}

void non_numbers_encode(const struct schema *schema, byte_array *out)
{
    for (size_t c = 0; c < schema->count; c++) {
        const struct field *field = schema->at[c];
        if (!field->first_non_number)
            continue;
        wire_put_varint(out, c);
        wire_put_text(out, text_of(field->name));
        wire_put_text(out, text_of(field->first_non_number + field->non_number_place));
    }
}

/* A writer that passed the chunk on unread may have moved the columns. */
bool non_numbers_decode(struct cursor *cursor, struct schema *schema)
{
    static const char place[] = "in the text that the stream came from: ";

    while (cursor_left(cursor)) {
        size_t c = wire_get_varint(cursor, MAX_COLUMNS);
        char *name = wire_get_name(cursor);
        char *message = wire_get_name(cursor);
        struct field *field = c < schema->count ? schema->at[c] : NULL;
        if (field && field->type == TYPE_STRING && !field->first_non_number &&
            strcmp(field->name, name) == 0) {
            byte_array placed = {0};
            bytes_printf(&placed, "%s%s", place, message);
            field->first_non_number = placed.at;
            field->non_number_place = strlen(place);
        }
        free(name);
        free(message);
    }
    return !cursor->bad || fail("damaged stream: nnum is malformed");
}
