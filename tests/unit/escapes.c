/* Text is escaped a block at a time, with the result of escaping each character alone. */
#include "formats/write/printer.h"
#include "lib/base/random.h"
#include "tests/unit/check.h"

/* `quotes` is 1 if the escape puts a quote at each end. */
static void check_escape(escape_function *escape, size_t quotes, struct text text)
{
    byte_array got = {0};
    byte_array wanted = {0};

    escape(&got, text);
    bytes_put(&wanted, "\"", quotes);
    for (size_t at = 0, length; at < text.length; at += length) {
        byte_array one = {0};
        uint32_t character;
        length = text_decode((struct text){text.at + at, text.length - at}, &character);
        length = MAX(length, 1);
        escape(&one, (struct text){text.at + at, length});
        bytes_put(&wanted, one.at + quotes, one.count - 2 * quotes);
        array_free(&one);
    }
    bytes_put(&wanted, "\"", quotes);
    CHECK(text_equal((struct text){got.at, got.count}, (struct text){wanted.at, wanted.count}));
    array_free(&got);
    array_free(&wanted);
}

int main(void)
{
    static const char *const marked[] = {"\\",   "\t",   "\n",   "\r", "\"",
                                         "\x01", "\x7f", "\xff", "é",  "漢"};
    struct random random = random_start(1, 0);
    byte_array text = {0};

    for (size_t i = 0; i < 5000; i++, text.count = 0) {
        while (text.count < i % 50)
            if (random_below(&random, 20))
                bytes_put_char(&text, (char)('a' + random_below(&random, 26)));
            else
                bytes_put_string(&text, marked[random_below(&random, COUNT_OF(marked))]);
        check_escape(escape_tsv, 0, (struct text){text.at, text.count});
        check_escape(escape_json, 1, (struct text){text.at, text.count});
    }
    array_free(&text);
    return 0;
}
