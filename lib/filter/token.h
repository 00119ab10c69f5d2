/* The words, numbers, symbols and quoted texts of an expression. */
#ifndef ADIT_FILTER_TOKEN_H
#define ADIT_FILTER_TOKEN_H

#include "lib/base/text.h"

enum token_kind {
    TOKEN_END,
    TOKEN_NUMBER,
    TOKEN_WORD,
    TOKEN_SYMBOL,
    TOKEN_TEXT,   /* in single or double quotes */
    TOKEN_COLUMN, /* in backquotes */
    TOKEN_UNCLOSED,
};

struct token {
    enum token_kind kind;
    struct text text; /* as typed, quotes and all */
};

/* The first token of a string. The next starts at the end of its text. */
struct token token_scan(const char *at);

/* A new string of what stands between the quotes, where a doubled quote is one. */
char *token_unquote(struct token token);

#endif
