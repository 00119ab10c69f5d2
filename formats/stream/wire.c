#include "formats/stream/wire.h"

#include "kernels/planes.h"
#include "lib/base/bits.h"
#include "lib/base/number.h"

enum integer_form { INTEGERS_PLAIN, INTEGERS_DELTA, INTEGERS_REPEAT };
enum real_form { REALS_RAW, REALS_DECIMAL };

enum { MAX_DECIMALS = 15 };

const uint8_t *wire_get_bytes(struct cursor *cursor, size_t size)
{
    if (cursor->bad || size > cursor_left(cursor)) {
        cursor_fail(cursor);
        return NULL;
    }
    cursor->at += size;
    return cursor->at - size;
}

uint64_t wire_get_varint(struct cursor *cursor, uint64_t largest)
{
    uint64_t value = 0;

    for (unsigned shift = 0; shift < 64 && cursor_left(cursor); shift += 7) {
        uint8_t byte = *cursor->at++;
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (value > largest)
            break;
        if (byte < 0x80)
            return value;
    }
    return cursor_fail(cursor);
}

uint64_t wire_get_word(struct cursor *cursor)
{
    uint64_t value = 0;
    const uint8_t *bytes = wire_get_bytes(cursor, sizeof value);

    if (bytes)
        memcpy(&value, bytes, sizeof value);
    return value;
}

char *wire_get_name(struct cursor *cursor)
{
    size_t length = wire_get_varint(cursor, SIZE_MAX);
    const char *name = (const char *)wire_get_bytes(cursor, length);

    if (name && memchr(name, '\0', length))
        cursor_fail(cursor);
    return text_copy((struct text){name, name ? length : 0});
}

void wire_put_varint(byte_array *out, uint64_t value)
{
    char *end = wire_encode_varint(array_reserve(out, 10), value);

    out->count = (size_t)(end - out->at);
}

void wire_put_word(byte_array *out, uint64_t value)
{
    bytes_put(out, &value, sizeof value);
}

void wire_put_text(byte_array *out, struct text text)
{
    wire_put_varint(out, text.length);
    bytes_put_text(out, text);
}

/* Signed numbers alternate, 0 -1 1 -2, so that small ones are short. All arithmetic wraps. */
static void put_signed(byte_array *out, uint64_t value)
{
    wire_put_varint(out, value << 1 ^ -(value >> 63));
}

static uint64_t get_signed(struct cursor *cursor)
{
    uint64_t folded = wire_get_varint(cursor, UINT64_MAX);

    return folded >> 1 ^ -(folded & 1);
}

static unsigned range_bits(struct integer_range range)
{
    return range.low < range.high ? word_width((uint64_t)range.high - (uint64_t)range.low) : 0;
}

/* Bytes of one significance are stored together: they decode in SIMD, and compress far better. */
void wire_put_integers(byte_array *out, const int64_t *signed_values, size_t count)
{
    struct planes_kernels kernels = SIMD_PICK(planes);
    const uint64_t *values = (const uint64_t *)signed_values;
    struct integer_range plain =
        count ? kernels.range(values, count, false) : (struct integer_range){0};
    struct integer_range steps = kernels.range(values, count - (count > 0), true);
    bool delta = range_bits(steps) < range_bits(plain);
    size_t width = divide_up(range_bits(delta ? steps : plain), 8);
    uint64_t base = (uint64_t)(delta ? steps.low : plain.low);

    wire_put_varint(out, delta ? INTEGERS_DELTA : INTEGERS_PLAIN);
    wire_put_varint(out, width);
    put_signed(out, base);
    if (delta)
        put_signed(out, values[0]);
    count -= delta;
    kernels.split(values, count, delta, base, width, (uint8_t *)array_extend(out, width * count));
}

void wire_put_repeat(byte_array *out, size_t offset)
{
    wire_put_varint(out, INTEGERS_REPEAT);
    wire_put_varint(out, offset);
}

