/* The SGML files of Reuters-21578, which hold a story in each <REUTERS> element. */
#ifndef ADIT_READ_DOCUMENTS_REUTERS_H
#define ADIT_READ_DOCUMENTS_REUTERS_H

#include "lib/base/text.h"

struct story {
    struct text id;    /* its NEWID */
    struct text topic; /* empty unless it has exactly one */
    byte_array text;   /* its title and body */
};

bool reuters_recognise(struct text start);

/* Takes the first story from `rest`, whose `at` is NULL after the last. */
bool reuters_next(struct text *rest, struct story *story);

#endif
