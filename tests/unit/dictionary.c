/* Texts of each length that differ in one byte, on both sides of the longest that is its own key.
 */
#include "lib/base/dictionary.h"

#include "tests/unit/check.h"

enum { LONGEST = 20, VALUES = 255 };

/* Zeros, but for one byte. Any place past the end leaves only zeros. */
static struct text spell(char *room, size_t length, size_t place, unsigned value)
{
    memset(room, 0, LONGEST + 1);
    room[place] = (char)value;
    return (struct text){room, length};
}

static void check_text(struct dictionary *dictionary, struct text text, size_t code)
{
    bool known = code < dictionary->count;

    if (dictionary_is_large(dictionary))
        dictionary_prefetch(dictionary, &text, 1);
    CHECK(dictionary_find(dictionary, text) == (known ? code : DICTIONARY_ABSENT));
    CHECK(dictionary_add(dictionary, text) == code);
    CHECK(text_equal(dictionary_text(dictionary, code), text));
    CHECK(!dictionary_text(dictionary, code).at[text.length]);
}

static void check_all(struct dictionary *dictionary)
{
    char room[LONGEST + 1];
    size_t code = 0;

    for (size_t length = LONGEST + 1; length--;) {
        check_text(dictionary, spell(room, length, length, 0), code++);
        for (size_t place = 0; place < length; place++)
            for (unsigned value = 1; value <= VALUES; value++)
                check_text(dictionary, spell(room, length, place, value), code++);
    }
    CHECK(dictionary->count == code);
}

int main(void)
{
    struct dictionary dictionary = {0};

    check_all(&dictionary);
    check_all(&dictionary);
    dictionary_free(&dictionary);
    return 0;
}
