#include "formats/read/xlsx/rich_text.h"

#include <ctype.h>

#include "formats/read/xlsx/package.h"

#define MAX_CELL MIB
enum { ESCAPE_LENGTH = 7 };

void rich_text_see(struct rich_text *text, const char *name, bool start)
{
    if (xml_is(name, "v") || xml_is(name, "t"))
        text->wanted = start && !text->phonetic;
    else if (xml_is(name, "rPh"))
        text->phonetic = start;
}

bool rich_text_add(struct rich_text *text, struct text characters)
{
    if (text->wanted)
        bytes_put_text(&text->raw, characters);
    return text->raw.count <= MAX_CELL ||
           fail("a cell is over the limit of %zu MiB", MAX_CELL / MIB);
}

/* The code of the _xHHHH_ at `start`, or -1. */
static long unit_at(const byte_array *raw, size_t start)
{
    if (raw->count < start + ESCAPE_LENGTH)
        return -1;
    const char *at = raw->at + start;
    if (at[0] != '_' || at[1] != 'x' || at[6] != '_')
        return -1;
    for (int i = 2; i < 6; i++)
        if (!isxdigit((unsigned char)at[i]))
            return -1;
    return strtol(at + 2, NULL, 16);
}

void rich_text_take(struct rich_text *text, byte_array *out)
{
    const byte_array *raw = &text->raw;

    for (size_t i = 0; i < raw->count;) {
        long unit = unit_at(raw, i);
        bool surrogate = unit >= 0xd800 && unit <= 0xdfff;
        long low = surrogate && unit < 0xdc00 ? unit_at(raw, i + ESCAPE_LENGTH) : -1;
        if (low >= 0xdc00 && low <= 0xdfff) {
            bytes_put_utf8(out, (uint32_t)(0x10000 + ((unit & 0x3ff) << 10 | (low & 0x3ff))));
            i += 2 * (size_t)ESCAPE_LENGTH;
        } else if (unit > 0 && !surrogate) {
            bytes_put_utf8(out, (uint32_t)unit);
            i += ESCAPE_LENGTH;
        } else {
            bytes_put_char(out, raw->at[i++]);
        }
    }
    text->raw.count = 0;
}
