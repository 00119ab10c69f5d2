/* The text of a shared or inline string: its runs, without the phonetic ones. */
#ifndef ADIT_READ_XLSX_RICH_TEXT_H
#define ADIT_READ_XLSX_RICH_TEXT_H

#include "lib/base/text.h"

/* Show a zeroed one the XML within each string, and take the string at its end. */
struct rich_text {
    byte_array raw;
    bool wanted; /* the characters that come now */
    bool phonetic;
};

/* For a start tag or an end tag. A cell's <v> counts as text too. */
void rich_text_see(struct rich_text *text, const char *name, bool start);
bool rich_text_add(struct rich_text *text, struct text characters);

/* Appends the string with its _xHHHH_ escapes undone, and starts afresh. */
void rich_text_take(struct rich_text *text, byte_array *out);

#endif
