#include "formats/infer/formatted_number.h"

#include <ctype.h>
#include <utf8proc.h>

enum { LONGEST = 64, LONGEST_UNIT = 12 };

static char plain_sign(uint32_t character)
{
    switch (character) {
    case 0xa0:
    case 0x2009:
    case 0x202f:
        return ' ';
    case 0x2019:
        return '\'';
    case 0x2212:
        return '-';
    default:
        return utf8proc_category((utf8proc_int32_t)character) == UTF8PROC_CATEGORY_SC ? '$' : 0;
    }
}

/* Gives the first character in ASCII, or 0 if it has no place in a number. */
static char take_sign(struct text *text)
{
    uint32_t character = (unsigned char)*text->at;
    size_t length = character < 0x80 ? 1 : text_decode(*text, &character);
    char plain = (char)(!length ? 0 : length == 1 ? (char)character : plain_sign(character));

    *text = (struct text){text->at + MAX(length, 1), text->length - MAX(length, 1)};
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
        formatted->short_group |= !groups && length < 3;
        pairs += groups++ && length == 2;
        octets &= length < 3 || (*at != '0' && memcmp(at, "255", 3) <= 0);
        *out = mempcpy(*out, at, length);
        at += length;
        if (at == end || *at != formatted->grouping)
            break;
    }
    formatted->groups = (uint8_t)groups;
    formatted->lookalike = formatted->grouping == '.' && groups == 4 && octets && at == end;
    bool sound = !pairs || (formatted->grouping == ',' && pairs + 2 == groups);
    return length == 3 && sound && (at == end || *at == '.' || *at == ',') ? at : NULL;
}

/* Of a number with no thousands separators. */
static void find_mark(struct formatted_number *formatted, struct text bare, bool lone_is_either)
{
    if (formatted->number.spelling == SPELLING_COMMA)
        formatted->mark = ',';
    else if (formatted->number.spelling == SPELLING_REAL && memchr(bare.at, '.', bare.length))
        formatted->mark = '.';
    formatted->either =
        lone_is_either && formatted->mark && could_be_thousands(bare, formatted->mark);
    if (formatted->either)
        formatted->short_group = bare.length - !is_digit(*bare.at) < strlen("100,000");
}

struct formatted_number formatted_number_of_plain(struct text text, enum spelling spelling)
{
    struct formatted_number formatted = {.number.spelling = spelling};

    find_mark(&formatted, text, true);
    return formatted;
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
                                         .unit = percent ? '%'
                                                 : money ? '$'
                                                         : 0,
                                         .amount = money || debit || percent};
    char digits[LONGEST + sizeof "-e-2"] = "-";
    char *out = digits + (minus || debit);

    /* +34 612 345 678 is a phone number. */
    if (at == end || *at == '-' || *at == '+' || (at > text.at && formatted.grouping == ' ') ||
        (formatted.grouping && !(at = join_groups(&formatted, at, end, &out))))
        return (struct formatted_number){0};
    if (decimal && memchr(at, decimal == '.' ? ',' : '.', (size_t)(end - at)))
        return (struct formatted_number){0};
    out = mempcpy(out, at, (size_t)(end - at));

    struct text bare = {digits, (size_t)(out - digits)};
    out = mempcpy(out, "e-2", percent ? 3 : 0);
    formatted.number = number_parse((struct text){digits, (size_t)(out - digits)});
    find_mark(&formatted, bare, !decimal && !formatted.grouping);
    formatted.lookalike |=
        debit && !formatted.unit && text.length == strlen("2019") && !formatted.mark;
    return formatted;
}

/* A quick look at what follows the first digits, which rules out most words and dates. */
static bool could_be_formatted(struct text text)
{
    size_t digits = count_digits(text.at, text.at + text.length);

    if (digits == text.length)
        return digits;
    unsigned char next = (unsigned char)text.at[digits];
    if (next == '-' || next == 'e' || next == 'E')
        return (next == '-') == !digits;
    return next >= 0x80 || next <= '.';
}

struct formatted_number formatted_number_parse(struct text text, char decimal)
{
    char ascii[LONGEST];
    size_t length = 0;
    uint32_t currency = 0;

    if (text.length > LONGEST || !could_be_formatted(text))
        return (struct formatted_number){0};
    for (struct text rest = text; rest.length; length++) {
        struct text before = rest;
        if (!(ascii[length] = take_sign(&rest)))
            return (struct formatted_number){0};
        if (ascii[length] == '$')
            text_decode(before, &currency);
    }

    struct formatted_number formatted =
        parse_ascii(text_trim((struct text){ascii, length}), decimal);
    if (formatted.grouping == ' ' && !memchr(text.at, ' ', text.length))
        formatted.grouping = '\'';
    if (formatted.unit == '$')
        formatted.unit = currency;
    return formatted;
}

/* The length of a currency's code at the start, or of letters and a dollar sign, as in US$. */
static size_t currency_length(struct text text)
{
    static const char *const codes[] = {"AUD", "CAD", "CHF", "CNY", "DKK", "EUR", "GBP", "INR",
                                        "JPY", "NOK", "PLN", "SEK", "USD", "Rs",  "kr"};
    size_t letters = 0;

    while (letters < MIN(text.length, 3) && isalpha((unsigned char)text.at[letters]))
        letters++;
    if (!letters || letters == text.length)
        return 0;
    if (text.at[letters] == '$')
        return letters + 1;
    for (size_t i = 0; i < COUNT_OF(codes); i++)
        if (text_is((struct text){text.at, letters}, codes[i]))
            return letters + (text.at[letters] == '.');
    return 0;
}

/* It has no digit but as in m2, blanks only as in sq ft, and does not end an ordinal. */
static bool is_unit(struct text word)
{
    if (!word.length || word.length > LONGEST_UNIT ||
        !(isalpha((unsigned char)*word.at) || (unsigned char)*word.at >= 0x80 || *word.at == '"'))
        return false;
    for (size_t i = 1; i < word.length; i++)
        if ((word.at[i] == ' ' && !islower((unsigned char)*word.at)) ||
            (is_digit(word.at[i]) && (word.at[i - 1] != 'm' || i + 1 < word.length)))
            return false;
    return !text_is_any_case(word, "st") && !text_is_any_case(word, "nd") &&
           !text_is_any_case(word, "rd") && !text_is_any_case(word, "th");
}

struct measurement measurement_split(struct text text)
{
    size_t prefix = currency_length(text);
    struct text unit = text;

    if (prefix)
        return (struct measurement){
            trim_spaces((struct text){text.at + prefix, text.length - prefix}),
            {text.at, prefix},
            false};
    for (struct text rest = text; rest.length; unit = rest) {
        char sign = take_sign(&rest);
        if (!sign || !(is_digit(sign) || strchr("+-.,' $", sign)))
            break;
    }
    struct text number = trim_spaces((struct text){text.at, text.length - unit.length});
    if (!number.length || !is_digit(number.at[number.length - 1]) || !is_unit(unit))
        return (struct measurement){text_of(""), text_of(""), false};
    bool letter = unit.length == 1 && unit.at == number.at + number.length;
    bool name =
        unit.length > 2 && isupper((unsigned char)unit.at[0]) && islower((unsigned char)unit.at[1]);
    return (struct measurement){number, unit, letter || name || memchr(unit.at, ' ', unit.length)};
}
