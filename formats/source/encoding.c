#include "formats/source/encoding.h"

#include <errno.h>
#include <iconv.h>

enum {
    PROBE_SIZE = 512,
    CONVERT_SIZE = 64 * 1024,
    MAX_GROWTH = 16, /* of one byte in UTF-8: in TSCII it may stand for four characters */
};

#define NO_CONVERTER ((iconv_t)-1) // NOLINT(performance-no-int-to-ptr): as iconv_open has it

struct decoder {
    struct source base;
    iconv_t converter;
    byte_array converted;
    size_t given; /* of those bytes */
};

bool encoding_parse(const char *name, void *encoding)
{
    *(const char **)encoding = text_is_any_case(text_of(name), "auto") ? NULL : name;
    if (!*(const char **)encoding)
        return true;
    /* An empty name is the locale's, and //IGNORE would lose text. */
    iconv_t converter = *name && !strstr(name, "//") ? iconv_open("UTF-8", name) : NO_CONVERTER;
    return converter != NO_CONVERTER
               ? iconv_close(converter) == 0
               : fail("expected an encoding that iconv -l lists, such as windows-1252");
}

static bool convert_more(struct decoder *self)
{
    struct source *below = self->base.below;

    if (!source_peek(below, PROBE_SIZE))
        return false;
    char *in = (char *)source_window(below).at;
    size_t size = MIN(source_window(below).length, CONVERT_SIZE);
    size_t left = size;
    size_t room = MAX_GROWTH * (size + 1);
    char *out = array_resize(&self->converted, room);

    /* At the end, some converters still hold a letter, in case an accent follows. */
    if (iconv(self->converter, size ? &in : NULL, &left, &out, &room) == SIZE_MAX &&
        (errno == EILSEQ || left == size)) {
        *out++ = '\xff';
        left -= left > 0;
    }
    source_consume(below, size - left);
    self->converted.count = (size_t)(out - self->converted.at);
    self->given = 0;
    return true;
}

static bool fill(struct source *base, char *buffer, size_t size, size_t *got)
{
    struct decoder *self = (struct decoder *)base;

    for (bool last = false; self->given == self->converted.count && !last;) {
        last = base->below->ended && !source_window(base->below).length;
        if (!convert_more(self))
            return false;
    }
    *got = MIN(size, self->converted.count - self->given);
    memcpy(buffer, self->converted.at + self->given, *got);
    self->given += *got;
    return true;
}

static void close_decoder(struct source *base)
{
    struct decoder *self = (struct decoder *)base;

    iconv_close(self->converter);
    array_free(&self->converted);
}

static bool add_decoder(struct source **source, const char *encoding)
{
    iconv_t converter = iconv_open("UTF-8", encoding);

    if (converter == NO_CONVERTER)
        return fail_errno("cannot convert from %s", encoding);
    struct decoder *self = source_create(sizeof *self, *source);
    self->base.fill = fill;
    self->base.close = close_decoder;
    self->converter = converter;
    *source = &self->base;
    return true;
}

/* Consumes a byte order mark, and gives the encoding that it shows; or NULL. */
static const char *take_mark(struct source *source)
{
    static const struct {
        struct text bytes;
        const char *encoding;
    } marks[] = {{{"\xef\xbb\xbf", 3}, "UTF-8"},
                 {{"\xff\xfe\0\0", 4}, "UTF-32LE"},
                 {{"\0\0\xfe\xff", 4}, "UTF-32BE"},
                 {{"\xff\xfe", 2}, "UTF-16LE"},
                 {{"\xfe\xff", 2}, "UTF-16BE"}};
    struct text start = source_window(source);

    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        size_t length = marks[i].bytes.length;
        if (text_equal((struct text){start.at, MIN(start.length, length)}, marks[i].bytes)) {
            source_consume(source, length);
            return marks[i].encoding;
        }
    }
    return NULL;
}

bool source_decode(struct source **source, const char *encoding)
{
    if ((*source)->decoded)
        return true;
    const char *marked = take_mark(*source);
    encoding = marked ? marked : encoding;
    if (encoding && !text_is_any_case(text_of(encoding), "UTF-8") && !add_decoder(source, encoding))
        return false;
    (*source)->decoded = true;
    return source_peek(*source, PROBE_SIZE);
}

bool source_is_binary(const struct source *source)
{
    struct text start = source_window(source);

    return memchr(start.at, '\0', MIN(start.length, PROBE_SIZE)) ||
           text_starts_with(start, "%PDF-");
}

bool source_check_text(const struct source *source)
{
    return !source_is_binary(source) ||
           fail(
               "this is neither text nor a record stream, or its start is damaged; if it is UTF-16 "
               "with no byte order mark, name that with --encoding");
}

bool encoding_check(struct text text)
{
    return text_is_ascii(text) || text_is_utf8(text) ||
           fail(
               "this is not UTF-8, nor in an encoding that was named; save it as UTF-8, or name its encoding with --encoding, such as windows-1252");
}

bool bytes_put_mended(byte_array *out, struct text text)
{
    size_t sound = 0;

    for (size_t at = text_is_ascii(text) ? text.length : 0, length; at < text.length;
         at += MAX(length, 1)) {
        uint32_t character;
        if ((length = text_decode((struct text){text.at + at, text.length - at}, &character)))
            continue;
        bytes_put(out, text.at + sound, at - sound);
        bytes_put_utf8(out, 0xfffd);
        sound = at + 1;
    }
    bytes_put(out, text.at + sound, text.length - sound);
    return sound;
}
