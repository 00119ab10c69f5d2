/* Numbers as spreadsheets show them: with thousands separators, a true minus sign or a unit. */
#ifndef ADIT_INFER_FORMATTED_NUMBER_H
#define ADIT_INFER_FORMATTED_NUMBER_H

#include "lib/base/number.h"

struct formatted_number {
    struct number number; /* without all that */
    uint32_t unit;        /* % or a currency's sign, or 0 */
    char mark;            /* the decimal mark that it has, or 0 */
    char grouping;        /* a comma, a point, an ASCII space, ' for the other marks, or 0 */
    uint8_t groups;
    bool short_group; /* the first has under three digits */
    bool either;      /* its one mark is read as decimal, but might separate thousands */
    bool amount;      /* 12%, which is 0.12; $5; or (5), which is -5 */
    bool lookalike;   /* it might be an IP address, or a year in brackets */
};

/* The mark other than `decimal` separates thousands. If that is 0, a lone mark is decimal. */
struct formatted_number formatted_number_parse(struct text text, char decimal);

/* The same with no `decimal`, for a text of this spelling. It leaves out the value. */
struct formatted_number formatted_number_of_plain(struct text text, enum spelling spelling);

/* 12 kg, 3.5mm or EUR 5. */
struct measurement {
    struct text number; /* yet to be parsed */
    struct text unit;
    bool label_like; /* as 3A and 1 Low are */
};

/* Both texts are empty if it has no such unit. */
struct measurement measurement_split(struct text text);

/* Of a plain number: 1,234 may be over a thousand; 0,234 and 1,23 and 1234,567 cannot. */
static inline bool could_be_thousands(struct text text, char mark)
{
    const char *start = text.at + (*text.at == '-' || *text.at == '+');
    const char *end = text.at + text.length;

    return end - start >= 5 && end - start <= 7 && *start != '0' && end[-4] == mark &&
           is_digit(end[-3]) && is_digit(end[-2]);
}

/* The bytes that spaces start or end with. */
extern const bool may_edge_space[256];

struct text trim_spaces_slowly(struct text text);

/* Takes blanks and no-break spaces off both ends. */
static inline struct text trim_spaces(struct text text)
{
    bool plain = !text.length || !(may_edge_space[(unsigned char)*text.at] ||
                                   may_edge_space[(unsigned char)text.at[text.length - 1]]);

    return plain ? text : trim_spaces_slowly(text);
}

#endif
