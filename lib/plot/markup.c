#include "lib/plot/markup.h"

#include <stdio.h>
#include <utf8proc.h>

/* How one character, or one byte that is none, is written. */
struct glyph {
    size_t length; /* in the text */
    uint32_t character;
    char escape[12]; /* empty if it stands for itself */
};

/* XML forbids U+FFFE and U+FFFF. The others break the line, or turn round the text after them. */
static bool must_be_escaped(uint32_t character)
{
    return (character >= 0x2028 && character <= 0x202e) ||
           (character >= 0x2066 && character <= 0x2069) || character == 0xfffe ||
           character == 0xffff;
}

static struct glyph first_glyph(struct text text)
{
    struct glyph glyph = {0};
    size_t length = text_decode(text, &glyph.character);

    glyph.length = MAX(length, 1);
    if (!length || glyph.character < 0x20 || (glyph.character >= 0x7f && glyph.character < 0xa0))
        snprintf(glyph.escape, sizeof glyph.escape, "\\x%02x", glyph.character);
    else if (must_be_escaped(glyph.character))
        snprintf(glyph.escape, sizeof glyph.escape, "\\u%04x", glyph.character);
    return glyph;
}

static struct text after(struct text text, size_t length)
{
    return (struct text){text.at + length, text.length - length};
}

void markup_put(byte_array *out, struct text text)
{
    while (text.length) {
        struct glyph glyph = first_glyph(text);
        if (*glyph.escape)
            bytes_put_string(out, glyph.escape);
        else if (strchr("<>&\"'", *text.at))
            bytes_printf(out, "&#%d;", *text.at);
        else
            bytes_put(out, text.at, glyph.length);
        text = after(text, glyph.length);
    }
}

void markup_put_element(byte_array *out, const char *tag, const char *text)
{
    bytes_printf(out, "<%s>", tag);
    markup_put(out, text_of(text));
    bytes_printf(out, "</%s>", tag);
}

/* At least the widths of DejaVu Sans, the widest of the usual fonts. */
static double ascii_width(char c)
{
    if (strchr(" ',.:;Iijl|/\\", c))
        return 0.34;
    if (strchr("!()-[]frt", c))
        return 0.42;
    if (strchr("%@MWm", c))
        return 1;
    if (strchr("#&+<=>^w~", c))
        return 0.84;
    return c >= 'A' && c <= 'Z' ? 0.79 : 0.64;
}

static double glyph_width(struct glyph glyph)
{
    enum { END_OF_CYRILLIC = 0x530 };
    utf8proc_int32_t character = (utf8proc_int32_t)glyph.character;

    if (*glyph.escape)
        return 0.64 * (double)strlen(glyph.escape);
    if (character < 0x80)
        return ascii_width((char)character);
    if (utf8proc_category(character) == UTF8PROC_CATEGORY_MN)
        return 0.1;
    if (character < END_OF_CYRILLIC)
        return utf8proc_category(character) == UTF8PROC_CATEGORY_LL ? 0.9 : 1.1;
    return 1.3;
}

double markup_width(struct text text)
{
    double ems = 0;

    while (text.length) {
        struct glyph glyph = first_glyph(text);
        ems += glyph_width(glyph);
        text = after(text, glyph.length);
    }
    return ems;
}

struct text markup_fit(struct text text, double ems)
{
    const double rounding = 1e-9;
    struct text start = {text.at, 0};

    while (start.length < text.length) {
        struct glyph glyph = first_glyph(after(text, start.length));
        ems -= glyph_width(glyph);
        if (ems < -rounding)
            break;
        start.length += glyph.length;
    }
    return start;
}
