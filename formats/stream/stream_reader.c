#include <inttypes.h>

#include "formats/stream/frame.h"
#include "formats/stream/rows.h"
#include "formats/stream/stream.h"

/* A fuzzer could never mend a table's hash, so it is let past them. */
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
#define FUZZING true
#else
#define FUZZING false
#endif

/* The records of a segment or of a table. Their nominal codes are mapped onto the fields' own. */
struct section {
    const struct schema *schema;
    index_array *codes; /* for each column; NULL if none is nominal */
    size_t width;
};

struct stream_reader {
    struct reader base;
    char *const *paths;
    size_t path_count;
    struct source *source;
    const table_array *known; /* or NULL */

    /* The chunk at hand, read but not yet dealt with. */
    struct chunk_header header;
    byte_array payload;

    /* The segment at hand. */
    uint64_t sequence;
    table_array tables;
    struct section section;
    size_t records;
    byte_array non_numbers;
};

bool stream_recognise(const struct source *source)
{
    struct text start = source_window(source);
    static const char first_sequence[8];

    return start.length >= sizeof(struct chunk_header) && text_starts_with(start, "HEAD") &&
           memcmp(start.at + 8, first_sequence, sizeof first_sequence) == 0;
}

static bool fail_damaged(const char *what)
{
    return fail("damaged stream: %s", what);
}

static void section_end(struct section *section)
{
    for (size_t c = 0; section->codes && c < section->width; c++)
        array_free(&section->codes[c]);
    free(section->codes);
    *section = (struct section){0};
}

/* Ends the one before. */
static void section_begin(struct section *section, const struct schema *schema)
{
    section_end(section);
    *section = (struct section){.schema = schema, .width = schema->count};
    for (size_t c = 0; c < schema->count && !section->codes; c++)
        if (schema->at[c]->type == TYPE_NOMINAL)
            ALLOCATE(section->codes, schema->count);
}

/* Takes the payload of a DICT chunk, and adds its new values to the field. */
static bool section_declare(struct section *section, const byte_array *payload)
{
    struct cursor cursor = cursor_of(payload);
    size_t c = wire_get_varint(&cursor, MAX_COLUMNS);

    if (!section->codes || c >= section->width || section->schema->at[c]->type != TYPE_NOMINAL)
        return fail_damaged("DICT is for a column that is not nominal");
    while (cursor_left(&cursor) && section->codes[c].count < MAX_TABLE_RECORDS) {
        size_t length = wire_get_varint(&cursor, SIZE_MAX);
        struct text value = {(const char *)wire_get_bytes(&cursor, length), length};
        if (value.at)
            array_push(&section->codes[c],
                       (uint32_t)dictionary_add(&section->schema->at[c]->values, value));
    }
    return (!cursor.bad && !cursor_left(&cursor)) || fail_damaged("DICT is malformed");
}

/* Appends the records of a ROWS chunk to the batch. */
static bool section_decode(const struct section *section, const byte_array *payload,
                           struct batch *batch)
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
                return fail_damaged("a nominal value was never declared");
            column->integers.at[row] = section->codes[c].at[code];
        }
    }
    return true;
}

static bool read_exactly(struct stream_reader *reader, void *buffer, size_t size)
{
    size_t got;

    if (!source_read(reader->source, buffer, size, &got))
        return false;
    return got == size || fail("the stream is cut short; what wrote it failed or was stopped");
}

static bool read_any_chunk(struct stream_reader *reader)
{
    struct chunk_header *header = &reader->header;

    if (!read_exactly(reader, header, sizeof *header))
        return false;
    if (header->tag == TAG_HEAD && !header->sequence && reader->sequence)
        return fail("the stream is cut short, and another follows it");
    if (header->sequence != reader->sequence++)
        return fail_damaged("a chunk is missing or out of order");
    if (header->length > CHUNK_MAX_PAYLOAD)
        return fail_damaged("a chunk is over the limit of 256 MiB");
    return read_exactly(reader, array_resize(&reader->payload, header->length), header->length);
}

