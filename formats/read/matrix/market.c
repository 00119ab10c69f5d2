#include "formats/read/matrix/market.h"

#include "lib/base/number.h"
#include "lib/base/simd.h"

/* A line of a 10x matrix has about 13 bytes. */
#define BLOCK_SIZE (12 * BLOCK_ENTRIES)

enum symmetry { GENERAL, SYMMETRIC, SKEW_SYMMETRIC, HERMITIAN, SYMMETRIES };

/* Where entries lie, as bits. */
enum { BELOW = 1, ABOVE = 2, ON_DIAGONAL = 4 };

struct text_block {
    byte_array text;
    size_t lines;
    bool last;
    bool parsed;
    struct error error; /* if not; its line is known only once the blocks before are counted */
};

struct market {
    struct scanner scanner;
    struct market_layout layout;
    enum symmetry symmetry;
    bool transposed;
    size_t stated; /* entries */
    size_t seen;
    unsigned sides;
    struct dense_cursor cursor;

    struct pipeline pipeline;
    struct gather *gather;
    struct text_block *blocks;
    bool ended;
    byte_array unfinished; /* the start of a line that the latest block ended in */
};

static bool is_banner(struct text word)
{
    return text_is_any_case(word, "%%MatrixMarket") || text_is_any_case(word, "%MatrixMarket");
}

/* Whatever follows the word: a banner that is spoilt is to be refused, and is no table's title. */
bool market_recognise(const struct source *source)
{
    struct text start = text_trim(source_window(source));
    size_t length = strlen(text_starts_with(start, "%%") ? "%%MatrixMarket" : "%MatrixMarket");

    return is_banner((struct text){start.at, MIN(start.length, length)});
}

/* The place of the next word among the names, in any case. */
static bool take_keyword(struct text *line, const char *const *names, const char *expected,
                         size_t *place)
{
    struct text word = text_take_word(line);

    for (*place = 0; names[*place]; ++*place)
        if (text_is_any_case(word, names[*place]))
            return true;
    return fail("the first line has '%.*s', where only %s can be read", TEXT_ARGS(word), expected);
}

static bool parse_banner(struct market *market, struct text line)
{
    static const char *const objects[] = {"matrix", NULL};
    static const char *const forms[] = {"coordinate", "array", NULL};
    static const char *const fields[] = {"pattern",          "real", "double", "integer",
                                         "unsigned-integer", NULL};
    static const char *const symmetries[] = {"general", "symmetric", "skew-symmetric", "hermitian",
                                             NULL};
    size_t object, form, field, symmetry;

    if (!is_banner(text_take_word(&line)))
        return fail("a Matrix Market file starts with the word %%%%MatrixMarket");
    if (!take_keyword(&line, objects, "a matrix", &object) ||
        !take_keyword(&line, forms, "coordinate or array", &form) ||
        !take_keyword(&line, fields, "real, integer or pattern", &field) ||
        !take_keyword(&line, symmetries, "general, symmetric or skew-symmetric", &symmetry))
        return false;
    market->layout = (struct market_layout){.array = form == 1, .pattern = field == 0};
    market->symmetry = (enum symmetry)symmetry;
    return !(market->layout.array && market->layout.pattern) ||
           fail("an array has values, and so cannot be a pattern");
}

static bool take_size(struct text *line, size_t *size)
{
    struct number number = number_parse(text_take_word(line));
    bool whole = number_is_plain(number) && number.real == floor(number.real) && number.real >= 0 &&
                 number.real < 0x1p63;

    *size = whole ? (size_t)number.real : 0;
    return whole;
}

static bool parse_sizes(struct market *market, struct text line)
{
    struct market_layout *layout = &market->layout;
    bool skew = market->symmetry == SKEW_SYMMETRIC;

    if (!take_size(&line, &layout->height) || !take_size(&line, &layout->width) ||
        !(layout->array || take_size(&line, &market->stated)) || text_take_word(&line).length)
        return fail("expected the numbers of %s",
                    layout->array ? "rows and columns" : "rows, columns and entries");
    if (market->symmetry && layout->height != layout->width)
        return fail("a symmetric matrix is square, and this is %zu by %zu", layout->height,
                    layout->width);
    if (layout->array && __builtin_mul_overflow(layout->height, layout->width, &market->stated))
        market->stated = SIZE_MAX;
    if (!gather_check_shape(layout->height, layout->width, market->stated))
        return false;
    market->cursor = (struct dense_cursor){layout->height, .row = skew};
    if (layout->array && market->symmetry) {
        market->cursor.triangle = skew ? TRIANGLE_STRICTLY_LOWER : TRIANGLE_LOWER;
        market->stated = (market->stated - layout->height) / 2 + (skew ? 0 : layout->height);
    }
    return true;
}

static bool read_header(struct market *market)
{
    struct scanner *scanner = &market->scanner;

    if (!scanner_next(scanner))
        return false;
    if (!parse_banner(market, scanner_first_cell(scanner)))
        return fail_in_row(scanner);
    do {
        if (!scanner_next_filled(scanner))
            return false;
    } while (text_starts_with(scanner_first_cell(scanner), "%"));
    return parse_sizes(market, scanner_first_cell(scanner)) || fail_in_row(scanner);
}

/* The length of its whole lines. A CR at the very end may yet be followed by its LF. */
static size_t whole_lines(const byte_array *text)
{
    size_t length = text->count - (text->at[text->count - 1] == '\r');

    while (length && !is_break(text->at[length - 1]))
        length--;
    return length;
}

