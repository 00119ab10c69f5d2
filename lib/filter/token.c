#include "lib/filter/token.h"

#include <ctype.h>

#include "lib/base/number.h"

static bool is_word_part(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '.' || (unsigned char)c >= 0x80;
}

static struct token scan_quoted(const char *start)
{
    const char *at = start + 1;

    for (; *at && (*at != *start || at[1] == *start); at++)
        at += *at == *start;
    if (!*at)
        return (struct token){TOKEN_UNCLOSED, text_of(start)};
    return (struct token){*start == '`' ? TOKEN_COLUMN : TOKEN_TEXT,
                          {start, (size_t)(at + 1 - start)}};
}

struct token token_scan(const char *at)
{
    static const char *const pairs[] = {"==", "!=", "<>", "<=", ">=", "&&", "||"};
    size_t length = 0;

    while (isspace((unsigned char)*at))
        at++;
    if (!*at)
        return (struct token){TOKEN_END, {at, 0}};
    if (strchr("'\"`", *at))
        return scan_quoted(at);

    bool number = is_digit(*at) || (*at == '.' && is_digit(at[1]));
    while (is_word_part(at[length]) || (number && (at[length] == '-' || at[length] == '+') &&
                                        tolower((unsigned char)at[length - 1]) == 'e'))
        length++;
    if (length)
        return (struct token){number ? TOKEN_NUMBER : TOKEN_WORD, {at, length}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (strncmp(at, pairs[i], 2) == 0)
            return (struct token){TOKEN_SYMBOL, {at, 2}};
    return (struct token){TOKEN_SYMBOL, {at, 1}};
}

char *token_unquote(struct token token)
{
    char *text = memory_zeroed(token.text.length, 1);

    for (size_t from = 1, to = 0; from + 1 < token.text.length; from++) {
        text[to++] = token.text.at[from];
        from += token.text.at[from] == *token.text.at;
    }
    return text;
}
