#include "formats/record/table.h"
#include "formats/stream/rows.h"
#include "formats/stream/wire.h"

struct encoder {
    const struct batch *batch;
    byte_array *out;
    size_t payload;     /* where it starts in `out` */
    size_array offsets; /* of each int column's list so far; 0 for the other columns */
    integer_array sizes;
};

static void put_missing(byte_array *out, const struct column *column)
{
    const byte_array *flags = &column->missing;
    bool any = flags->count && memchr(flags->at, true, flags->count);

    wire_put_varint(out, any);
    if (!any)
        return;
    size_t size = divide_up(column->count, 8);
    uint8_t *bits = memset(array_extend(out, size), 0, size);
    for (size_t row = 0; row < flags->count; row++)
        bits[row / 8] |= (uint8_t)(flags->at[row] << row % 8);
}

/* A bicluster's seed and sizes are its id, n_rows and n_cols over again. */
static void put_or_repeat(struct encoder *encoder, const int64_t *values)
{
    size_t count = encoder->batch->count;

    for (size_t c = 0; c < encoder->offsets.count; c++) {
        const int64_t *earlier = batch_column(encoder->batch, c)->integers.at;
        if (encoder->offsets.at[c] && memcmp(earlier, values, count * sizeof *values) == 0) {
            wire_put_repeat(encoder->out, encoder->offsets.at[c]);
            return;
        }
    }
    wire_put_integers(encoder->out, values, count);
}

static void put_sizes(struct encoder *encoder, const struct column *column)
{
    int64_t *sizes = array_resize(&encoder->sizes, column->count);

    for (size_t row = 0; row < column->count; row++)
        sizes[row] = (int64_t)column_size(column, row);
    put_or_repeat(encoder, sizes);
}

/* Gives up, writing nothing, once it has taken more than `limit` bytes. */
static bool put_gaps(byte_array *out, const struct column *column, size_t limit)
{
    size_t start = out->count;

    wire_put_varint(out, SETS_GAPS);
    for (size_t row = 0; row < column->count; row++) {
        const uint32_t *indices = column_indices(column, row);
        size_t size = column_size(column, row);
        char *at = array_reserve(out, 5 * size + 1);
        for (uint32_t i = 0, next = 0; i < size; next = indices[i++] + 1) {
            uint32_t gap = indices[i] - next;
            uint32_t second = gap >= 0x80;
            if (gap >= 0x4000) {
                at = wire_encode_varint(at, gap);
                continue;
            }
            /* One byte or two cannot be predicted, so there is no branch on it. */
            uint16_t both = (uint16_t)((gap & 0x7f) | second << 7 | gap >> 7 << 8);
            memcpy(at, &both, sizeof both);
            at += 1 + second;
        }
        out->count = (size_t)(at - out->at);
        if (out->count - start > limit + 1) {
            out->count = start;
            return false;
        }
    }
    return true;
}

static void put_bitmaps(byte_array *out, const struct column *column, size_t bytes)
{
    wire_put_varint(out, SETS_BITMAPS);
    memset(array_reserve(out, column->count * bytes + 8), 0, column->count * bytes + 8);
    for (size_t row = 0; row < column->count; row++, out->count += bytes) {
        const uint32_t *index = column_indices(column, row);
        const uint32_t *end = index + column_size(column, row);
        while (index < end) {
            size_t w = *index / 64;
            uint64_t word = 0;
            for (; index < end && *index / 64 == w; index++)
                word |= (uint64_t)1 << *index % 64;
            memcpy(out->at + out->count + 8 * w, &word, sizeof word);
        }
    }
}

static void put_indices(byte_array *out, const struct column *column, const struct table *labels)
{
    size_t bytes = divide_up(labels->records.count, 8);
    size_t as_bitmaps = column->count * bytes;

    if (as_bitmaps < column->indices.count || !put_gaps(out, column, as_bitmaps))
        put_bitmaps(out, column, bytes);
}

static void put_column(struct encoder *encoder, const struct column *column)
{
    enum type type = column->field->type;
    byte_array *out = encoder->out;

    put_missing(out, column);
    size_t offset = out->count - encoder->payload;
    if (type == TYPE_INT || type == TYPE_NOMINAL)
        wire_put_integers(out, column->integers.at, column->count);
    if (type == TYPE_STRING || type == TYPE_SET || type == TYPE_SPARSE)
        put_sizes(encoder, column);
    if (type == TYPE_STRING)
        bytes_put(out, column->text.at, column->text.count);
    if (column->field->seeding)
        put_or_repeat(encoder, column->integers.at);
    else if (column->field->labels && type != TYPE_DENSE)
        put_indices(out, column, column->field->labels);
    if (type == TYPE_FLOAT || type_is_vector(type))
        wire_put_reals(out, column->reals.at, column->reals.count);
    if (encoder->offsets.count < 16)
        array_push(&encoder->offsets, type == TYPE_INT ? offset : 0);
}

bool rows_encode(const struct batch *batch, byte_array *out)
{
    struct encoder encoder = {.batch = batch, .out = out, .payload = out->count};
    size_t values = batch->count * batch->width;

    for (size_t c = 0; c < batch->width; c++)
        if (batch_column(batch, c)->field->labels)
            values += batch_column(batch, c)->starts.at[batch->count];
    if (values > ROWS_MAX_VALUES)
        return fail("a record holds more than the limit of %zu values", ROWS_MAX_VALUES);

    wire_put_varint(out, batch->count);
    wire_put_integers(out, batch->origins.at, batch->count);
    for (size_t c = 0; c < batch->width; c++)
        put_column(&encoder, batch_column(batch, c));
    array_free(&encoder.offsets);
    array_free(&encoder.sizes);
    return true;
}
