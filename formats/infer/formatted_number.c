#include "formats/infer/formatted_number.h"

enum { LONGEST = 64 };

static const struct {
    const char *written;
    char plain;
} signs[] = {
    {"\u00a0", ' '}, {"\u202f", ' '}, {"\u2009", ' '}, {"\u2212", '-'}, {"\u2019", '\''},
    {"\u20ac", '$'}, {"\u00a3", '$'}, {"\u00a5", '$'}, {"\u20b9", '$'},
};

/* Gives the first character in ASCII, or 0 if it has no place in a number. */
static char take_sign(struct text *text)
{
    char plain = (char)((unsigned char)*text->at < 0x80 ? *text->at : 0);
    size_t length = 1;

    for (size_t i = 0; !plain && i < COUNT_OF(signs); i++)
        if (text_starts_with(*text, signs[i].written)) {
            plain = signs[i].plain;
            length = strlen(signs[i].written);
        }
    *text = (struct text){text->at + length, text->length - length};
    return plain;
}

static struct text last_character(struct text text)
{
    size_t length = 1;

    while (length < text.length && (text.at[text.length - length] & 0xc0) == 0x80)
        length++;
    return (struct text){text.at + text.length - length, length};
}

const bool may_edge_space[256] = {['\t'] = true, [' '] = true,  [0x89] = true, [0xa0] = true,
                                  [0xaf] = true, [0xc2] = true, [0xe2] = true};

struct text trim_spaces_slowly(struct text text)
{
    for (struct text rest; (text = text_trim(text)).length;) {
        struct text last = last_character(rest = text);
        size_t length = last.length;
        if (take_sign(&rest) == ' ')
            text = rest;
        else if (take_sign(&last) == ' ')
            text.length -= length;
        else
            break;
    }
    return text;
}

static bool take_first(struct text *text, char c)
{
    bool found = text->length && *text->at == c;

    if (found)
        *text = text_trim((struct text){text->at + 1, text->length - 1});
    return found;
}

static bool take_last(struct text *text, char c)
{
    bool found = text->length && text->at[text->length - 1] == c;

    if (found)
        *text = text_trim((struct text){text->at, text->length - 1});
    return found;
}

static size_t count_digits(const char *at, const char *end)
{
    size_t count = 0;

    while (at + count < end && is_digit(at[count]))
        count++;
    return count;
}

static char find_grouping(const char *at, const char *end, char decimal)
{
    const char *mark = at + count_digits(at, end);

    if (mark == end || *mark == decimal || !strchr(",. '", *mark))
        return 0;
    const char *next = mark + 1 + count_digits(mark + 1, end);
    bool lone = next == end || (*next != '.' && *next != ',');
    return (char)(!decimal && lone && (*mark == '.' || *mark == ',') ? 0 : *mark);
}

/* Copies the digits of the groups, and gives what follows them; NULL if they are not thousands. */
static const char *join_groups(struct formatted_number *formatted, const char *at, const char *end,
                               char **out)
{
    size_t groups = 0;
    size_t pairs = 0; /* in India, all groups but the last are such: 12,34,567 */
    size_t length;
    bool octets = true;

    if (*at == '0')
        return NULL;
    for (;; at++) {
        length = count_digits(at, end);
        if (length > 3 || length < (groups ? 2U : 1U))
            return NULL;
        formatted->digits += (uint8_t)length;
        pairs += groups++ && length == 2;
        octets &= length < 3 || (*at != '0' && memcmp(at, "255", 3) <= 0);
        *out = mempcpy(*out, at, length);
        at += length;
        if (at == end || *at != formatted->grouping)
            break;
    }
    formatted->address = formatted->grouping == '.' && groups == 4 && octets && at == end;
    bool sound = !pairs || (formatted->grouping == ',' && pairs + 2 == groups);
    return length == 3 && sound && (at == end || *at == '.' || *at == ',') ? at : NULL;
}

static struct formatted_number parse_ascii(struct text text, char decimal)
{
    bool money = take_first(&text, '$') || take_last(&text, '$');
    bool debit = text.length && *text.at == '(' && take_last(&text, ')') && take_first(&text, '(');
    bool minus = !debit && text.length > 1 && text.at[1] != ' ' && take_first(&text, '-');
    money = money || take_first(&text, '$') || take_last(&text, '$');
    bool percent = !money && take_last(&text, '%');
    const char *at = text.at + (!minus && !debit && text_starts_with(text, "+"));
    const char *end = text.at + text.length;
    struct formatted_number formatted = {.grouping = find_grouping(at, end, decimal),
                                         .amount = money || debit || percent,
                                         .bracketed = debit && !money && !percent};
    char digits[LONGEST + sizeof "-e-2"] = "-";
    char *out = digits + (minus || debit);

    if (at == end || *at == '-' || *at == '+' ||
        (formatted.grouping && !(at = join_groups(&formatted, at, end, &out))))
        return (struct formatted_number){0};
    if (decimal && memchr(at, decimal == '.' ? ',' : '.', (size_t)(end - at)))
        return (struct formatted_number){0};
    out = mempcpy(out, at, (size_t)(end - at));

    struct text bare = {digits, (size_t)(out - digits)};
    out = mempcpy(out, "e-2", percent ? 3 : 0);
    formatted.number = number_parse((struct text){digits, (size_t)(out - digits)});
    if (percent && decimal == ',' && formatted.number.spelling == SPELLING_REAL)
        formatted.number.spelling = SPELLING_COMMA; /* 7e-2 has no point */
    formatted.either = !decimal && !formatted.grouping &&
                       (could_be_thousands(bare, '.') || could_be_thousands(bare, ','));
    return formatted;
}

struct formatted_number formatted_number_parse(struct text text, char decimal)
{
    char ascii[LONGEST];
    size_t length = 0;

    if (text.length > LONGEST || !could_be_formatted(text))
        return (struct formatted_number){0};
    for (struct text rest = text; rest.length;)
        if (!(ascii[length++] = take_sign(&rest)))
            return (struct formatted_number){0};

    struct formatted_number formatted =
        parse_ascii(text_trim((struct text){ascii, length}), decimal);
    if (formatted.grouping == ' ' && !memchr(text.at, ' ', text.length))
        formatted.grouping = '\'';
    return formatted;
}
