/* What a reader hands over for one value, and what the user may say about such values. */
#ifndef ADIT_INFER_CELL_H
#define ADIT_INFER_CELL_H

#include "formats/infer/formatted_number.h"
#include "formats/record/schema.h"

/* What the file's format says of a cell. */
enum cell_type {
    CELL_UNTYPED, /* nothing, as in delimited text */
    CELL_NUMBER,  /* it is one, and any decimal mark is a point */
    CELL_TEXT,    /* it is text as a person typed it, which may yet spell a number, or NA */
    CELL_STRING,  /* the same, but that the format has its own missing value, as JSON has */
};

struct cell {
    struct text text; /* without its quotes, or else without the blanks around it */
    bool quoted;
    char escape;  /* if it holds quotes, what is before each: another, or a backslash */
    uint8_t type; /* an enum cell_type */
};

struct place {
    const char *file; /* NULL for nowhere */
    size_t line;
};

struct column_type {
    struct text column;
    enum type type;
};

/* Whatever is zero is inferred. */
struct cell_options {
    char decimal;
    enum date_order date_order;
    string_array missing;          /* more spellings of a missing value */
    ARRAY(double) missing_numbers; /* the values of those that are numbers */
    ARRAY(struct column_type) types;

    /* Columns that the user has named for a use in which 1.10 is not 1.1. They may be absent. */
    string_array texts;
    string_array names; /* in which NA is a value too */
    bool only_texts;    /* no other column is used, so a reader need not find their types */
};

/* For an option's `parse`: adds COLUMN=TYPE to the `types`. The setting must outlive them. */
bool column_type_parse(const char *setting, void *options);

/* For an option's `parse`: adds a token to the `missing`. It must outlive them. */
bool missing_token_parse(const char *token, void *options);

/* Appends the cell's text, with its quotes no longer escaped. */
void cell_unescape(struct cell cell, byte_array *out);

/* That text in NFC, using `room` only if it must. */
static inline struct text cell_own_text(struct cell cell, byte_array *room)
{
    if (cell.escape) {
        room->count = 0;
        cell_unescape(cell, room);
        cell.text = (struct text){room->at, room->count};
    }
    return text_normalize(cell.text, room);
}

/* True of the usual marks of a missing value, of None and NaT, and of few other texts. */
static inline bool may_be_usual_mark(struct text text)
{
    char first = *text.at;

    return text.length <= strlen("null") &&
           (!text.length || (first | ' ') == 'n' || first == '?' || first == '#');
}

/* Whether it is empty or spells a missing value, in a usual way or in one of the user's. */
bool cell_is_missing(struct cell cell, const struct cell_options *options);

/* Among numbers and dates, more texts do: None, a point, #DIV/0!, and the user's by their value. */
bool text_lacks_number(struct text text, const struct cell_options *options);

/* The same for a cell, in which spaces hide nothing: R's format() pads NA with them. */
static inline bool cell_lacks_number(struct cell cell, const struct cell_options *options)
{
    return text_lacks_number(trim_spaces(cell.text), options);
}

static inline bool number_marks_missing(double number, const struct cell_options *options)
{
    for (size_t i = 0; i < options->missing_numbers.count; i++)
        if (number == options->missing_numbers.at[i])
            return true;
    return false;
}

enum truth { TRUTH_NONE, TRUTH_FALSE, TRUTH_TRUE };

/* Of the words true and false, in small letters, in capitals or with a capital first. */
enum truth truth_of(struct text text);

/* The text, unless it is one of those and `values` has that in another spelling. */
struct text truth_respell(struct text text, const struct dictionary *values);

/* 1,234.5 and 12% are numbers, and an IP address is not. */
bool cell_is_number(struct cell cell);

static inline bool cell_is_word(struct cell cell, const struct cell_options *options)
{
    return !cell_is_number(cell) && !cell_is_missing(cell, options);
}

#endif
