#include "formats/record/writer.h"

bool sink_write(const struct sink *sink, const byte_array *bytes)
{
    return file_write(sink->descriptor, bytes->at, bytes->count) || fail_at("%s", sink->name);
}

void writer_begin(struct writer *writer, const struct schema *schema)
{
    writer->schema = schema;
    writer->records = 0;
    writer->pending.count = 0;
}

/* Moves the records into a new piece. */
static bool seal(struct writer *writer, struct batch *batch, struct piece_list *completed)
{
    array_pad(&completed->pieces, completed->count + 1);
    struct piece *piece = &completed->pieces.at[completed->count++];

    SWAP(struct batch, piece->batch, *batch);
    batch->count = 0;
    piece->position = writer->records;
    piece->bytes.count = 0;
    writer->records += piece->batch.count;
    return !writer->admit || writer->admit(writer, piece);
}

/* Whether it can be written as it is. Up to four very wide records are not worth splitting. */
static bool is_well_sized(const struct batch *batch)
{
    size_t weight = batch->count ? batch_weight(batch, 0, batch->count) : 0;
    size_t most = MAX(BATCH_WEIGHT * 3 / 2, 4 * sizeof(double) * batch->width);

    return weight >= BATCH_WEIGHT / 2 && (weight <= most || batch->count == 1);
}

bool writer_admit(struct writer *writer, struct batch *batch, struct piece_list *completed)
{
    struct batch *pending = &writer->pending;

    completed->count = 0;
    if (is_well_sized(batch))
        return (!pending->count || seal(writer, pending, completed)) &&
               seal(writer, batch, completed);
    for (size_t first = 0, count; first < batch->count; first += count) {
        if (!pending->count)
            batch_reset(pending, writer->schema);
        count = batch_span(batch, first, BATCH_WEIGHT - batch_weight(pending, 0, pending->count));
        batch_copy(pending, batch, first, count);
        if (batch_weight(pending, 0, pending->count) >= BATCH_WEIGHT &&
            !seal(writer, pending, completed))
            return false;
    }
    return true;
}

bool writer_render(const struct writer *writer, struct piece_list *completed)
{
    for (size_t i = 0; writer->render && i < completed->count; i++)
        if (!writer->render(writer, &completed->pieces.at[i]))
            return false;
    return true;
}

bool writer_emit(const struct writer *writer, const struct piece_list *completed)
{
    for (size_t i = 0; i < completed->count; i++) {
        const byte_array *bytes = &completed->pieces.at[i].bytes;
        if (writer->held ? !spool_append(writer->held, bytes->at, bytes->count)
                         : !sink_write(&writer->sink, bytes))
            return false;
    }
    return true;
}

bool writer_flush(struct writer *writer)
{
    struct piece_list completed = {0};
    bool ok = !writer->pending.count ||
              (seal(writer, &writer->pending, &completed) && writer_render(writer, &completed) &&
               writer_emit(writer, &completed));

    piece_list_free(&completed);
    return ok;
}

bool writer_finish(struct writer *writer, const struct tail *tail)
{
    return writer_flush(writer) && (!writer->finish || writer->finish(writer, tail));
}

void writer_close(struct writer *writer)
{
    if (!writer)
        return;
    if (writer->close)
        writer->close(writer);
    batch_free(&writer->pending);
    free(writer);
}

void piece_list_free(struct piece_list *completed)
{
    for (size_t i = 0; i < completed->pieces.count; i++) {
        batch_free(&completed->pieces.at[i].batch);
        array_free(&completed->pieces.at[i].bytes);
    }
    array_free(&completed->pieces);
}
