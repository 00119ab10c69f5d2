/* The lines of entries in a Matrix Market file. */
#include "formats/infer/plain_number.h"
#include "formats/read/matrix/market.h"

/* Line breaks are listed for so many bytes at a time, and then their lines are parsed. */
enum { STRETCH = 4096 };

static bool parse_index(struct text word, const char *what, size_t most, index_array *indices)
{
    struct number number = number_parse(word);

    if (!number_is_plain(number) || number.real != floor(number.real))
        return fail("'%.*s' is not the number of a %s", TEXT_ARGS(word), what);
    if (number.real < 1 || number.real > (double)most)
        return fail("%s %.*s is outside the stated shape, whose %ss are 1 to %zu", what,
                    TEXT_ARGS(word), what, most);
    array_push(indices, (uint32_t)number.real - 1);
    return true;
}

static bool is_value(struct number number)
{
    return number_is_plain(number) &&
           (number.spelling != SPELLING_INTEGER ||
            (-MOST_EXACT_INTEGER <= number.integer && number.integer <= MOST_EXACT_INTEGER));
}

static bool parse_value(struct text word, real_array *values)
{
    struct number number = number_parse(word);
    bool missing =
        text_is_any_case(word, "nan") || text_is_any_case(word, "-nan") || text_is(word, "NA");

    if (!missing && !is_value(number))
        return number_is_plain(number) ? fail_inexact_integer()
                                       : fail("'%.*s' is not a number", TEXT_ARGS(word));
    array_push(values, missing ? NAN : number.real);
    return true;
}

/* Any line, plainly. The quick ways leave to this whatever is unusual or wrong. */
static bool parse_line(const struct market_layout *layout, struct text line,
                       struct entries *entries)
{
    static const char *const expected[] = {NULL, "one value", "a row and a column",
                                           "a row, a column and a value"};
    size_t wanted = layout->array ? 1 : layout->pattern ? 2 : 3;
    struct text words[4];
    struct text rest = line;
    size_t count = 0;

    while (count < COUNT_OF(words) && (words[count] = text_take_word(&rest)).length)
        count++;
    if (!count || *words[0].at == '%')
        return true;
    if (count != wanted)
        return fail("expected %s, and found '%.*s'", expected[wanted], TEXT_ARGS(line));
    if (!layout->array && !(parse_index(words[0], "row", layout->height, &entries->rows) &&
                            parse_index(words[1], "column", layout->width, &entries->columns)))
        return false;
    return parse_value(layout->pattern ? text_of("1") : words[count - 1], &entries->values);
}

/* The LF of a CRLF ends no line of its own. */
static bool ends_line(struct text text, size_t at)
{
    return !at || text.at[at] != '\n' || text.at[at - 1] != '\r';
}

/* A bit for each of 64 bytes that is a line break. */
static uint64_t mark_breaks(const char *at)
{
    uint8_t breaks[64];
    uint64_t marks = 0;

    for (size_t i = 0; i < sizeof breaks; i++)
        breaks[i] = (at[i] == '\n') | (at[i] == '\r');
    for (size_t i = 0; i < sizeof breaks; i += 8) {
        uint64_t word;
        memcpy(&word, breaks + i, sizeof word);
        marks |= word * 0x0102040810204080 >> 56 << i;
    }
    return marks;
}

/* Knowing where each line starts, the CPU works on several at once. */
static size_t list_breaks(struct text text, size_t from, uint32_t *breaks)
{
    uint32_t *end = breaks;

    for (size_t at = from; at < MIN(from + STRETCH, text.length); at += 64) {
        uint64_t inside = text.length - at < 64 ? ((uint64_t)1 << (text.length - at)) - 1 : ~0ULL;
        end = word_list(mark_breaks(text.at + at) & inside, at, end);
    }
    return (size_t)(end - breaks);
}

/* Passes over up to seven digits, and gives their number; 0 if there are none. */
ALWAYS_INLINE uint64_t take_digits(const char **at)
{
    uint64_t others;
    uint64_t digits = load_eight_digits(*at, &others);
    unsigned bits = word_first(others | 1ULL << 63) - 7;

    *at += bits / 8;
    return join_eight_digits(digits << 8 << (56 - bits));
}

/* From 0, if it is within `most` and no more of it is left. */
ALWAYS_INLINE bool take_index(const char **at, size_t most, uint32_t *index)
{
    uint64_t number = take_digits(at);

    for (; is_digit(**at) && number <= most; ++*at)
        number = 10 * number + (uint64_t)(**at - '0');
    *index = (uint32_t)number - 1;
    return number - 1 < most;
}

ALWAYS_INLINE bool take_blank(const char **at)
{
    char c = *(*at)++;

    return c == ' ' || c == '\t';
}

ALWAYS_INLINE bool take_value(const char *at, const char *end, double *value)
{
    struct text word = {at, (size_t)(end - at)};

    *value = (double)(int64_t)take_digits(&at);
    if (at == end)
        return word.length;
    struct number number;
    if (!plain_number_parse(word, &number))
        number = number_parse(word);
    *value = number.real;
    return is_value(number);
}

/* Takes lines as programs write them, with one blank between words, and says how many. */
ALWAYS_INLINE size_t take_usual_lines(struct market_layout layout, const char *text, const char *at,
                                      const uint32_t *breaks, size_t count, struct entries *entries)
{
    uint32_t *rows = array_reserve(&entries->rows, count);
    uint32_t *columns = array_reserve(&entries->columns, count);
    double *values = array_reserve(&entries->values, count);
    size_t i = 0;

    for (; i < count; at = text + breaks[i++] + 1) {
        const char *end = text + breaks[i];
        if (!layout.array && !(take_index(&at, layout.height, &rows[i]) && take_blank(&at) &&
                               take_index(&at, layout.width, &columns[i])))
            break;
        values[i] = 1;
        if (layout.pattern
                ? at != end
                : !((layout.array || take_blank(&at)) && take_value(at, end, &values[i])))
            break;
    }
    entries->values.count += i;
    entries->rows.count = entries->columns.count += layout.array ? 0 : i;
    return i;
}

bool market_parse_portable(const struct market_layout *layout, struct text text,
                           struct entries *entries, size_t *lines)
{
    uint32_t breaks[STRETCH];
    size_t start = 0;

    for (size_t from = 0; from < text.length; from += STRETCH) {
        for (size_t i = 0, count = list_breaks(text, from, breaks); i < count;) {
            size_t usual =
                take_usual_lines(*layout, text.at, text.at + start, breaks + i, count - i, entries);
            if (!usual &&
                !parse_line(layout, (struct text){text.at + start, breaks[i] - start}, entries))
                return false;
            *lines += usual ? usual : ends_line(text, breaks[i]);
            i += MAX(usual, 1);
            start = breaks[i - 1] + 1;
        }
    }
    return true;
}
