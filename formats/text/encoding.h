/* Text in other encodings than UTF-8. */
#ifndef ADIT_TEXT_ENCODING_H
#define ADIT_TEXT_ENCODING_H

#include "formats/text/table_text.h"

/* Drops a byte order mark, converts UTF-16, and refuses what is not text at all. */
bool encoding_prepare(struct source **source, enum encoding encoding);

void bytes_put_windows_1252(byte_array *out, struct text text);

#endif