static bool get_planes(struct cursor *cursor, bool delta, uint64_t *values, size_t count)
{
    size_t width = wire_get_varint(cursor, 8);
    uint64_t base = get_signed(cursor);

    if (delta && !count)
        return cursor_fail(cursor);
    uint64_t first = delta ? get_signed(cursor) : 0;
    count -= delta;
    const uint8_t *plane = wire_get_bytes(cursor, width * count);
    if (!plane || !values)
        return plane;
    if (delta)
        *values = first;
    SIMD_PICK(planes).join(plane, count, base, width, values + delta);
    for (uint64_t i = 1, sum = first; delta && i <= count; i++)
        values[i] = sum += values[i];
    return true;
}

bool wire_get_integers(struct cursor *cursor, int64_t *values, size_t count)
{
    size_t here = (size_t)(cursor->at - cursor->start);
    uint64_t form = wire_get_varint(cursor, INTEGERS_REPEAT);

    if (form != INTEGERS_REPEAT)
        return get_planes(cursor, form, (uint64_t *)values, count);
    size_t offset = wire_get_varint(cursor, here);
    struct cursor earlier = {cursor->start, cursor->start + offset, cursor->start + here,
                             cursor->bad};
    form = wire_get_varint(&earlier, INTEGERS_DELTA);
    return get_planes(&earlier, form, (uint64_t *)values, count) || cursor_fail(cursor);
}

/*
 * The decimals that write every value exactly, or -1.
 * The value that ruled out one count of them is the first to be tried with the next.
 */
static int scale_all(const double *values, size_t count, int64_t *scaled)
{
    enum { BLOCK = 64 };
    struct planes_kernels kernels = SIMD_PICK(planes);
    size_t failed = 0;

    for (int decimals = 0; decimals <= MAX_DECIMALS; decimals++) {
        double scale = powers_of_ten[decimals];
        size_t done = 0;
        if (count && !kernels.scale(values + failed, 1, scale, scaled))
            continue;
        while (done < count &&
               kernels.scale(values + done, MIN(count - done, BLOCK), scale, scaled + done))
            done += BLOCK;
        if (done >= count)
            return decimals;
        for (failed = done; kernels.scale(values + failed, 1, scale, scaled);)
            failed++;
    }
    return -1;
}

/* Gives each NaN a number under all the others, and gives that number. */
static int64_t fill_gaps(int64_t *scaled, size_t count)
{
    struct integer_range range = SIMD_PICK(planes).range((const uint64_t *)scaled, count, false);
    int64_t gap = range.low == SCALED_NAN ? 0 : range.low - 1;

    for (size_t i = 0; range.high == SCALED_NAN && i < count; i++)
        scaled[i] = scaled[i] == SCALED_NAN ? gap : scaled[i];
    return gap;
}

/* Measurements were mostly written with a few decimals, and take two or three bytes that way. */
void wire_put_reals(byte_array *out, const double *values, size_t count)
{
    int64_t *scaled = memory_resize(NULL, count, sizeof *scaled);
    int decimals = scale_all(values, count, scaled);

    wire_put_varint(out, decimals < 0 ? REALS_RAW : REALS_DECIMAL);
    if (decimals < 0) {
        bytes_put(out, values, count * sizeof *values);
    } else {
        wire_put_varint(out, (uint64_t)decimals);
        put_signed(out, (uint64_t)fill_gaps(scaled, count));
        wire_put_integers(out, scaled, count);
    }
    free(scaled);
}

bool wire_get_reals(struct cursor *cursor, double *values, size_t count)
{
    if (wire_get_varint(cursor, REALS_DECIMAL) == REALS_RAW) {
        const uint8_t *raw = wire_get_bytes(cursor, count * sizeof *values);
        if (raw && values)
            memcpy(values, raw, count * sizeof *values);
        return raw;
    }
    double scale = powers_of_ten[wire_get_varint(cursor, MAX_DECIMALS)];
    int64_t gap = (int64_t)get_signed(cursor);
    if (!values)
        return wire_get_integers(cursor, NULL, count);
    int64_t *scaled = memory_resize(NULL, count, sizeof *scaled);
    bool ok = wire_get_integers(cursor, scaled, count);

    if (ok)
        SIMD_PICK(planes).unscale(scaled, count, scale, gap, values);
    free(scaled);
    return ok;
}