static bool read_block(void *context, size_t slot)
{
    struct market *market = context;
    byte_array *text = &market->blocks[slot].text;
    size_t got;

    if ((market->pipeline.exhausted = market->ended))
        return true;
    text->count = 0;
    bytes_put(text, market->unfinished.at, market->unfinished.count);
    if (!source_read(market->scanner.source, array_reserve(text, BLOCK_SIZE + 1 + MARKET_SLACK),
                     BLOCK_SIZE, &got))
        return fail_at("%s", market->scanner.file);
    text->count += got;
    if ((market->ended = market->blocks[slot].last = got < BLOCK_SIZE))
        bytes_put_char(text, '\n');
    memset(text->at + text->count, 0, MARKET_SLACK);

    size_t length = whole_lines(text);
    market->unfinished.count = 0;
    bytes_put(&market->unfinished, text->at + length, text->count - length);
    text->count = length;
    return length || fail("%s: a line runs past the limit of %zu MiB", market->scanner.file,
                          BLOCK_SIZE / MIB);
}

static bool parse_block(void *context, size_t slot)
{
    struct market *market = context;
    struct text_block *block = &market->blocks[slot];
    struct entries *entries = &market->gather->slots[slot];

    entries_resize(entries, 0);
    block->lines = 0;
    block->parsed = SIMD_PICK(market_parse)(
        &market->layout, (struct text){block->text.at, block->text.count}, entries, &block->lines);
    block->error = *error_latest();
    return true;
}

/* Had it entries on both sides of the diagonal, their mirror images would be added to them. */
static bool check_triangle(struct market *market, const struct entries *entries)
{
    for (size_t i = 0; i < entries->values.count; i++) {
        uint32_t row = entries->rows.at[i];
        uint32_t column = entries->columns.at[i];
        if (entries->values.at[i] != 0)
            market->sides |= row > column ? BELOW : row < column ? ABOVE : ON_DIAGONAL;
    }
    if (market->sides & BELOW && market->sides & ABOVE)
        return fail("%s: a symmetric matrix lists one triangle, and this has entries in both; if "
                    "it lists them all, call it general in its first line",
                    market->scanner.file);
    return market->symmetry != SKEW_SYMMETRIC || !(market->sides & ON_DIAGONAL) ||
           fail("%s: a skew-symmetric matrix has no entries on its diagonal, and this has",
                market->scanner.file);
}

static bool count_block(void *context, size_t slot)
{
    struct market *market = context;
    struct text_block *block = &market->blocks[slot];
    struct entries *entries = &market->gather->slots[slot];

    market->scanner.lines_read += block->lines;
    if (!block->parsed) {
        *error_latest() = block->error;
        return fail_at("%s:%zu", market->scanner.file, market->scanner.lines_read + 1);
    }
    if ((market->seen += entries->values.count) > market->stated)
        return fail("%s: it has more entries than the %zu that it states", market->scanner.file,
                    market->stated);
    if (block->last && market->seen < market->stated)
        return fail("%s: it has %zu of the %zu entries that it states, and so was cut short; make "
                    "or fetch it again",
                    market->scanner.file, market->seen, market->stated);
    if (market->layout.array)
        entries_place(entries, &market->cursor);
    return !market->symmetry || check_triangle(market, entries);
}

static bool orient_block(void *context, size_t slot)
{
    const struct market *market = context;
    struct entries *entries = &market->gather->slots[slot];
    double sign = market->symmetry == SKEW_SYMMETRIC ? -1 : 1;

    for (size_t i = 0, count = entries->values.count; market->symmetry && i < count; i++) {
        if (entries->rows.at[i] == entries->columns.at[i])
            continue;
        array_push(&entries->rows, entries->columns.at[i]);
        array_push(&entries->columns, entries->rows.at[i]);
        array_push(&entries->values, sign * entries->values.at[i]);
    }
    if (market->transposed)
        SWAP(index_array, entries->rows, entries->columns);
    return true;
}

static bool read_entries(struct market *market)
{
    size_t slots = pipeline_slots();

    ALLOCATE(market->blocks, slots);
    pipeline_add_ordered(&market->pipeline, "read", read_block, market);
    pipeline_add_parallel(&market->pipeline, "parse", parse_block, market);
    pipeline_add_ordered(&market->pipeline, "parse", count_block, market);
    pipeline_add_parallel(&market->pipeline, "parse", orient_block, market);
    bool ok = gather_run(market->gather, &market->pipeline);
    for (size_t slot = 0; slot < slots; slot++)
        array_free(&market->blocks[slot].text);
    free(market->blocks);
    array_free(&market->unfinished);
    return ok;
}

static void choose_shape(struct market *market, struct stored_matrix *matrix)
{
    size_t height = market->layout.height;
    size_t width = market->layout.width;

    market->transposed = height != width && matrix->rows && matrix->columns &&
                         matrix->rows->records.count == width &&
                         matrix->columns->records.count == height;
    matrix->entries.height = market->transposed ? width : height;
    matrix->entries.width = market->transposed ? height : width;
    matrix->dense = market->layout.array;
}

bool market_read(struct source *source, const char *file, struct stored_matrix *matrix)
{
    struct market market = {.scanner = {.source = source, .file = file},
                            .gather = &matrix->entries};
    bool ok = read_header(&market);

    array_free(&market.scanner.row.cells);
    if (ok)
        choose_shape(&market, matrix);
    return ok && read_entries(&market);
}
