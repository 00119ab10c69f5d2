/* A dictionary that finds small whole numbers, which most ids are, without hashing them. */
#ifndef ADIT_BASE_CODEBOOK_H
#define ADIT_BASE_CODEBOOK_H

#include "lib/base/dictionary.h"

enum { CODEBOOK_DIGITS = 7 };

/* A zeroed one is empty. */
struct codebook {
    struct dictionary texts;
    index_array by_number; /* code + 1 */
};

/* The small number that `text` spells in the one plain way, so not 007; or SIZE_MAX. */
static inline size_t small_number(struct text text)
{
    size_t number = 0;

    if (!text.length || text.length > CODEBOOK_DIGITS || (*text.at == '0' && text.length > 1))
        return SIZE_MAX;
    for (size_t i = 0; i < text.length; i++) {
        if (!is_digit(text.at[i]))
            return SIZE_MAX;
        number = number * 10 + (size_t)(text.at[i] - '0');
    }
    return number;
}

/* The code of a small number's text. */
static inline uint32_t codebook_add_number(struct codebook *book, uint32_t number)
{
    array_pad(&book->by_number, (size_t)number + 1);
    if (!book->by_number.at[number]) {
        char digits[CODEBOOK_DIGITS];
        size_t first = sizeof digits;
        for (uint32_t rest = number; rest || first == sizeof digits; rest /= 10)
            digits[--first] = (char)('0' + rest % 10);
        struct text text = {digits + first, sizeof digits - first};
        book->by_number.at[number] = (uint32_t)dictionary_add(&book->texts, text) + 1;
    }
    return book->by_number.at[number] - 1;
}

/* As dictionary_add. */
static inline uint32_t codebook_add(struct codebook *book, struct text text)
{
    size_t number = small_number(text);

    return number == SIZE_MAX ? (uint32_t)dictionary_add(&book->texts, text)
                              : codebook_add_number(book, (uint32_t)number);
}

static inline void codebook_free(struct codebook *book)
{
    dictionary_free(&book->texts);
    array_free(&book->by_number);
}

#endif
