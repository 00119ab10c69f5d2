#include "formats/source/source.h"

struct utf16_source {
    struct source base;
    bool big_endian;
    byte_array converted; /* and not yet given: at most the end of one character */
};

static uint32_t unit_at(const struct utf16_source *self, const char *at)
{
    const unsigned char *bytes = (const unsigned char *)at;

    return (uint32_t)bytes[!self->big_endian] << 8 | bytes[self->big_endian];
}

static bool fill(struct source *base, char *buffer, size_t size, size_t *got)
{
    struct utf16_source *self = (struct utf16_source *)base;

    while (self->converted.count < size) {
        if (!source_peek(base->below, 4))
            return false;
        struct text window = source_window(base->below);
        if (!window.length)
            break;
        uint32_t character = window.length >= 2 ? unit_at(self, window.at) : 0;
        size_t length = character >> 10 == 0xd800 >> 10 ? 4 : 2;
        if (window.length < length || character >> 10 == 0xdc00 >> 10 ||
            (length == 4 && unit_at(self, window.at + 2) >> 10 != 0xdc00 >> 10))
            return fail("this is not valid UTF-16; name its encoding with adit-import --encoding");
        if (length == 4)
            character =
                0x10000 + ((character & 0x3ff) << 10 | (unit_at(self, window.at + 2) & 0x3ff));
        bytes_put_utf8(&self->converted, character);
        source_consume(base->below, length);
    }
    if ((*got = MIN(size, self->converted.count))) {
        memcpy(buffer, self->converted.at, *got);
        self->converted.count -= *got;
        memmove(self->converted.at, self->converted.at + *got, self->converted.count);
    }
    return true;
}

static void close_utf16(struct source *base)
{
    array_free(&((struct utf16_source *)base)->converted);
}

struct source *source_from_utf16(struct source *below, bool big_endian)
{
    struct utf16_source *self = source_create(sizeof *self, below);

    self->base.fill = fill;
    self->base.close = close_utf16;
    self->big_endian = big_endian;
    return &self->base;
}
