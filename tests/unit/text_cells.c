/* The quick ways to read numbers and to cut text into rows, against the plain ones. */
#include "formats/infer/plain_number.h"
#include "formats/read/delimited/row_block.h"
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
static void check_blocks(byte_array *text, char separator)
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
        ok = row_block_cut(&cut, 7, &bounds, &whole.scanner, &ended);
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
        check_blocks(&text, ",\t "[i % 3]);
    }
    array_free(&text);
}

int main(void)
{
    test_decimals();
    test_long_decimals();
    test_blocks();
    return 0;
}
