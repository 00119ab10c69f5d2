/* The quick ways to parse lines against the plain one, and gathered rows against a dense matrix. */
#include "formats/read/matrix/market.h"
#include "lib/base/random.h"
#include "lib/base/simd.h"
#include "lib/base/team.h"
#include "tests/unit/check.h"

static size_t below(size_t bound)
{
    static uint64_t state;

    return word_mix(++state) % bound;
}

static size_t up_to_digits(size_t digits, size_t most)
{
    size_t bound = 10;

    for (size_t more = below(digits); more; more--)
        bound *= 10;
    return 1 + below(MIN(bound, most));
}

static void write_lines(byte_array *text, const struct market_layout *layout, size_t digits)
{
    static const char *const odd[] = {"-3", "0.25", "1e3", "007", "1.2345678901234567E-5", "nan"};

    for (size_t line = 0; line < 1000; line++) {
        if (!layout->array)
            bytes_printf(text, "%zu %zu%s", up_to_digits(digits, layout->height),
                         up_to_digits(digits, layout->width), layout->pattern ? "" : " ");
        if (!layout->pattern && below(900))
            bytes_printf(text, "%zu", up_to_digits(digits, SIZE_MAX) - 1);
        else if (!layout->pattern)
            bytes_printf(text, "%s", odd[below(COUNT_OF(odd))]);
        bytes_printf(text, "\n");
    }
}

struct outcome {
    bool ok;
    size_t lines;
    struct entries entries;
};

static struct outcome parse(market_parser *parser, const struct market_layout *layout,
                            byte_array *text)
{
    struct outcome outcome = {0};

    memset(array_reserve(text, MARKET_SLACK), '1', MARKET_SLACK);
    entries_resize(&outcome.entries, 0);
    outcome.ok =
        parser(layout, (struct text){text->at, text->count}, &outcome.entries, &outcome.lines);
    return outcome;
}

#define SAME_ARRAY(a, b) \
    ((a).count == (b).count && !memcmp((a).at, (b).at, (a).count * sizeof *(a).at))

static void check_same(const struct outcome *plain, struct outcome quick)
{
    CHECK(plain->ok == quick.ok && plain->lines == quick.lines);
    CHECK(!quick.ok || (SAME_ARRAY(plain->entries.rows, quick.entries.rows) &&
                        SAME_ARRAY(plain->entries.columns, quick.entries.columns) &&
                        SAME_ARRAY(plain->entries.values, quick.entries.values)));
    entries_free(&quick.entries);
}

/* No quick way takes a line that starts with a blank. */
static void check_parsers(size_t round)
{
    static const char strays[] = " \t\n\r09.-%x\xb1";
    struct market_layout layout = {round % 2 ? 900 : INT32_MAX, round % 5 ? INT32_MAX : 12345,
                                   .array = round % 7 == 0, .pattern = round % 7 == 1};
    byte_array text = {0};
    byte_array indented = {0};

    write_lines(&text, &layout, 3 + round % 9);
    if (round % 4)
        text.at[text.count - 2 - below(text.count / 2)] = strays[below(sizeof strays)];
    for (size_t i = 0; i < text.count; i++) {
        if (!i || (is_break(text.at[i - 1]) && !is_break(text.at[i])))
            bytes_put_char(&indented, ' ');
        bytes_put_char(&indented, text.at[i]);
    }
    struct outcome plain = parse(market_parse_portable, &layout, &indented);
    CHECK(round % 4 || (plain.ok && plain.entries.values.count == 1000));
    check_same(&plain, parse(market_parse_portable, &layout, &text));
    check_same(&plain, parse(SIMD_PICK(market_parse), &layout, &text));
    entries_free(&plain.entries);
    array_free(&text);
    array_free(&indented);
}

struct feed {
    struct pipeline pipeline;
    struct gather gather;
    double *cells;
    size_t blocks;
};

static bool feed_block(void *context, size_t slot)
{
    struct feed *feed = context;
    struct entries *entries = &feed->gather.slots[slot];
    double unit = below(2) ? 1 : 0.1;

    feed->pipeline.exhausted = !feed->blocks--;
    entries_resize(entries, feed->pipeline.exhausted ? 0 : below(200));
    for (size_t i = 0; i < entries->values.count; i++) {
        size_t row = entries->rows.at[i] = (uint32_t)below(feed->gather.height);
        size_t column = entries->columns.at[i] = (uint32_t)below(feed->gather.width);
        entries->values.at[i] = ((double)below(7) - 3) * unit;
        feed->cells[row * feed->gather.width + column] += entries->values.at[i];
    }
    return true;
}

static void check_rows(const struct feed *feed, enum type type)
{
    const struct gather *gather = &feed->gather;
    struct field field = {.type = type};
    struct column vectors = {0};

    column_reset(&vectors, &field);
    while (vectors.count < gather->height)
        gather_rows(gather, vectors.count, 1 + below(gather->height - vectors.count), &vectors);
    for (size_t row = 0; row < gather->height; row++) {
        size_t filled = 0;
        for (size_t column = 0; column < gather->width; column++) {
            double cell = feed->cells[row * gather->width + column];
            CHECK(column_entry(&vectors, row, column) == cell);
            filled += cell != 0 || type == TYPE_DENSE;
        }
        CHECK(column_size(&vectors, row) == filled);
    }
    column_free(&vectors);
}

static void check_gather(void)
{
    struct feed feed = {.gather = {.height = 1 + below(400), .width = 1 + below(30)},
                        .blocks = below(9)};

    ALLOCATE(feed.cells, feed.gather.height * feed.gather.width);
    pipeline_add_ordered(&feed.pipeline, "feed", feed_block, &feed);
    CHECK(gather_run(&feed.gather, &feed.pipeline));
    check_rows(&feed, TYPE_SPARSE);
    check_rows(&feed, TYPE_DENSE);
    gather_free(&feed.gather);
    free(feed.cells);
}

int main(void)
{
    team_resize(3);
    for (size_t round = 0; round < 630; round++)
        check_parsers(round);
    for (size_t round = 0; round < 100; round++)
        check_gather();
    return 0;
}
