/* Slices of UTF-8 text that live elsewhere and need not end in a NUL. */
#ifndef ADIT_BASE_TEXT_H
#define ADIT_BASE_TEXT_H

#include <locale.h>

#include "lib/base/array.h"

struct text {
    const char *at;
    size_t length;
};

/* The arguments for "%.*s" in a message, which quotes only the start of a long text. */
#define TEXT_ARGS(text) (int)MIN((text).length, 80), (text).at

static inline struct text text_of(const char *string)
{
    return (struct text){string, strlen(string)};
}

static inline bool text_equal(struct text a, struct text b)
{
    return a.length == b.length && (a.length == 0 || memcmp(a.at, b.at, a.length) == 0);
}

static inline bool text_is(struct text text, const char *string)
{
    return text_equal(text, text_of(string));
}

static inline bool text_is_among(struct text text, const string_array *strings)
{
    for (size_t i = 0; i < strings->count; i++)
        if (text_is(text, strings->at[i]))
            return true;
    return false;
}

/* Its place among names that end in NULL, or else the place of that NULL. */
static inline size_t text_find_name(struct text text, const char *const *names)
{
    size_t place = 0;

    while (names[place] && !text_is(text, names[place]))
        place++;
    return place;
}

static inline bool text_starts_with(struct text text, const char *prefix)
{
    return text.length >= strlen(prefix) && memcmp(text.at, prefix, strlen(prefix)) == 0;
}

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_ascii_letter(char c)
{
    return (unsigned char)((c | ' ') - 'a') < 26;
}

/* Whether a spreadsheet would take it for a formula, were it not for any apostrophes in front. */
static inline bool text_is_formula(struct text text)
{
    size_t at = 0;

    while (at < text.length && text.at[at] == '\'')
        at++;
    return text.length - at > 1 && text.at[at] && strchr("=+-@\t\r", text.at[at]);
}

static inline bool text_has_digit(struct text text)
{
    while (text.length && !is_digit(text.at[text.length - 1]))
        text.length--;
    return text.length;
}

static inline void bytes_put_text(byte_array *bytes, struct text text)
{
    bytes_put(bytes, text.at, text.length);
}

int text_compare(struct text a, struct text b);
bool text_is_any_case(struct text text, const char *string);
struct text text_trim(struct text text);
char *text_copy(struct text text) NEVER_NULL;

/* Takes from `rest` what precedes the next separator. `rest->at` is NULL after the last part. */
struct text text_split(struct text *rest, char separator);

/* The length of the UTF-8 character that starts `text`, or 0 if there is no valid one. */
size_t text_decode(struct text text, uint32_t *character);

/* The bits that are set in any of its bytes. Letters have one of the top two. */
unsigned text_bits(struct text text);
bool text_is_ascii(struct text text);
bool text_is_utf8(struct text text);
void bytes_put_utf8(byte_array *bytes, uint32_t character);

/*
 * The text in Unicode's composed form, NFC. It replaces what `room` holds only if it must, and may
 * lie there itself. Text that is not UTF-8 stays as it is.
 */
struct text text_normalize(struct text text, byte_array *room);

/* Spells control characters and invalid bytes as escapes, so that they cannot drive a terminal. */
void bytes_put_visible(byte_array *bytes, struct text text);

/* A UTF-8 locale for uselocale, where a C library call needs one; NULL if the system has none. */
locale_t text_utf8_locale(void);

/* Finds the candidate that a mistyped word most likely meant. Start with only `typed` set. */
struct nearest {
    struct text typed;
    struct text best;
    size_t distance;
};

void nearest_offer(struct nearest *nearest, struct text candidate);

#endif
