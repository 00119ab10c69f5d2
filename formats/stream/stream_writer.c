#include <omp.h>

#include "formats/record/flow.h"
#include "formats/stream/frame.h"
#include "formats/stream/rows.h"
#include "formats/stream/stream.h"

/* Each thread has its own. */
struct compressor {
    ZSTD_CCtx *zstd;
    byte_array chunk;
};

struct stream_writer {
    struct writer base;
    table_array tables; /* those written, or about to be */
    uint64_t sequence;
    size_array declared; /* for each column, how many of its nominal values are written */
    struct compressor *compressors;
    size_t compressor_count;
    bool plain; /* the chunks are not compressed */
};

/* Gives the buffer to which the payload is to be appended. */
static byte_array *chunk_begin(const struct stream_writer *writer)
{
    byte_array *chunk = &writer->compressors[omp_get_thread_num()].chunk;

    (void)array_resize(chunk, sizeof(struct chunk_header));
    return chunk;
}

/* Appends the chunk to `out` as one frame. */
static bool chunk_compress(const struct stream_writer *writer, uint32_t tag, uint64_t sequence,
                           byte_array *out)
{
    struct compressor *compressor = &writer->compressors[omp_get_thread_num()];
    size_t length = compressor->chunk.count - sizeof(struct chunk_header);
    struct chunk_header header = {tag, (uint32_t)length, sequence};

    if (length > CHUNK_MAX_PAYLOAD)
        return fail("a record is over the limit of %zu MiB", CHUNK_MAX_PAYLOAD / MIB);
    memcpy(compressor->chunk.at, &header, sizeof header);
    if (!writer->plain)
        return frame_pack(&compressor->zstd, &compressor->chunk, out);
    bytes_put(out, compressor->chunk.at, compressor->chunk.count);
    return true;
}

static bool chunk_write(struct stream_writer *writer, uint32_t tag)
{
    byte_array frame = {0};
    bool ok = chunk_compress(writer, tag, writer->sequence++, &frame) &&
              sink_write(&writer->base.sink, &frame);

    array_free(&frame);
    return ok;
}

/* Appends DICT chunks until the column's first `needed` values are declared. */
static bool declare(struct stream_writer *writer, size_t column, size_t needed, byte_array *out)
{
    const struct dictionary *values = &writer->base.schema->at[column]->values;
    size_t *declared = &writer->declared.at[column];

    while (*declared < needed) {
        byte_array *chunk = chunk_begin(writer);
        wire_put_varint(chunk, column);
        while (*declared < needed && chunk->count < BATCH_WEIGHT)
            wire_put_text(chunk, dictionary_text(values, (*declared)++));
        if (!chunk_compress(writer, TAG_DICTIONARY, writer->sequence++, out))
            return false;
    }
    return true;
}

/* Only while no reader is at work: it may be ahead of the writer by any number of values. */
static bool declare_all(struct stream_writer *writer)
{
    const struct schema *schema = writer->base.schema;
    byte_array frames = {0};
    bool ok = true;

    for (size_t c = 0; ok && c < schema->count; c++)
        ok = declare(writer, c, schema->at[c]->values.count, &frames);
    ok = ok && sink_write(&writer->base.sink, &frames);
    array_free(&frames);
    return ok;
}

static bool admit(struct writer *base, struct piece *piece)
{
    struct stream_writer *writer = (struct stream_writer *)base;

    for (size_t c = 0; c < piece->batch.width; c++) {
        const struct column *column = batch_column(&piece->batch, c);
        size_t needed = 0;
        for (size_t row = 0; column->field->type == TYPE_NOMINAL && row < column->count; row++)
            if (!column_is_missing(column, row))
                needed = MAX(needed, (size_t)column->integers.at[row] + 1);
        if (!declare(writer, c, needed, &piece->bytes))
            return false;
    }
    piece->stamp = writer->sequence++;
    return true;
}

static bool render(const struct writer *base, struct piece *piece)
{
    const struct stream_writer *writer = (const struct stream_writer *)base;

    return rows_encode(&piece->batch, chunk_begin(writer)) &&
           chunk_compress(writer, TAG_ROWS, piece->stamp, &piece->bytes);
}

