#include "formats/record/table.h"
#include "formats/stream/rows.h"
#include "formats/stream/wire.h"

struct decoder {
    struct cursor cursor;
    size_t count;
    size_t values_left;
    const uint8_t *missing; /* the column's bitmap, if it has one */
    integer_array sizes;
    bool explained; /* a fault has been given its own message */
};

static bool is_missing(const struct decoder *decoder, size_t row)
{
    return decoder->missing && decoder->missing[row / 8] >> row % 8 & 1;
}

static bool count_values(struct decoder *decoder, size_t values)
{
    if (values > decoder->values_left)
        return false;
    decoder->values_left -= values;
    return true;
}

static void get_bitmap_of_missing(struct decoder *decoder)
{
    bool any = wire_get_varint(&decoder->cursor, 1);

    decoder->missing = any ? wire_get_bytes(&decoder->cursor, divide_up(decoder->count, 8)) : NULL;
}

static void add_flags(const struct decoder *decoder, struct column *column)
{
    array_pad(&column->missing, column->count);
    char *flags = array_extend(&column->missing, decoder->count);
    for (size_t row = 0; row < decoder->count; row++)
        flags[row] = (char)is_missing(decoder, row);
}

/* Appends the lists' ends, and gives their total size. */
static bool get_sizes(struct decoder *decoder, struct column *column, size_t *total)
{
    const struct field *field = column->field;
    size_t largest = field->labels ? field->labels->records.count : cursor_left(&decoder->cursor);
    int64_t *sizes = array_resize(&decoder->sizes, decoder->count);
    size_t *ends = array_extend(&column->starts, decoder->count);
    size_t start = ends[-1];
    size_t end = start;

    if (field->type == TYPE_DENSE)
        for (size_t row = 0; row < decoder->count; row++)
            sizes[row] = is_missing(decoder, row) ? 0 : (int64_t)largest;
    else if (!wire_get_integers(&decoder->cursor, sizes, decoder->count))
        return false;
    for (size_t row = 0; row < decoder->count; row++) {
        if ((size_t)sizes[row] > (is_missing(decoder, row) ? 0 : largest))
            return false;
        ends[row] = end += (size_t)sizes[row];
    }
    *total = end - start;
    return !field->labels || count_values(decoder, *total);
}

static bool get_text(struct decoder *decoder, struct column *column, size_t total)
{
    const uint8_t *text = wire_get_bytes(&decoder->cursor, total);

    if (text)
        bytes_put(&column->text, text, total);
    return text;
}

static bool fail_index(struct decoder *decoder, const struct column *column, size_t index)
{
    const struct table *labels = column->field->labels;

    decoder->explained = true;
    return fail("column '%s' has index %zu, outside table '%s' of %zu", column->field->name,
                index + 1, labels->name, labels->records.count);
}

/* Decodes one set, and gives one more than its last index. */
static size_t get_gaps(struct cursor *cursor, uint32_t *indices, size_t size)
{
    enum { AT_ONCE = 4 }; /* gaps of one or two bytes, from one word, with no branch on which */
    const uint8_t *at = cursor->at;
    size_t next = 0;

    for (size_t i = 0; i < size;) {
        uint64_t word = UINT64_MAX;
        if (cursor->end - at >= 8)
            memcpy(&word, at, sizeof word);
        if (word & word >> 8 & 0x8080808080808080) {
            cursor->at = at;
            next += wire_get_varint(cursor, UINT32_MAX);
            if (cursor->bad)
                return 0;
            at = cursor->at;
            indices[i++] = (uint32_t)next++;
            continue;
        }
        for (size_t k = 0; k < AT_ONCE && i < size; k++) {
            uint64_t second = word >> 7 & 1;
            next += (word & 0x7f) | (word >> 1 & 0x3f80 & -second);
            indices[i++] = (uint32_t)next++;
            at += 1 + second;
            word = second ? word >> 16 : word >> 8;
        }
    }
    cursor->at = at;
    return next;
}

static size_t get_bitmap(struct cursor *cursor, size_t bytes, uint32_t *indices, size_t size)
{
    const uint8_t *bitmap = wire_get_bytes(cursor, bytes);
    uint32_t *out = indices;

    for (size_t at = 0; bitmap && at < bytes; at += 8) {
        uint64_t word = 0;
        if (at + 8 <= bytes)
            memcpy(&word, bitmap + at, 8);
        else
            for (size_t i = at; i < bytes; i++)
                word |= (uint64_t)bitmap[i] << 8 * (i - at);
        out = word_list(word, 8 * at, out);
        if (out > indices + size)
            break;
    }
    if (out != indices + size)
        return cursor_fail(cursor);
    return size ? (size_t)out[-1] + 1 : 0;
}