/* Optional chunks on the way are put in `side_data`. */
static bool read_chunk(struct stream_reader *reader, struct side_data *side_data)
{
    while (read_any_chunk(reader)) {
        if (!(reader->header.tag & TAG_OPTIONAL))
            return true;
        if (reader->header.tag == TAG_NON_NUMBERS) {
            SWAP(byte_array, reader->non_numbers, reader->payload);
            continue;
        }
        bytes_put(&side_data->chunks, &reader->header, sizeof reader->header);
        bytes_put(&side_data->chunks, reader->payload.at, reader->payload.count);
        if (side_data->chunks.count > MAX_UNKNOWN_BYTES)
            return fail("its unknown chunks are over the limit of 64 MiB; upgrade adit");
    }
    return false;
}

static bool fail_unexpected(const struct stream_reader *reader)
{
    switch (reader->header.tag) {
    case TAG_HEAD:
    case TAG_TABLE:
    case TAG_TABLE_END:
    case TAG_DICTIONARY:
    case TAG_ROWS:
    case TAG_END:
        return fail_damaged("a chunk is out of place");
    default:
        return fail("it has a '%.4s' chunk, which this adit does not know; upgrade adit",
                    (const char *)&reader->header.tag);
    }
}

/*
 * A matrix that need not move as it grows keeps its huge pages.
 * The count is only a claim so far.
 */
static void reserve_table(struct table *table, size_t count)
{
    size_t left = 256 * MIB / sizeof(double);

    batch_reset(&table->records, &table->schema);
    for (size_t c = 0; c < table->schema.count; c++) {
        const struct field *field = table->schema.at[c];
        size_t cells = field->type == TYPE_DENSE ? count * field->labels->records.count : 0;
        cells = MIN(cells, left);
        left -= cells;
        if (cells)
            (void)array_reserve(&batch_column(&table->records, c)->reals, cells);
    }
}

static bool read_table_records(struct stream_reader *reader, struct table *table, size_t count,
                               struct side_data *side_data)
{
    struct section section = {0};
    bool ok = read_chunk(reader, side_data);

    reserve_table(table, count);
    section_begin(&section, &table->schema);
    for (; ok && reader->header.tag != TAG_TABLE_END; ok = ok && read_chunk(reader, side_data)) {
        if (reader->header.tag == TAG_DICTIONARY)
            ok = section_declare(&section, &reader->payload);
        else if (reader->header.tag != TAG_ROWS)
            ok = fail_unexpected(reader);
        else if (rows_count(&reader->payload) > count - table->records.count)
            ok = fail_damaged("a side table has more records than it says");
        else
            ok = section_decode(&section, &reader->payload, &table->records);
    }
    section_end(&section);
    if (!ok || !batch_expand(&table->records))
        return false;
    struct cursor cursor = cursor_of(&reader->payload);
    return (table->records.count == count &&
            (wire_get_word(&cursor) == table_hash(table) || FUZZING)) ||
           fail("damaged stream: table '%s' does not match its hash", table->name);
}

static struct table *find_equal(const table_array *tables, struct table *table)
{
    for (size_t i = 0; tables && i < tables->count; i++)
        if (strcmp(tables->at[i]->name, table->name) == 0 && table_equal(tables->at[i], table))
            return tables->at[i];
    return NULL;
}

static void share_if_known(struct stream_reader *reader, struct table **table)
{
    struct table *equal = find_equal(reader->known, *table);

    if (equal) {
        table_release(*table);
        *table = table_share(equal);
    }
}

