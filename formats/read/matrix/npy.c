/* NumPy's .npy: a header that spells a Python dictionary, and then the numbers as they lay. */
#include "formats/read/matrix/stored_matrix.h"
#include "lib/base/number.h"
#include "lib/base/simd.h"

#define MAGIC "\x93NUMPY"
#define MAX_HEADER (64 * KIB)

struct npy_reader {
    struct reader base;
    struct source *source;
    const char *file;
    const struct spool *bytes;
    size_t offset; /* of the numbers */
    char *whole;   /* all of them, if they are stored by columns */

    size_t height;
    size_t width;
    bool by_columns;
    bool swapped;
    char kind; /* NumPy's letter: b, i, u or f */
    size_t size;
};

/* What follows `'key':`, up to the end of the header. Its `at` is NULL if there is no such key. */
static struct text find_value(struct text header, const char *key)
{
    const char *at = memmem(header.at, header.length, key, strlen(key));
    struct text rest = {at, at ? (size_t)(header.at + header.length - at) : 0};

    if (at)
        text_split(&rest, ':');
    return rest.at ? text_trim(rest) : rest;
}

/* Such as '<f4'. */
static bool parse_type(struct npy_reader *reader, struct text value)
{
    static const char *const known[] = {"b1", "i1", "i2", "i4", "i8", "u1", "u2",
                                        "u4", "u8", "f2", "f4", "f8", NULL};

    if (value.length < 2 || (*value.at != '\'' && *value.at != '"'))
        return fail("it holds records with fields, which are not read; save it as CSV, or as an "
                    "array of floats");
    struct text rest = {value.at + 1, value.length - 1};
    struct text type = text_split(&rest, *value.at);
    if (type.length != 3 || !*type.at || !strchr("<>|=", *type.at) ||
        !known[text_find_name((struct text){type.at + 1, 2}, known)])
        return fail("its type is '%.*s', and only floats of up to 64 bits, integers and booleans "
                    "are read; save it with astype(float)",
                    TEXT_ARGS(type));
    reader->swapped = *type.at == '>';
    reader->kind = type.at[1];
    reader->size = (size_t)(type.at[2] - '0');
    return true;
}

static bool fail_header(void)
{
    return fail("its NumPy header is damaged or cut short; make or fetch it again");
}

/* Such as (90, 16), or (90,) for one column. Python 2 wrote an L after each. */
static bool parse_shape(struct npy_reader *reader, struct text value)
{
    size_t dimensions = 0;

    if (!text_starts_with(value, "("))
        return fail_header();
    value = (struct text){value.at + 1, value.length - 1};
    reader->width = 1;
    for (struct text sizes = text_split(&value, ')'); sizes.at; dimensions++) {
        struct text word = text_trim(text_split(&sizes, ','));
        if (!word.length && !sizes.at)
            break;
        struct number size = number_parse(text_split(&word, 'L'));
        if (size.spelling != SPELLING_INTEGER || size.integer < 0)
            return fail_header();
        *(dimensions ? &reader->width : &reader->height) = (size_t)size.integer;
    }
    return dimensions == 1 || dimensions == 2 ||
           fail("it has %zu dimensions, and a matrix has two; save it with reshape(rows, -1)",
                dimensions);
}

static bool parse_header(struct npy_reader *reader, struct text header)
{
    struct text type = find_value(header, "descr");
    struct text order = find_value(header, "fortran_order");

    reader->by_columns = text_starts_with(order, "True");
    if (!type.at || !(reader->by_columns || text_starts_with(order, "False")))
        return fail_header();
    return parse_type(reader, type) && parse_shape(reader, find_value(header, "shape"));
}

/* After the version comes the length of the dictionary: two bytes in version 1, and then four. */
static bool read_header(struct npy_reader *reader)
{
    if (!source_peek(reader->source, MAX_HEADER))
        return false;
    struct text start = source_window(reader->source);
    uint32_t length = 0;

    if (start.length < 12)
        return fail_header();
    unsigned version = (unsigned char)start.at[6];
    if (version < 1 || version > 3)
        return fail("it is in version %u of NumPy's format, and only 1 to 3 are read", version);
    size_t prefix = version == 1 ? 10 : 12;
    memcpy(&length, start.at + 8, prefix - 8);
    reader->offset = prefix + length;
    if (reader->offset > MIN(start.length, MAX_HEADER))
        return fail_header();
    return parse_header(reader, (struct text){start.at + prefix, length});
}

static bool check_size(const struct npy_reader *reader)
{
    double stated = (double)reader->height * (double)reader->width * (double)reader->size;
    size_t present = spool_size(reader->bytes) - MIN(reader->offset, spool_size(reader->bytes));

    if ((double)present != stated)
        return fail("its shape of %zu by %zu needs %.0f bytes of numbers, and it has %zu; %s",
                    reader->height, reader->width, stated, present,
                    (double)present < stated ? "it was cut short, so make or fetch it again"
                                             : "save each array in a file of its own");
    if (!reader->width)
        return fail("the array has no columns");
    return (reader->width <= MAX_COLUMNS ||
            fail("it has more than the limit of %zu columns", MAX_COLUMNS)) &&
           (!reader->by_columns || memory_check_fits(stated, "an array in Fortran's order"));
}

