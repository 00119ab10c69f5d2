/* The quick ways to read numbers and to cut text into rows, against the plain ones. */
#include "formats/infer/grid_numbers.h"
#include "formats/infer/plain_number.h"
#include "formats/read/delimited/record_block.h"
#include "lib/base/random.h"
#include "tests/unit/check.h"

static void draw_text(byte_array *out, struct random *random, const char *alphabet, size_t length)
{
    while (length--)
        bytes_put_char(out, alphabet[random_below(random, strlen(alphabet))]);
}

static void test_decimals(void)
{
    struct random random = random_start(1, 0);
    byte_array text = {0};
    size_t taken = 0;

    for (int i = 0; i < 300000; i++, text.count = 0) {
        size_t length = random_below(&random, 19);
        draw_text(&text, &random,
                  i % 2 ? "-00123456789012345678901234567899." : "-+019.,e/:\xb0\xff ", length);
        draw_text(&text, &random, "7.-,", PLAIN_NUMBER_SLACK + 1);
        struct number wanted = number_parse((struct text){text.at, length});
        struct number got;
        if (!plain_number_parse((struct text){text.at, length}, &got))
            continue;
        taken++;
        CHECK(got.spelling == wanted.spelling && got.real == wanted.real &&
              signbit(got.real) == signbit(wanted.real));
        CHECK(got.spelling == SPELLING_REAL || got.integer == wanted.integer);
    }
    CHECK(taken > 50000);
    array_free(&text);
}

/* Gives how many cells were read. */
static size_t check_grid_numbers(const struct cell_grid *grid, char mark)
{
    uint8_t spellings[GRID_ROWS];
    double values[GRID_ROWS];
    size_t taken = 0;
    size_t empty = 0;

    SIMD_PICK(grid_spellings)(grid, 1, mark, spellings);
    bool all = SIMD_PICK(grid_values)(grid, 1, mark, values);
    for (size_t row = 0; row < grid->rows; row++) {
        struct text text = grid_text(grid, row, 1);
        struct number wanted = number_parse(text);
        CHECK(text.length ? !spellings[row] || spellings[row] == wanted.spelling
                          : spellings[row] == SPELLING_EMPTY);
        empty += !text.length;
        if (isnan(values[row]))
            continue;
        taken++;
        CHECK(spellings[row] && wanted.spelling != (mark == '.' ? SPELLING_COMMA : SPELLING_REAL));
        CHECK(values[row] == wanted.real && signbit(values[row]) == signbit(wanted.real));
    }
    CHECK(all == (taken + empty == grid->rows));
    return taken;
}

static void test_grid_numbers(void)
{
    struct random random = random_start(4, 0);
    struct span spans[2 * 11] = {0};
    byte_array text = {0};
    size_t taken = 0;

    for (size_t i = 0; i < 20000; i++, text.count = 0) {
        size_t rows = 1 + i % 11;
        for (size_t row = 0; row < rows; row++) {
            size_t start = text.count;
            draw_text(&text, &random, "-", random_below(&random, 2));
            draw_text(&text, &random,
                      i % 3 ? "00123456789012345678901234567899.," : "-+09.,e/:\xb0 ",
                      random_below(&random, i % 2    ? 26
                                            : i % 50 ? 5
                                                     : 280));
            spans[2 * row + 1] = span_of_cell(
                (struct cell){.text = {text.at + start, text.count - start}, .quoted = i % 5},
                text.at);
        }
        draw_text(&text, &random, "7.-,", GRID_SLACK);
        taken += check_grid_numbers(&(struct cell_grid){text.at, spans, 2, .rows = rows},
                                    ".,"[i / 2 % 2]);
    }
    CHECK(taken > 25000);
    array_free(&text);
}

/* Doubles that are spelt whole, and the points halfway between them, of which some are exact. */
static void test_long_grid_numbers(void)
{
    enum { ROWS = 6, GRIDS = 10000 };
    struct random random = random_start(5, 0);
    struct span spans[2 * ROWS] = {0};
    byte_array text = {0};
    size_t taken = 0;

    for (size_t i = 0; i < GRIDS; i++, text.count = 0) {
        for (size_t row = 0; row < ROWS; row++) {
            size_t start = text.count;
            uint64_t halves = (UINT64_C(1) << 53) + random_below(&random, (size_t)1 << 53);
            long double value = ldexpl((long double)halves, -8 - (int)random_below(&random, 52));
            bytes_printf(&text, "%#.*Lg", 15 + (int)random_below(&random, 9),
                         i % 2 ? value : -value);
            spans[2 * row + 1] =
                span_of_cell((struct cell){.text = {text.at + start, text.count - start}}, text.at);
        }
        draw_text(&text, &random, "7.-,", GRID_SLACK);
        taken += check_grid_numbers(&(struct cell_grid){text.at, spans, 2, .rows = ROWS}, '.');
    }
    CHECK(taken > GRIDS / 10);
    array_free(&text);
}

/* Up to 19 digits after any zeros, with ties among them. */
static void test_long_decimals(void)
{
    struct random random = random_start(2, 0);
    byte_array text = {0};

    for (int i = 0; i < 200000; i++, text.count = 0) {
        if (i % 4) {
            bytes_put_string(&text, "0.");
            draw_text(&text, &random, "0", random_below(&random, 12));
            draw_text(&text, &random, "0123456789", 15 + random_below(&random, 7));
        } else {
            bytes_printf(&text, "%zu.5",
                         ((size_t)1 << 52) + random_below(&random, (size_t)1 << 52));
        }
        bytes_put_char(&text, '\0');
        CHECK(number_parse(text_of(text.at)).real == strtod(text.at, NULL));
    }
    array_free(&text);
}

