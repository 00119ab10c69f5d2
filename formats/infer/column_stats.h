/* How the cells of a column are written. */
#ifndef ADIT_INFER_COLUMN_STATS_H
#define ADIT_INFER_COLUMN_STATS_H

#include "formats/infer/cell.h"
#include "formats/infer/plain_number.h"

/*
 * A plain number or a word has its `enum spelling` for a form, and these values continue that enum,
 * so one unsigned holds either. A message names the first form at fault, in this order.
 */
enum form {
    FORM_BY_COMMAS = SPELLING_CODE + 1, /* 1,234,567 */
    FORM_BY_POINTS,                     /* 1.234.567 */
    FORM_BY_SPACES,                     /* 1 234, as phone numbers and lists are written too */
    FORM_BY_MARKS,                      /* 1'234, or with a no-break space */
    FORM_GROUPED_FRACTION,              /* 1,234.5 or 1 234,5 */
    FORM_ADDRESS,                       /* 192.168.100.200 */
    FORM_AMOUNT,                        /* 12% or $5 */
    FORM_BRACKETED,                     /* (5), which is a debit, or else a year or a reference */

    /* A cell has one of the above, and any of these besides. */
    FORM_SURE_POINT,     /* 0.5, whose mark cannot separate thousands */
    FORM_SURE_COMMA,     /* 0,5 */
    FORM_STORED_AS_TEXT, /* a number in a CELL_TEXT */
    FORM_TOO_LONG,       /* a SPELLING_CODE whose digits no number could keep */
    FORMS
};

struct example {
    struct place place;
    char text[32];
};

struct column_stats {
    size_t cells[FORM_SURE_POINT]; /* that are not missing, by spelling or form */
    unsigned seen;                 /* a bit for each */
    unsigned lengths;              /* a bit for each number of digits in FORM_BY_MARKS */
    bool sure[SPELLING_CODE + 1];  /* a cell of this spelling was no lone group of thousands */
    struct example *examples;      /* of the forms seen, in their order */
};

static inline bool column_stats_has(const struct column_stats *stats, unsigned form)
{
    return stats->seen >> form & 1;
}

/* Where a form was first seen. The column must have it, and it cannot be SPELLING_INTEGER. */
const struct example *column_stats_first(const struct column_stats *stats, unsigned form);

/* Counts a plain number that shows nothing new, or else gives false. */
ALWAYS_INLINE bool column_stats_add_quickly(struct column_stats *stats, struct text text)
{
    struct number number;

    if (!plain_number_parse(text, &number)) {
        if (!stats->sure[SPELLING_COMMA] || number_spelling(text) != SPELLING_COMMA)
            return false;
        number.spelling = SPELLING_COMMA;
    } else if (!stats->sure[number.spelling] &&
               !(stats->cells[SPELLING_REAL] && could_be_thousands(text, '.'))) {
        return false;
    }
    stats->cells[number.spelling]++;
    return true;
}

void column_stats_add_slowly(struct column_stats *stats, struct cell cell, enum spelling spelling,
                             const struct cell_options *options, struct place place);

/* Counts any cell that is not missing. */
static inline void column_stats_add(struct column_stats *stats, struct cell cell,
                                    const struct cell_options *options, struct place place)
{
    if (cell_lacks_number(cell, options))
        return;
    enum spelling spelling = cell.type == CELL_STRING
                                 ? SPELLING_NONE
                                 : number_spelling(cell.quoted ? text_trim(cell.text) : cell.text);
    if (spelling == SPELLING_NONE && column_stats_has(stats, SPELLING_NONE) &&
        !could_be_formatted(cell.text))
        stats->cells[SPELLING_NONE]++;
    else
        column_stats_add_slowly(stats, cell, spelling, options, place);
}

/* Adds the stats of later rows. */
void column_stats_join(struct column_stats *stats, const struct column_stats *part);

#endif
