#include "lib/base/composed.h"

#include <stdatomic.h>
#include <utf8proc.h>

#include "lib/base/byte_search.h"

enum {
    FIRST_JAMO = 0x1100,
    LAST_JAMO = 0x11ff,
    EMOJI_SELECTOR = 0xfe0f,
    BASIC_PLANE = 0x10000,
    FIRST_EMOJI = 0x1f000,
    TWO_PLANES = 0x20000,
};

/* Of those in the basic plane and among emoji, only marks and jamo join the character before. */
static bool stands_alone(uint32_t character, struct text spelt)
{
    utf8proc_category_t category = utf8proc_category((utf8proc_int32_t)character);
    bool mark = category >= UTF8PROC_CATEGORY_MN && category <= UTF8PROC_CATEGORY_ME;
    byte_array room = {0};

    bool alone = (!mark || character == EMOJI_SELECTOR) &&
                 (character < FIRST_JAMO || character > LAST_JAMO) &&
                 (character < BASIC_PLANE || character >= FIRST_EMOJI) &&
                 text_equal(text_normalize(spelt, &room), spelt);
    array_free(&room);
    return alone;
}

/* The length of the character that starts the text, if it stands alone; or else 0. */
static size_t lone_length(struct text text)
{
    enum { UNKNOWN, JOINS, ALONE };
    static _Atomic uint8_t known[TWO_PLANES];
    uint32_t character;
    size_t length = text_decode(text, &character);

    if (!length || character >= TWO_PLANES)
        return 0;
    uint8_t answer = atomic_load_explicit(&known[character], memory_order_relaxed);
    if (answer == UNKNOWN) {
        answer = stands_alone(character, (struct text){text.at, length}) ? ALONE : JOINS;
        atomic_store_explicit(&known[character], answer, memory_order_relaxed);
    }
    return answer == ALONE ? length : 0;
}

bool text_is_surely_composed(struct text text)
{
    const char *end = text.at + text.length;

    for (const char *at = text.at; (at = find_non_ascii(at, end)) < end;) {
        for (size_t length; at < end && *at & 0x80; at += length)
            if (!(length = lone_length((struct text){at, (size_t)(end - at)})))
                return false;
    }
    return true;
}
