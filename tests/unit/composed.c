/* Text that passes for composed is so, by text_normalize. */
#include "lib/base/composed.h"
#include "tests/unit/check.h"

static bool is_composed(struct text text)
{
    byte_array room = {0};
    bool composed = text_equal(text_normalize(text, &room), text);

    array_free(&room);
    return composed;
}

/* Each character is tried after some that others join: a letter, kana, jamo and a syllable. */
int main(void)
{
    static const char *const before[] = {"e", "\u304b", "\u1100", "\uac00"};
    byte_array pair = {0};

    for (uint32_t character = 0x80; character < 0x20010; character++) {
        bool often = character < 0x3200 || character >> 12 == 0xf;
        for (size_t i = 0; i < (often ? COUNT_OF(before) : character % 16 == 0); i++) {
            pair.count = 0;
            bytes_put_string(&pair, before[i]);
            bytes_put_utf8(&pair, character);
            struct text text = {pair.at, pair.count};
            CHECK(!text_is_surely_composed(text) || (text_is_utf8(text) && is_composed(text)));
        }
    }
    array_free(&pair);
    CHECK(
        text_is_surely_composed(text_of("It\u2019s a long way to Z\u00fcrich, \u65e5\U0001f600")));
    CHECK(!text_is_surely_composed(text_of("sixteen letters or more, and a cut \xe2\x80")));
}