static bool find_numbers(struct npy_reader *reader)
{
    if (!(reader->bytes = source_whole(reader->source)) || !check_size(reader))
        return false;
    size_t size = reader->height * reader->width * reader->size;
    if (reader->by_columns)
        reader->whole = memory_resize(NULL, size, 1);
    return !reader->whole || spool_read(reader->bytes, reader->offset, reader->whole, size);
}

ALWAYS_INLINE double float_of_bits(uint64_t bits, size_t size)
{
    union {
        uint64_t bits;
        double eight;
        float four;
    } number = {bits};

    if (size != 2)
        return size == 8 ? number.eight : number.four;
    /* Moved into a double's fields, a half is 2^(1023 - 15) too small, unless it is not finite. */
    uint64_t not_finite = (bits & 0x7c00) == 0x7c00 ? 0x7ffULL << 52 : 0;
    number.bits = bits >> 15 << 63 | not_finite | (bits & 0x7fff) << 42;
    return number.eight * 0x1p1008;
}

/* Converts a run of numbers to every `step`th double. False if one does not fit. */
ALWAYS_INLINE bool convert_sized(const struct npy_reader *reader, size_t size, const char *from,
                                 size_t count, double *to, size_t step)
{
    size_t spare = 64 - 8 * size;
    bool swapped = reader->swapped;
    char kind = reader->kind;

    for (size_t i = 0; i < count; i++) {
        uint64_t bits = 0;
        memcpy(&bits, from + i * size, size);
        bits = swapped ? __builtin_bswap64(bits) >> spare : bits;
        if (kind == 'f') {
            to[i * step] = float_of_bits(bits, size);
            continue;
        }
        int64_t integer = kind == 'i' ? (int64_t)(bits << spare) >> spare : (int64_t)bits;
        if (integer > MOST_EXACT_INTEGER || integer < (kind == 'i' ? -MOST_EXACT_INTEGER : 0))
            return fail_inexact_integer();
        to[i * step] = (double)integer;
    }
    return true;
}

static bool convert(const struct npy_reader *reader, const char *from, size_t count, double *to,
                    size_t step)
{
    switch (reader->size) {
    case 1:
        return convert_sized(reader, 1, from, count, to, step);
    case 2:
        return convert_sized(reader, 2, from, count, to, step);
    case 4:
        return convert_sized(reader, 4, from, count, to, step);
    default:
        return convert_sized(reader, 8, from, count, to, step);
    }
}

static bool read_rows(const struct npy_reader *reader, size_t first, size_t count, double *cells)
{
    size_t row_size = reader->width * reader->size;
    char *bytes = memory_resize(NULL, count, row_size);
    bool ok =
        spool_read(reader->bytes, reader->offset + first * row_size, bytes, count * row_size) &&
        convert(reader, bytes, count * reader->width, cells, 1);

    free(bytes);
    return ok;
}

static bool pick_rows(const struct npy_reader *reader, size_t first, size_t count, double *cells)
{
    for (size_t c = 0; c < reader->width; c++)
        if (!convert(reader, reader->whole + (c * reader->height + first) * reader->size, count,
                     cells + c, reader->width))
            return false;
    return true;
}

static bool fetch(struct reader *base, struct pending_batch *pending)
{
    const struct npy_reader *reader = (struct npy_reader *)base;
    size_t rows = divide_up(BATCH_WEIGHT, (reader->width + 2) * sizeof(double));

    reader_promise(base, pending, MIN(rows, reader->height - base->records));
    return true;
}

static bool decode(const struct reader *base, struct pending_batch *pending)
{
    const struct npy_reader *reader = (const struct npy_reader *)base;
    struct column *values = batch_column(&pending->batch, 0);
    size_t count = pending_batch_promised(pending);
    double *cells = array_extend(&values->reals, count * reader->width);

    for (size_t row = 0; row < count; row++)
        column_end_list(values, reader->width);
    batch_end_records(&pending->batch, count, pending->position + 1);
    return (reader->whole ? pick_rows : read_rows)(reader, pending->position, count, cells) ||
           fail_at("%s", reader->file);
}

static void close_reader(struct reader *base)
{
    struct npy_reader *reader = (struct npy_reader *)base;

    source_close(reader->source);
    free(reader->whole);
}

static bool probe(struct input *input, bool *found)
{
    *found = input->source && text_starts_with(source_window(input->source), MAGIC) &&
             !(input->options.want == WANT_DOCUMENTS && input->count > 1);
    return true;
}

static struct reader *open_npy(struct input *input)
{
    struct npy_reader *reader = memory_zeroed(1, sizeof *reader);

    reader->base = (struct reader){.fetch = fetch, .decode = decode, .close = close_reader};
    reader->source = input->source;
    reader->file = input_file_name(input);
    if (matrix_check_alone(input) &&
        ((read_header(reader) && find_numbers(reader)) || fail_at("%s", reader->file))) {
        stored_matrix_head(&(struct stored_matrix){.entries.width = reader->width, .dense = true},
                           &reader->base.head);
        return &reader->base;
    }
    reader_close(&reader->base);
    return NULL;
}

const struct input_format npy_format = {.title = "a NumPy array",
                                        .level = LEVEL_BYTES,
                                        .excludes = MATRIX_EXCLUDES | OPTION_NA | OPTION_ENCODING,
                                        .probe = probe,
                                        .open = open_npy};
