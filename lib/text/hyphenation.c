#include "lib/text/hyphenation.h"

#include <utf8proc.h>

/* The category of the character that starts at `at`. */
static utf8proc_category_t category_at(const char *at, const char *end)
{
    uint32_t character;

    return at < end && text_decode((struct text){at, (size_t)(end - at)}, &character)
               ? utf8proc_category((int32_t)character)
               : UTF8PROC_CATEGORY_CN;
}

static utf8proc_category_t category_before(const char *start, const char *end)
{
    const char *at = end;

    while (at > start && (*--at & 0xc0) == 0x80)
        continue;
    return category_at(at, end);
}

/* A capital after a small letter starts a word of its own, as in Anglo-Saxon. */
static bool are_one_word(utf8proc_category_t before, utf8proc_category_t after)
{
    if (after == UTF8PROC_CATEGORY_LU)
        return before == UTF8PROC_CATEGORY_LU;
    return before >= UTF8PROC_CATEGORY_LU && before <= UTF8PROC_CATEGORY_MC &&
           after >= UTF8PROC_CATEGORY_LL && after <= UTF8PROC_CATEGORY_LO;
}

static const char *skip_blanks(const char *at, const char *end)
{
    while (at < end && (*at == ' ' || *at == '\t' || *at == '\f'))
        at++;
    return at;
}

/* Where the next line's text starts, or NULL if this line has more than blanks left. */
static const char *next_line(const char *at, const char *end)
{
    const char *line_end = at = skip_blanks(at, end);

    at += at < end && *at == '\r';
    at += at < end && *at == '\n';
    return at > line_end ? skip_blanks(at, end) : NULL;
}

/* The text only shrinks, so it may lie in `room` already. */
static struct text join_at(struct text text, struct text hyphen, byte_array *room)
{
    const char *end = text.at + text.length;
    const char *copied = text.at;
    size_t length = 0;

    for (const char *at = text.at; at < end && (at = memchr(at, *hyphen.at, (size_t)(end - at)));) {
        const char *first = at;
        while (at < end && *at == *hyphen.at)
            at++;
        if ((size_t)(end - first) <= hyphen.length)
            break;
        const char *rest = next_line(first + hyphen.length, end);
        if (!rest || memcmp(first, hyphen.at, hyphen.length) != 0 ||
            !are_one_word(category_before(copied, first), category_at(rest, end)))
            continue;
        memmove(array_resize(room, text.length) + length, copied, (size_t)(first - copied));
        length += (size_t)(first - copied);
        at = copied = rest;
    }
    if (!length)
        return text;
    memmove(room->at + length, copied, (size_t)(end - copied));
    return (struct text){room->at, length + (size_t)(end - copied)};
}

struct text hyphenation_undo(struct text text, byte_array *room)
{
    static const char *const hyphens[] = {"-", "\u00ad", "\u2010"};

    if (!text.length || !(memchr(text.at, '\n', text.length) || memchr(text.at, '\r', text.length)))
        return text;
    for (size_t i = 0; i < COUNT_OF(hyphens); i++)
        text = join_at(text, text_of(hyphens[i]), room);
    return text;
}
