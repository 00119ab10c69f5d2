/* gzip reads the same in pieces of any size, and no cut or changed bit passes for other data. */
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#include "formats/source/source.h"
#include "tests/unit/check.h"

struct piece_source {
    struct source base;
    struct text rest;
    size_t piece;
};

static bool fill_piece(struct source *base, char *buffer, size_t size, size_t *got)
{
    struct piece_source *self = (struct piece_source *)base;

    *got = MIN(MIN(size, self->piece), self->rest.length);
    memcpy(buffer, self->rest.at, *got);
    self->rest = (struct text){self->rest.at + *got, self->rest.length - *got};
    return true;
}

enum outcome { REFUSED, SAME, OTHER };

static enum outcome unpack(struct text packed, size_t piece, const byte_array *expected)
{
    struct piece_source *file = source_create(sizeof *file, NULL);
    struct source *source = &file->base;

    file->base.fill = fill_piece;
    file->rest = packed;
    file->piece = piece;
    enum outcome outcome =
        !source_peek(source, 2) || !source_try_decompress(&source) ||
                !source_peek(source, 2 * expected->count)
            ? REFUSED
        : text_equal(source_window(source), (struct text){expected->at, expected->count}) ? SAME
                                                                                          : OTHER;
    source_close(source);
    return outcome;
}

/* Its header has every field that one may: extra bytes, a name, a comment and a checksum. */
static void put_member(byte_array *out, struct text text)
{
    static const char header[] = "\x1f\x8b\x08\x1e\0\0\0\0\0\x03\x05\0XY\x01\0Zname\0comment";
    static struct isal_zstream stream;
    uint32_t check = crc32_gzip_refl(0, (const uint8_t *)header, sizeof header);

    bytes_put(out, header, sizeof header);
    bytes_put(out, (uint8_t[]){(uint8_t)check, (uint8_t)(check >> 8)}, 2);
    isal_deflate_stateless_init(&stream);
    stream.gzip_flag = IGZIP_GZIP_NO_HDR;
    stream.next_in = (uint8_t *)text.at;
    stream.avail_in = (uint32_t)text.length;
    stream.avail_out = stream.avail_in + 1000;
    stream.next_out = (uint8_t *)array_reserve(out, stream.avail_out);
    CHECK(isal_deflate_stateless(&stream) == COMP_OK);
    out->count += stream.total_out;
}

int main(void)
{
    byte_array plain = {0}, packed = {0};

    for (int row = 0; row < 100; row++)
        bytes_printf(&plain, "row,%d\n", row * row);
    put_member(&packed, (struct text){plain.at, plain.count - 9});
    size_t first = packed.count;
    put_member(&packed, (struct text){plain.at + plain.count - 9, 9});
    struct text whole = {packed.at, packed.count};

    for (size_t piece = 1; piece <= whole.length; piece++)
        CHECK(unpack(whole, piece, &plain) == SAME);
    for (size_t length = 2; length < whole.length; length++)
        CHECK(length == first || unpack((struct text){whole.at, length}, 7, &plain) == REFUSED);
    for (size_t bit = 16; bit < 8 * whole.length; bit += 3) {
        ((uint8_t *)packed.at)[bit / 8] ^= (uint8_t)(1 << bit % 8);
        CHECK(unpack(whole, 1 + bit % 50, &plain) != OTHER);
        ((uint8_t *)packed.at)[bit / 8] ^= (uint8_t)(1 << bit % 8);
    }
    bytes_put(&packed, "\0\0\0", 3);
    CHECK(unpack((struct text){packed.at, packed.count}, 1, &plain) == SAME);
    bytes_put_char(&packed, 'x');
    CHECK(unpack((struct text){packed.at, packed.count}, 1, &plain) == REFUSED);
    array_free(&plain);
    array_free(&packed);
}
