#include "formats/read/jsonl/escapes.h"

#include <ctype.h>

#include "lib/base/byte_search.h"

enum { UNIT_LENGTH = sizeof "\\uXXXX" - 1 };

static const char meanings[256] = {['"'] = '"',  ['\\'] = '\\', ['/'] = '/',  ['b'] = '\b',
                                   ['f'] = '\f', ['n'] = '\n',  ['r'] = '\r', ['t'] = '\t'};

/* The code of the \uXXXX at `at`, or -1. */
static int32_t unit_at(const char *at, const char *end)
{
    int32_t unit = 0;

    if (end - at < UNIT_LENGTH || at[0] != '\\' || at[1] != 'u')
        return -1;
    for (int i = 2; i < UNIT_LENGTH; i++) {
        if (!isxdigit((unsigned char)at[i]))
            return -1;
        unit = 16 * unit + (at[i] & 0xf) + (at[i] > '9' ? 9 : 0);
    }
    return unit;
}

bool json_is_escape(const char *at, const char *end)
{
    return end - at > 1 && (meanings[(unsigned char)at[1]] || unit_at(at, end) >= 0);
}

/* Takes a \uXXXX, or a surrogate pair of them. */
static uint32_t take_character(const char **at, const char *end, size_t *halves)
{
    int32_t high = unit_at(*at, end);

    *at += UNIT_LENGTH;
    if (high < 0xd800 || high > 0xdfff)
        return (uint32_t)high;
    int32_t low = unit_at(*at, end);
    if (high >= 0xdc00 || low < 0xdc00 || low > 0xdfff) {
        ++*halves;
        return 0xfffd;
    }
    *at += UNIT_LENGTH;
    return (uint32_t)(0x10000 + ((high & 0x3ff) << 10 | (low & 0x3ff)));
}

void json_unescape(struct text text, byte_array *out, size_t *halves)
{
    const char *end = text.at + text.length;

    for (const char *at = text.at; at < end;) {
        if (*at != '\\') {
            const char *stop = find_either(at, end, '\\', '\\');
            bytes_put(out, at, (size_t)(stop - at));
            at = stop;
        } else if (at[1] == 'u') {
            bytes_put_utf8(out, take_character(&at, end, halves));
        } else {
            bytes_put_char(out, meanings[(unsigned char)at[1]]);
            at += 2;
        }
    }
}