static bool get_indices(struct decoder *decoder, struct column *column, size_t total)
{
    struct cursor *cursor = &decoder->cursor;
    size_t bound = column->field->labels->records.count;
    bool bitmaps = wire_get_varint(cursor, SETS_BITMAPS);

    /* A bitmap is found to have too many ones only after a word of them. */
    uint32_t *out = array_reserve(&column->indices, total + 64);
    column->indices.count += total;
    for (size_t row = 0; row < decoder->count && !cursor->bad; row++) {
        size_t size = (size_t)decoder->sizes.at[row];
        size_t end = bitmaps ? get_bitmap(cursor, divide_up(bound, 8), out, size)
                             : get_gaps(cursor, out, size);
        if (end > bound)
            return fail_index(decoder, column, end - 1);
        out += size;
    }
    return !cursor->bad;
}

static bool get_seeds(struct decoder *decoder, struct column *column)
{
    size_t rows = column->field->seeds->records.count;
    int64_t *seeds = array_extend(&column->integers, decoder->count);

    if (!wire_get_integers(&decoder->cursor, seeds, decoder->count))
        return false;
    for (size_t row = 0; row < decoder->count; row++)
        if ((size_t)seeds[row] >= rows * rows && !is_missing(decoder, row))
            return false;
    return true;
}

static bool get_floats(struct decoder *decoder, struct column *column)
{
    double *values = array_extend(&column->reals, decoder->count);

    if (!wire_get_reals(&decoder->cursor, values, decoder->count))
        return false;
    for (size_t byte = 0; decoder->missing && 8 * byte < decoder->count; byte++)
        for (unsigned bits = decoder->missing[byte]; bits; bits &= bits - 1)
            if (8 * byte + word_first(bits) < decoder->count)
                values[8 * byte + word_first(bits)] = NAN;
    return true;
}

static bool get_values(struct decoder *decoder, struct column *column)
{
    struct cursor *cursor = &decoder->cursor;
    enum type type = column->field->type;
    size_t total;

    if (type == TYPE_INT || type == TYPE_NOMINAL)
        return wire_get_integers(cursor, array_extend(&column->integers, decoder->count),
                                 decoder->count);
    if (type == TYPE_FLOAT)
        return get_floats(decoder, column);
    if (!get_sizes(decoder, column, &total))
        return false;
    if (type == TYPE_STRING)
        return get_text(decoder, column, total);
    if (column->field->seeding)
        return get_seeds(decoder, column);
    return (type == TYPE_DENSE || get_indices(decoder, column, total)) &&
           (type == TYPE_SET || wire_get_reals(cursor, array_extend(&column->reals, total), total));
}

/* Of a column of numbers or texts. */
static bool skip_values(struct decoder *decoder, enum type type)
{
    struct cursor *cursor = &decoder->cursor;
    size_t total = 0;

    if (type == TYPE_FLOAT)
        return wire_get_reals(cursor, NULL, decoder->count);
    if (type != TYPE_STRING)
        return wire_get_integers(cursor, NULL, decoder->count);
    int64_t *sizes = array_resize(&decoder->sizes, decoder->count);
    if (!wire_get_integers(cursor, sizes, decoder->count))
        return false;
    for (size_t row = 0; row < decoder->count; row++)
        total += (size_t)sizes[row];
    return wire_get_bytes(cursor, total);
}

static bool get_column(struct decoder *decoder, struct column *column, bool used)
{
    enum type type = column->field->type;

    get_bitmap_of_missing(decoder);
    if (!used && !type_has_labels(type)) {
        column_add_all_missing(column, decoder->count);
        return skip_values(decoder, type);
    }
    if (decoder->missing && type != TYPE_FLOAT)
        add_flags(decoder, column);
    column->count += decoder->count;
    return get_values(decoder, column);
}

bool rows_decode_used(const byte_array *payload, const byte_array *used, struct batch *batch)
{
    struct decoder decoder = {.cursor = cursor_of(payload), .values_left = ROWS_MAX_VALUES};
    size_t count = decoder.count = wire_get_varint(&decoder.cursor, ROWS_MAX_RECORDS);

    bool ok = count_values(&decoder, count * batch->width) &&
              wire_get_integers(&decoder.cursor, array_extend(&batch->origins, count), count);
    for (size_t c = 0; ok && c < batch->width; c++)
        ok = get_column(&decoder, batch_column(batch, c), c >= used->count || used->at[c]);
    batch->count += count;
    array_free(&decoder.sizes);
    if (ok && !decoder.cursor.bad && !cursor_left(&decoder.cursor))
        return true;
    return decoder.explained ? fail_at("damaged stream")
                             : fail("damaged stream: a ROWS chunk is malformed");
}

bool rows_decode(const byte_array *payload, struct batch *batch)
{
    return rows_decode_used(payload, &(byte_array){0}, batch);
}

size_t rows_count(const byte_array *payload)
{
    struct cursor cursor = cursor_of(payload);

    return wire_get_varint(&cursor, ROWS_MAX_RECORDS);
}
