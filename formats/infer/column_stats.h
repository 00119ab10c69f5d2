/* How the cells of a column are written. */
#ifndef ADIT_INFER_COLUMN_STATS_H
#define ADIT_INFER_COLUMN_STATS_H

#include "formats/infer/cell.h"
#include "formats/infer/plain_number.h"

enum form {
    /* A cell that is not missing has just one of these, and they are counted. */
    FORM_NUMBER,
    FORM_DATE,      /* or a time */
    FORM_MEASURE,   /* 12 kg */
    FORM_LABEL,     /* 3A or 1 Low, which is a measure only if others have that unit */
    FORM_LOOKALIKE, /* 192.168.100.200 or (2019), which is a number only among numbers */
    FORM_WORD,
    FORMS_COUNTED,

    /* It may have any of the rest too. A message may quote the first cell with one of these. */
    FORM_PADDED = FORMS_COUNTED, /* 007 */
    FORM_PERCENT,
    FORM_MONEY,
    FORM_POINT,        /* 0.5 or 1,234,567, which is a number only with a decimal point */
    FORM_COMMA,        /* 0,5 or 1.234.567 */
    FORM_EITHER_POINT, /* 1.234, which is a number with either mark */
    FORM_EITHER_COMMA, /* 1,234 */
    FORM_SPACED,       /* 1 234 */
    FORM_TRIPLES,      /* 101,102,103, as lists and phone numbers are written too */
    FORM_EITHER_ORDER, /* 03/04/2023 */
    FORM_MONTH_OR_DAY, /* Jan-24 */
    FORM_NOT_DMY,      /* these three follow enum date_order */
    FORM_NOT_MDY,
    FORM_NOT_YMD,
    FORM_TIME, /* with no date */
    FORM_TRUE,
    FORM_FALSE,
    FORMS_QUOTED,

    FORM_BARE = FORMS_QUOTED, /* a number with no unit */
    FORM_WHOLE,
    FORM_FRACTION,       /* with either mark */
    FORM_TYPED_FRACTION, /* in a CELL_NUMBER, so that it agrees with either mark */
    FORM_EXPONENT,       /* 1E5 */
    FORM_TOO_LONG,       /* a whole number whose digits no type could keep */
    FORM_IN_STRING,      /* a plain number in a CELL_STRING */
    FORM_GROUPED,
    FORM_SHORT_GROUP, /* its first group has under three digits */
    FORM_SURE_COMMA,  /* a FORM_COMMA that is no list: 3,50 € or 1.234,5 */
    FORM_ORDERED,     /* a date with no month's name and no full year first */
    FORM_NO_SEASON,   /* a date unlike 2008-09, which may be the two years */
    FORM_GAP,         /* a mark that is a missing value only among numbers */
    FORM_BARE_NA,     /* or any other of the usual marks, with no quotes */
    FORM_BARE_WORD,
    FORM_QUOTED_WORD,
    FORM_BOUND,      /* a word such as <0.5 */
    FORM_NO_CODE,    /* a word that is unlike EU and APAC */
    FORM_NO_TRUTH,   /* a word that is neither true nor false */
    FORM_OTHER_WORD, /* than the column's first */
    FORM_OTHER_UNIT,
};

#define FORM_BIT(form) (UINT64_C(1) << (form))

/* The form of a date that cannot be in this order. */
static inline enum form form_against(enum date_order order)
{
    return FORM_NOT_DMY + order - DATE_DMY;
}

struct example {
    struct place place;
    char text[32];
};

struct column_stats {
    size_t cells[FORMS_COUNTED];
    uint64_t seen;                 /* a bit for each form */
    bool quick[SPELLING_CODE + 1]; /* another plain number of this spelling shows nothing new */
    bool has_marks;                /* of a missing value, other than empty cells */
    uint8_t date_unit;             /* the enum unit that holds its dates */
    uint32_t word, unit;           /* hashes of the first of each, or 0 */
    struct example first_number;   /* held apart, so that whole numbers allocate nothing */
    struct example *examples;      /* of the other forms seen, in their order */
};

static inline bool column_stats_has(const struct column_stats *stats, enum form form)
{
    return stats->seen & FORM_BIT(form);
}

/* Where a form under FORMS_QUOTED was first seen. The column must have it. */
const struct example *column_stats_first(const struct column_stats *stats, enum form form);

/* A quantity that starts with a letter is Inf, ends in a digit, or has a time of day. */
static inline bool is_surely_word(struct text text)
{
    char first = (char)(*text.at | 0x20);
    bool infinite = first == 'i' && text.length > 2 && (text.at[2] | 0x20) == 'f';

    return first >= 'a' && first <= 'z' && !infinite && !is_digit(text.at[text.length - 1]) &&
           (text.length < strlen("May 1 99 0:00") || !memchr(text.at, ':', text.length));
}

/* Counts a plain number that shows nothing new, or else gives false. */
ALWAYS_INLINE bool column_stats_add_quickly(struct column_stats *stats, struct text text)
{
    struct number number;

    if (!plain_number_parse(text, &number)) {
        if (text.length <= strlen("NA") || !column_stats_has(stats, FORM_FRACTION) ||
            !stats->quick[number_spelling(text)])
            return false;
    } else if (!stats->quick[number.spelling] &&
               !(column_stats_has(stats, FORM_EITHER_POINT) && could_be_thousands(text, '.'))) {
        return false;
    }
    stats->cells[FORM_NUMBER]++;
    return true;
}

/* Counts any cell, and says as which form; FORMS_COUNTED if as none. */
enum form column_stats_add(struct column_stats *stats, struct cell cell,
                           const struct cell_options *options, struct place place);

/* Adds the stats of later rows. */
void column_stats_join(struct column_stats *stats, const struct column_stats *part);

#endif
