/* adit-filter's conditions, compiled to steps of a stack machine. */
#ifndef ADIT_FILTER_EXPRESSION_H
#define ADIT_FILTER_EXPRESSION_H

#include "formats/record/selector.h"

enum { MAX_NESTING = 200 };

enum operation {
    /* These push a value. */
    OP_NUMBER,
    OP_TEXT,
    OP_COLUMN,
    OP_ROW,
    OP_HAS_MEMBER,
    /* These replace the top one. */
    OP_NOT,
    OP_NEGATE,
    OP_ABS,
    OP_MISSING,
    /* These replace the top two. */
    OP_OR,
    OP_AND,
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_REMAINDER,
    OP_EQUAL,
    OP_UNEQUAL,
    OP_LESS,
    OP_AT_MOST,
    OP_MORE,
    OP_AT_LEAST,
    OP_CONTAINS,
};

struct value {
    long double number; /* which holds any int64 and any double exactly */
    struct text text;   /* `at` is NULL unless the value is text */
};

struct instruction {
    enum operation operation;
    struct value constant;
    struct selector column; /* a set or a vector pushes its size */
    uint64_t *members;      /* a bitset of the indices that bear the label */
};

struct expression {
    ARRAY(struct instruction) code;
};

/* Any fault is a usage error. The expression must be freed either way. */
bool expression_compile(struct expression *expression, const char *source,
                        const struct schema *schema);

/* Keeps the records for which it is true. `position` records came before the batch. */
bool expression_filter(const struct expression *expression, struct batch *batch, size_t position);

/*
 * Has the reader give only those records. If the tool has named the columns
 * that it uses, those of the expression join them.
 */
void expression_filter_reader(struct expression *expression, struct reader *reader);
void expression_free(struct expression *expression);

#endif
