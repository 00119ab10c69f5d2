#include "formats/read/encoding.h"

#include "formats/read/xlsx/xlsx.h"
#include "formats/stream/stream.h"

const char *const encoding_names[] = {"auto",     "utf-8",        "utf-16le",
                                      "utf-16be", "windows-1252", NULL};

enum { PROBE_SIZE = 512 };

/* Without a mark, UTF-16 shows in the zero halves of its ASCII characters. */
static enum encoding detect_utf16(struct text start)
{
    size_t length = MIN(start.length, PROBE_SIZE);
    size_t zeros[2] = {0};

    if (text_starts_with(start, "\xff\xfe"))
        return ENCODING_UTF16LE;
    if (text_starts_with(start, "\xfe\xff"))
        return ENCODING_UTF16BE;
    if (!memchr(start.at, '\0', length))
        return ENCODING_AUTO;
    for (size_t i = 0; i < length; i++)
        zeros[i % 2] += !start.at[i];
    if (zeros[1] > length / 4 && !zeros[0])
        return ENCODING_UTF16LE;
    return zeros[0] > length / 4 && !zeros[1] ? ENCODING_UTF16BE : ENCODING_AUTO;
}

bool encoding_convert(struct source **source, enum encoding encoding)
{
    if (encoding == ENCODING_AUTO)
        encoding = detect_utf16(source_window(*source));
    if (encoding == ENCODING_UTF16LE || encoding == ENCODING_UTF16BE)
        *source = source_from_utf16(*source, encoding == ENCODING_UTF16BE);
    if (!source_peek(*source, PROBE_SIZE))
        return false;
    if (text_starts_with(source_window(*source), "\xef\xbb\xbf"))
        source_consume(*source, 3);
    return true;
}

bool encoding_is_binary(const struct source *source)
{
    struct text start = source_window(source);

    return memchr(start.at, '\0', MIN(start.length, PROBE_SIZE)) ||
           text_starts_with(start, "%PDF-");
}

/* Backspaces and escapes are what terminals' logs are marked up with. */
static bool is_odd_control(unsigned char byte)
{
    return (byte < ' ' && !strchr("\b\t\n\v\f\r\033", byte)) || byte == 0x7f;
}

/* One random byte in ten is such a control. Text may be ruled or padded with one or two kinds. */
bool encoding_is_not_prose(const struct source *source)
{
    struct text start = source_window(source);
    size_t length = MIN(start.length, PROBE_SIZE);
    bool seen[128] = {0};
    size_t controls = 0;
    size_t kinds = 0;

    for (size_t i = 0; i < length; i++) {
        unsigned char byte = (unsigned char)start.at[i];
        if (!is_odd_control(byte))
            continue;
        controls++;
        kinds += !seen[byte];
        seen[byte] = true;
    }
    return (controls > length / 32 && kinds > 2) || encoding_is_binary(source);
}

bool encoding_prepare(struct source **source, enum encoding encoding)
{
    if (source_is_sheet(*source))
        return true;
    if (stream_recognise(*source))
        return fail("a record stream cannot follow text; pass the text through adit-import");
    return encoding_convert(source, encoding) &&
           (!encoding_is_binary(*source) ||
            fail("this is neither text nor a record stream, or its start is damaged"));
}

void bytes_put_windows_1252(byte_array *out, struct text text)
{
    /* Where it differs from Latin-1. */
    static const uint16_t from_0x80[32] = {
        0x20ac, 0x0081, 0x201a, 0x0192, 0x201e, 0x2026, 0x2020, 0x2021, 0x02c6, 0x2030, 0x0160,
        0x2039, 0x0152, 0x008d, 0x017d, 0x008f, 0x0090, 0x2018, 0x2019, 0x201c, 0x201d, 0x2022,
        0x2013, 0x2014, 0x02dc, 0x2122, 0x0161, 0x203a, 0x0153, 0x009d, 0x017e, 0x0178,
    };

    for (size_t i = 0; i < text.length; i++) {
        unsigned char byte = (unsigned char)text.at[i];
        bytes_put_utf8(out, byte >= 0x80 && byte < 0xa0 ? from_0x80[byte - 0x80] : byte);
    }
}

bool bytes_put_mended(byte_array *out, struct text text)
{
    size_t sound = 0;

    for (size_t at = text_is_ascii(text) ? text.length : 0, length; at < text.length;
         at += length) {
        uint32_t character;
        if ((length = text_decode((struct text){text.at + at, text.length - at}, &character)))
            continue;
        bytes_put(out, text.at + sound, at - sound);
        bytes_put_windows_1252(out, (struct text){text.at + at, length = 1});
        sound = at + 1;
    }
    bytes_put(out, text.at + sound, text.length - sound);
    return sound;
}

void charset_note(struct charset *charset, const char *file, size_t line, struct text text)
{
    if (text_is_ascii(text))
        return;
    struct place *first = text_is_utf8(text) ? &charset->utf8 : &charset->not_utf8;
    if (!first->file)
        *first = (struct place){file, line};
}

void charset_join(struct charset *charset, const struct charset *later)
{
    if (!charset->utf8.file)
        charset->utf8 = later->utf8;
    if (!charset->not_utf8.file)
        charset->not_utf8 = later->not_utf8;
}

bool charset_conclude(struct charset *charset, const struct text_options *options)
{
    enum encoding wanted = options->encoding;
    struct place other = charset->not_utf8;

    if (other.file && wanted == ENCODING_UTF8)
        return fail("%s:%zu: this is not UTF-8; try --encoding windows-1252", other.file,
                    other.line);
    if (other.file && !wanted && charset->utf8.file)
        return fail("%s:%zu: this is not UTF-8, though %s:%zu is; mend it, or use %s --encoding "
                    "windows-1252",
                    other.file, other.line, charset->utf8.file, charset->utf8.line,
                    options->baskets ? "itemize" : "adit-import");
    if (other.file && !wanted && !charset->windows_1252)
        warn("%s:%zu: this is not UTF-8, so the input is read as Windows-1252", other.file,
             other.line);
    charset->windows_1252 = wanted == ENCODING_WINDOWS_1252 || (!wanted && other.file);
    return true;
}

void charset_free(struct charset *charset)
{
    array_free(&charset->recoded);
}
