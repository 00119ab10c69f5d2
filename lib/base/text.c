#include "lib/base/text.h"

#include <ctype.h>
#include <strings.h>
#include <utf8proc.h>

#include "lib/base/simd.h"

int text_compare(struct text a, struct text b)
{
    size_t shared = MIN(a.length, b.length);
    int order = shared ? memcmp(a.at, b.at, shared) : 0;

    return order ? order : (a.length > b.length) - (a.length < b.length);
}

bool text_is_any_case(struct text text, const char *string)
{
    return text.length == strlen(string) && strncasecmp(text.at, string, text.length) == 0;
}

struct text text_trim(struct text text)
{
    while (text.length && (*text.at == ' ' || *text.at == '\t')) {
        text.at++;
        text.length--;
    }
    while (text.length && (text.at[text.length - 1] == ' ' || text.at[text.length - 1] == '\t'))
        text.length--;
    return text;
}

char *text_copy(struct text text)
{
    char *copy = memory_zeroed(text.length + 1, 1);

    return text.length ? memcpy(copy, text.at, text.length) : copy;
}

struct text text_split(struct text *rest, char separator)
{
    struct text part = *rest;
    const char *found = part.length ? memchr(part.at, separator, part.length) : NULL;

    *rest = (struct text){0};
    if (found) {
        size_t length = (size_t)(found - part.at);
        *rest = (struct text){found + 1, part.length - length - 1};
        part.length = length;
    }
    return part;
}

ALWAYS_INLINE size_t decode(struct text text, uint32_t *character)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *at = (const unsigned char *)text.at;

    *character = at[0];
    if (at[0] < 0x80)
        return 1;
    size_t length = at[0] >= 0xf0 ? 4 : at[0] >= 0xe0 ? 3 : 2;
    if (at[0] < 0xc2 || at[0] > 0xf4 || length > text.length)
        return 0;
    uint32_t code = at[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((at[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (at[i] & 0x3fU);
    }
    if (code < smallest[length] || code > 0x10ffff || (code >= 0xd800 && code < 0xe000))
        return 0;
    *character = code;
    return length;
}

size_t text_decode(struct text text, uint32_t *character)
{
    return decode(text, character);
}

unsigned text_bits(struct text text)
{
    unsigned char all = 0;

    for (size_t i = 0; i < text.length; i++)
        all |= (unsigned char)text.at[i];
    return all;
}

bool text_is_ascii(struct text text)
{
    return text_bits(text) < 0x80;
}

/* Composing changes nothing under U+0300, in basic Cyrillic, or from U+4000 to U+9FFF. */
static bool may_need_composing(struct text text)
{
    for (size_t i = 0; i < text.length; i++) {
        unsigned char byte = (unsigned char)text.at[i];
        if (byte >= 0xcc && byte != 0xd0 && byte != 0xd1 && (byte < 0xe4 || byte > 0xe9))
            return true;
    }
    return false;
}

struct text text_normalize(struct text text, byte_array *room)
{
    uint8_t *composed;

    if (text_is_ascii(text) || !may_need_composing(text))
        return text;
    utf8proc_ssize_t length = utf8proc_map((const uint8_t *)text.at, (utf8proc_ssize_t)text.length,
                                           &composed, UTF8PROC_STABLE | UTF8PROC_COMPOSE);
    if (length < 0)
        return text;
    room->count = 0;
    bytes_put(room, composed, (size_t)length);
    free(composed);
    return (struct text){room->at, room->count};
}

bool text_is_utf8(struct text text)
{
    uint32_t character;

    while (text.length) {
        uint64_t word = UINT64_MAX;
        if (text.length >= sizeof word)
            memcpy(&word, text.at, sizeof word);
        size_t length = word & 0x8080808080808080 ? decode(text, &character) : sizeof word;
        if (!length)
            return false;
        text.at += length;
        text.length -= length;
    }
    return true;
}

void bytes_put_utf8(byte_array *bytes, uint32_t character)
{
    static const uint32_t lead[] = {0x00, 0xc0, 0xe0, 0xf0};
    int more = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);

    bytes_put_char(bytes, (char)(lead[more] | character >> 6 * more));
    while (more--)
        bytes_put_char(bytes, (char)(0x80 | (character >> 6 * more & 0x3f)));
}

void bytes_put_visible(byte_array *bytes, struct text text)
{
    while (text.length) {
        uint32_t character;
        size_t length = text_decode(text, &character);

        if (character == '\n' || character == '\t')
            bytes_put_string(bytes, character == '\n' ? "\\n" : "\\t");
        else if (!length || character < 0x20 || (character >= 0x7f && character < 0xa0))
            bytes_printf(bytes, "\\x%02x", character);
        else
            bytes_put(bytes, text.at, length);
        text.at += MAX(length, 1);
        text.length -= MAX(length, 1);
    }
}

locale_t text_utf8_locale(void)
{
    static _Thread_local locale_t utf8;

    if (!utf8)
        utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    return utf8;
}

/* Levenshtein distance between the starts of two words, whatever their case. */
static size_t edit_distance(struct text a, struct text b)
{
    enum { LONGEST = 64 };
    size_t row[LONGEST + 1];
    size_t width = MIN(b.length, LONGEST);

    for (size_t j = 0; j <= width; j++)
        row[j] = j;
    for (size_t i = 0; i < MIN(a.length, LONGEST); i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < width; j++) {
            bool same = tolower((unsigned char)a.at[i]) == tolower((unsigned char)b.at[j]);
            size_t inserted = MIN(row[j], row[j + 1]) + 1;
            size_t replaced = diagonal + !same;
            diagonal = row[j + 1];
            row[j + 1] = MIN(inserted, replaced);
        }
    }
    return row[width];
}

void nearest_offer(struct nearest *nearest, struct text candidate)
{
    struct text start = {candidate.at, MIN(candidate.length, nearest->typed.length)};
    bool abbreviates = start.length > 1 && text_equal(start, nearest->typed);
    size_t distance = abbreviates ? 1 : edit_distance(nearest->typed, candidate);

    if (!nearest->best.at || distance < nearest->distance) {
        nearest->best = candidate;
        nearest->distance = distance;
    }
}