/* Reads tables for as long as one is at hand. */
static bool read_tables(struct stream_reader *reader, struct side_data *side_data)
{
    while (reader->header.tag == TAG_TABLE) {
        if (reader->tables.count == MAX_TABLES)
            return fail_damaged("it has too many side tables");
        struct cursor cursor = cursor_of(&reader->payload);
        char *name = wire_get_name(&cursor);
        size_t count = wire_get_varint(&cursor, MAX_TABLE_RECORDS);
        struct table *table = table_create(name);
        bool ok = schema_decode(&cursor, &reader->tables, &table->schema);

        free(name);
        array_push(&reader->tables, table);
        if (!ok || !read_table_records(reader, table, count, side_data) ||
            !read_chunk(reader, side_data))
            return false;
        share_if_known(reader, &reader->tables.at[reader->tables.count - 1]);
    }
    return true;
}

/* Reads HEAD and the tables after it, which its schema refers to. */
static bool begin_segment(struct stream_reader *reader, struct head *head,
                          struct side_data *side_data)
{
    byte_array payload = {0};

    reader->sequence = reader->records = reader->non_numbers.count = 0;
    tables_free(&reader->tables);
    source_allow_any_growth(reader->source);
    if (!source_peek(reader->source, sizeof(struct chunk_header)))
        return false;
    if (!stream_recognise(reader->source))
        return fail("a record stream is followed by something else; pass text through adit-import");
    if (!read_any_chunk(reader))
        return false;
    SWAP(byte_array, payload, reader->payload);
    struct cursor cursor = cursor_of(&payload);
    bool ok = head_check_version(&cursor) && read_chunk(reader, side_data) &&
              read_tables(reader, side_data) && head_decode(&cursor, &reader->tables, head);
    array_free(&payload);
    section_begin(&reader->section, &reader->base.head.schema);
    cursor = cursor_of(&reader->non_numbers);
    return ok && non_numbers_decode(&cursor, &head->schema);
}

static bool check_joinable(const struct head *first, const struct head *next)
{
    const struct shard *a = &first->shard;
    const struct shard *b = &next->shard;

    if (a->index != b->index || a->count != b->count || a->run != b->run)
        return fail("shard %" PRIu64 "/%" PRIu64 " cannot simply follow shard %" PRIu64 "/%" PRIu64
                    ", as a missing one would go unnoticed; give adit-merge their files",
                    b->index, b->count, a->index, a->count);
    if (strcmp(first->kind, next->kind) != 0)
        return fail("records of the kind '%s' cannot follow the kind '%s'", next->kind,
                    first->kind);
    return schema_agrees(&first->schema, &next->schema) ||
           fail_at("a stream cannot follow the one before it");
}

/* Reads what follows the segment's records. Tables that are new go to the tail. */
static bool end_segment(struct stream_reader *reader)
{
    struct tail *tail = &reader->base.tail;

    if (!read_tables(reader, &tail->side_data))
        return false;
    if (reader->header.tag != TAG_END)
        return fail_unexpected(reader);
    struct cursor cursor = cursor_of(&reader->payload);
    if (wire_get_varint(&cursor, SIZE_MAX) != reader->records)
        return fail_damaged("END gives another number of records");
    uint64_t flags = wire_get_varint(&cursor, UINT64_MAX);
    tail->joined |= (flags & END_JOINED) != 0;
    tail->cut |= (flags & END_CUT) != 0;
    for (size_t i = 0; i < reader->tables.count; i++) {
        struct table *table = reader->tables.at[i];
        if (!find_equal(&reader->base.head.side_data.tables, table) &&
            !find_equal(&tail->side_data.tables, table))
            array_push(&tail->side_data.tables, table_share(table));
    }
    return !cursor.bad || fail_damaged("END is malformed");
}

static bool next_segment(struct stream_reader *reader)
{
    struct head head = {0};

    if (!source_peek(reader->source, 1))
        return false;
    if (!source_window(reader->source).length) {
        if ((reader->base.done = reader->path_count == 1))
            return true;
        reader->path_count--;
        source_close(reader->source);
        if (!(reader->source = source_open(*++reader->paths)))
            return false;
        if (!source_window(reader->source).length)
            return fail("it is empty");
    }
    reader->base.tail.joined = true;
    bool ok = begin_segment(reader, &head, &reader->base.tail.side_data) &&
              check_joinable(&reader->base.head, &head);
    head_free(&head);
    return ok;
}

