#include "lib/text/stop_words.h"

#include "formats/read/scanner.h"
#include "lib/text/tokenizer.h"

static void add_words(struct dictionary *words, struct tokenizer *tokenizer, struct text text)
{
    tokenize(tokenizer, text);
    for (size_t i = 0; i < tokenizer->words.count; i++)
        dictionary_add(words, tokenizer->words.at[i]);
}

void stop_words_add(struct dictionary *words, size_t list)
{
    struct tokenizer tokenizer = {0};

    add_words(words, &tokenizer, text_of(stop_lists[list].words));
    tokenizer_free(&tokenizer);
}

static struct text drop_comment(struct text line)
{
    line = text_split(&line, '#');
    return text_split(&line, '|');
}

bool stop_words_read(struct dictionary *words, const char *path, bool turkish)
{
    struct scanner scanner = {0};
    struct tokenizer tokenizer = {.turkish = turkish};
    bool ok = scanner_open(&scanner, path, NULL);

    while (ok && (ok = scanner_next(&scanner) && scanner_check_encoding(&scanner)) &&
           !scanner_ended(&scanner))
        add_words(words, &tokenizer, drop_comment(scanner.row.raw));
    scanner_close(&scanner);
    tokenizer_free(&tokenizer);
    return ok;
}
