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
static bool seal(struct writer *writer, struct batch *batch, struct parcel *parcel)
{
    array_pad(&parcel->pieces, parcel->count + 1);
    struct piece *piece = &parcel->pieces.at[parcel->count++];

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

bool writer_admit(struct writer *writer, struct batch *batch, struct parcel *parcel)
{
    struct batch *pending = &writer->pending;

    parcel->count = 0;
    if (is_well_sized(batch))
        return (!pending->count || seal(writer, pending, parcel)) && seal(writer, batch, parcel);
    for (size_t first = 0, count; first < batch->count; first += count) {
        if (!pending->count)
            batch_reset(pending, writer->schema);
        count = batch_span(batch, first, BATCH_WEIGHT - batch_weight(pending, 0, pending->count));
        batch_copy(pending, batch, first, count);
        if (batch_weight(pending, 0, pending->count) >= BATCH_WEIGHT &&
            !seal(writer, pending, parcel))
            return false;
    }
    return true;
}

bool writer_render(const struct writer *writer, struct parcel *parcel)
{
    for (size_t i = 0; writer->render && i < parcel->count; i++)
        if (!writer->render(writer, &parcel->pieces.at[i]))
            return false;
    return true;
}

bool writer_emit(const struct writer *writer, const struct parcel *parcel)
{
    for (size_t i = 0; i < parcel->count; i++) {
        const byte_array *bytes = &parcel->pieces.at[i].bytes;
        if (writer->held ? !spool_append(writer->held, bytes->at, bytes->count)
                         : !sink_write(&writer->sink, bytes))
            return false;
    }
    return true;
}

bool writer_flush(struct writer *writer)
{
    struct parcel parcel = {0};
    bool ok =
        !writer->pending.count || (seal(writer, &writer->pending, &parcel) &&
                                   writer_render(writer, &parcel) && writer_emit(writer, &parcel));

    parcel_free(&parcel);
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

void parcel_free(struct parcel *parcel)
{
    for (size_t i = 0; i < parcel->pieces.count; i++) {
        batch_free(&parcel->pieces.at[i].batch);
        array_free(&parcel->pieces.at[i].bytes);
    }
    array_free(&parcel->pieces);
}