/* Deals with the chunks at hand until one is ROWS, or the input ends. */
static bool seek_rows(struct stream_reader *reader)
{
    bool ok = true;

    while (ok && !reader->base.done && reader->header.tag != TAG_ROWS) {
        if (reader->header.tag == TAG_DICTIONARY)
            ok = section_declare(&reader->section, &reader->payload) &&
                 read_chunk(reader, &reader->base.tail.side_data);
        else
            ok = end_segment(reader) && next_segment(reader);
    }
    return ok;
}

/* The last byte of an encoded batch says what the others are. */
enum encoding { AS_PAYLOAD, AS_FRAME };

static void put_off(struct stream_reader *reader, struct pending_batch *pending,
                    enum encoding encoding)
{
    bytes_put_char(&pending->encoded, (char)encoding);
    pending->file = source_name(*reader->paths);
}

static void count_records(struct stream_reader *reader, size_t count)
{
    reader->records += count;
    reader->base.records += count;
}

/* Codes change their meaning from one segment to the next, so nominals are decoded at once. */
static bool take_rows(struct stream_reader *reader, struct pending_batch *pending)
{
    size_t count = rows_count(&reader->payload);

    reader->header.tag = 0;
    count_records(reader, count);
    if (reader->section.codes || !count)
        return section_decode(&reader->section, &reader->payload, &pending->batch);
    SWAP(byte_array, pending->encoded, reader->payload);
    put_off(reader, pending, AS_PAYLOAD);
    return true;
}

static bool take_next(struct stream_reader *reader, struct pending_batch *pending)
{
    size_t count = 0;

    if (!reader->header.tag && !reader->section.codes &&
        !frame_take_rows(reader->source, reader->sequence, &pending->encoded, &count))
        return false;
    if (!count)
        return (reader->header.tag || read_chunk(reader, &reader->base.tail.side_data)) &&
               seek_rows(reader) && (reader->base.done || take_rows(reader, pending));
    reader->sequence++;
    count_records(reader, count);
    put_off(reader, pending, AS_FRAME);
    return true;
}

static bool fetch(struct reader *base, struct pending_batch *pending)
{
    struct stream_reader *reader = (struct stream_reader *)base;

    return take_next(reader, pending) || fail_at("%s", source_name(*reader->paths));
}

static bool decode(const struct reader *base, struct pending_batch *pending)
{
    byte_array *encoded = &pending->encoded;
    bool packed = encoded->at[--encoded->count] == AS_FRAME;
    byte_array payload = *encoded;

    return ((!packed || frame_unpack(encoded, &payload)) &&
            rows_decode_used(&payload, &base->used, &pending->batch)) ||
           fail_at("%s", pending->file);
}

static void close_reader(struct reader *base)
{
    struct stream_reader *reader = (struct stream_reader *)base;

    source_close(reader->source);
    array_free(&reader->payload);
    array_free(&reader->non_numbers);
    section_end(&reader->section);
    tables_free(&reader->tables);
}

struct reader *stream_reader_open(struct source *first, char *const *paths, size_t count,
                                  const table_array *known)
{
    struct stream_reader *reader = memory_zeroed(1, sizeof *reader);
    struct head *head = &reader->base.head;

    reader->base = (struct reader){.fetch = fetch, .decode = decode, .close = close_reader};
    reader->paths = paths;
    reader->path_count = count;
    reader->source = first;
    reader->known = known;
    if (begin_segment(reader, head, &head->side_data)) {
        tables_add_all(&head->side_data.tables, &reader->tables);
        if (seek_rows(reader))
            return &reader->base;
    }
    error_prefix("%s", source_name(*reader->paths));
    reader_close(&reader->base);
    return NULL;
}