static void note_row(byte_array *notes, const struct scanner *scanner)
{
    bytes_printf(notes, "\n%zu:", scanner->line);
    for (size_t c = 0; c < scanner->row.cells.count; c++) {
        bytes_put_text(notes, scanner->row.cells.at[c].text);
        bytes_put_char(notes, '|');
    }
}

static void note_rows(byte_array *notes, struct scanner *scanner)
{
    while (scanner_next(scanner) && scanner->row.cells.count)
        note_row(notes, scanner);
}

/* Rows are found in blocks just as in one scan, up to a fault if there is one. */
static void check_blocks(byte_array *text, char separator, size_t enough)
{
    struct reread file = {"text", .dialect = {separator, true}};
    struct table_bounds bounds = {0};
    struct row_block whole;
    struct row_block part;
    byte_array wanted = {0};
    byte_array got = {0};
    byte_array cut = {0};

    row_block_start(&whole, text, &file, 0);
    note_rows(&wanted, &whole.scanner);
    row_block_end(&whole);
    row_block_start(&whole, text, &file, 0);
    for (bool ok = true, ended = false; ok && !ended; cut.count = 0) {
        size_t lines = whole.scanner.lines_read;
        ok = row_block_cut(&cut, enough, &bounds, &whole.scanner, &ended);
        row_block_start(&part, &cut, &file, lines);
        note_rows(&got, &part.scanner);
        row_block_end(&part);
    }
    CHECK(text_equal((struct text){got.at, got.count}, (struct text){wanted.at, wanted.count}));
    row_block_end(&whole);
    array_free(&wanted);
    array_free(&got);
    array_free(&cut);
}

static void test_blocks(void)
{
    struct random random = random_start(3, 0);
    byte_array text = {0};

    for (int i = 0; i < 60000; i++, text.count = 0) {
        draw_text(&text, &random,
                  i % 2 ? "aa,,,\t \"\"\n\n\r"
                        : "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa,,,,,,,,,,\t\t\"\n",
                  random_below(&random, i % 2 ? 40 : 300));
        check_blocks(&text, ",\t "[i % 3], i % 4 < 2 ? 7 : 90);
    }
    array_free(&text);
}

static void note_cell(byte_array *notes, struct cell cell)
{
    bytes_printf(notes, "|%d %d %.*s", cell.quoted, cell.escape, (int)cell.text.length,
                 cell.text.at);
}

/* Gives how many records there were before the end, or a fault. */
static size_t note_records(byte_array *notes, byte_array *text, const struct table_bounds *bounds,
                           char separator, bool by_kernel)
{
    struct reread file = {"text", .dialect = {separator, true}};
    struct record_block block;

    record_block_start(&block, text, bounds, &file, 0, text->count % 2 ? PASS_INFER : PASS_CONVERT);
    block.split = by_kernel ? block.split : NULL;
    bool ok = record_block_take(&block, SIZE_MAX);
    bytes_printf(notes, "%s", ok ? "" : error_latest()->message);
    for (size_t i = 0; i < block.spans.count; i++) {
        bytes_printf(notes, " %zu", block.lines.at[i / bounds->width]);
        CHECK(!block.ascii || text_is_ascii(span_text(block.spans.at[i], text->at)));
        note_cell(notes, span_cell(block.spans.at[i], text->at));
    }
    size_t records = block.lines.count;
    record_block_end(&block);
    return records;
}

static void draw_row(byte_array *text, struct random *random, char separator, size_t width)
{
    static const char *const edges[] = {
        " ", "\t", "\"", "\"\"", "'=", "\n", "\u00a0", "\ufeff", "\xe9", "#"};

    for (size_t c = 0; c < width; c++) {
        size_t quotes = random_below(random, 4) == 0;
        for (int side = 0; side < 2; side++) {
            draw_text(text, random, "\"", side ? 0 : quotes);
            if (random_below(random, 16) == 0)
                bytes_put_string(text, edges[random_below(random, COUNT_OF(edges))]);
            draw_text(text, random, quotes ? "abcde ,\t" : "ab1",
                      side ? 0 : random_below(random, c % 2 ? 4 : 70));
        }
        draw_text(text, random, "\"", quotes);
        if (c + 1 < width)
            bytes_put_char(text, separator);
    }
    bytes_put_string(text, (const char *[]){"\n", "\r\n", "\r"}[random_below(random, 3)]);
}

/* The kernel's records are those that the scanner alone would find. */
static void test_records(void)
{
    struct random random = random_start(5, 0);
    struct input input = {0};
    byte_array text = {0};
    byte_array wanted = {0};
    byte_array got = {0};
    size_t records = 0;

    for (size_t i = 0; i < 6000; i++, text.count = wanted.count = got.count = 0) {
        struct table_bounds bounds = {&input, .spare_cells = i % 2, .width = 1 + i % 5};
        char separator = ",\t "[i % 3];
        for (int row = 0; row < 4; row++)
            draw_row(&text, &random, separator, bounds.width + (random_below(&random, 20) == 0));
        records += note_records(&wanted, &text, &bounds, separator, false);
        note_records(&got, &text, &bounds, separator, true);
        CHECK(strcmp(got.at, wanted.at) == 0);
    }
    CHECK(records > 10000);
    array_free(&text);
    array_free(&wanted);
    array_free(&got);
}

int main(void)
{
    test_decimals();
    test_long_decimals();
    test_blocks();
    for (int level = SIMD_AVX2; level >= SIMD_SCALAR; level--) {
        simd_limit((enum simd)level);
        test_grid_numbers();
        test_long_grid_numbers();
        test_records();
    }
    return 0;
}