static bool begin_records(struct stream_writer *writer, const struct schema *schema)
{
    writer_begin(&writer->base, schema);
    writer->declared.count = 0;
    array_pad(&writer->declared, schema->count);
    return declare_all(writer);
}

static bool write_table(struct stream_writer *writer, struct table *table)
{
    byte_array *chunk = chunk_begin(writer);

    wire_put_text(chunk, text_of(table->name));
    wire_put_varint(chunk, table->records.count);
    schema_encode(&table->schema, &writer->tables, chunk);
    if (!chunk_write(writer, TAG_TABLE) || !begin_records(writer, &table->schema) ||
        !flow_copy_table(table, &writer->base) || !writer_flush(&writer->base))
        return false;
    wire_put_word(chunk_begin(writer), table_hash(table));
    return chunk_write(writer, TAG_TABLE_END);
}

/* Writes the tables from number `first` on, and then the unknown chunks. */
static bool write_side_data(struct stream_writer *writer, size_t first, const byte_array *chunks)
{
    struct chunk_header header;

    if (writer->tables.count > MAX_TABLES)
        return fail("there are more than the limit of %zu side tables", MAX_TABLES);
    for (size_t i = first; i < writer->tables.count; i++)
        if (!write_table(writer, writer->tables.at[i]))
            return false;
    for (size_t at = 0; at < chunks->count; at += sizeof header + header.length) {
        memcpy(&header, chunks->at + at, sizeof header);
        bytes_put(chunk_begin(writer), chunks->at + at + sizeof header, header.length);
        if (!chunk_write(writer, header.tag))
            return false;
    }
    return true;
}

static bool write_non_numbers(struct stream_writer *writer, const struct schema *schema)
{
    byte_array *chunk = chunk_begin(writer);

    non_numbers_encode(schema, chunk);
    return chunk->count == sizeof(struct chunk_header) || chunk_write(writer, TAG_NON_NUMBERS);
}

static bool finish(struct writer *base, const struct tail *tail)
{
    struct stream_writer *writer = (struct stream_writer *)base;
    size_t records = base->records;
    size_t written = writer->tables.count;

    tables_add_all(&writer->tables, &tail->side_data.tables);
    if (!declare_all(writer) || !write_side_data(writer, written, &tail->side_data.chunks))
        return false;
    byte_array *chunk = chunk_begin(writer);
    wire_put_varint(chunk, records);
    wire_put_varint(chunk, (tail->joined ? END_JOINED : 0U) | (tail->cut ? END_CUT : 0U));
    return chunk_write(writer, TAG_END);
}

static void close_writer(struct writer *base)
{
    struct stream_writer *writer = (struct stream_writer *)base;

    for (size_t i = 0; i < writer->compressor_count; i++) {
        ZSTD_freeCCtx(writer->compressors[i].zstd);
        array_free(&writer->compressors[i].chunk);
    }
    free(writer->compressors);
    array_free(&writer->declared);
    tables_free(&writer->tables);
}

static struct writer *open_writer(struct sink sink, const struct head *head, bool plain)
{
    struct stream_writer *writer = memory_zeroed(1, sizeof *writer);

    writer->base = (struct writer){
        .sink = sink, .admit = admit, .render = render, .finish = finish, .close = close_writer};
    writer->plain = plain;
    writer->compressor_count = (size_t)omp_get_max_threads();
    ALLOCATE(writer->compressors, writer->compressor_count);
    tables_add_all(&writer->tables, &head->side_data.tables);
    tables_add_referred(&writer->tables, &head->schema);

    head_encode(head, &writer->tables, chunk_begin(writer));
    if (chunk_write(writer, TAG_HEAD) && write_non_numbers(writer, &head->schema) &&
        write_side_data(writer, 0, &head->side_data.chunks) && begin_records(writer, &head->schema))
        return &writer->base;
    writer_close(&writer->base);
    return NULL;
}

struct writer *stream_writer_open(struct sink sink, const struct head *head)
{
    return open_writer(sink, head, false);
}

struct writer *stream_writer_open_plain(struct sink sink, const struct head *head)
{
    return open_writer(sink, head, true);
}
