/* Text is UTF-8, unless a byte order mark or the user says what it is. Nothing is guessed. */
#ifndef ADIT_SOURCE_ENCODING_H
#define ADIT_SOURCE_ENCODING_H

#include "formats/source/source.h"

/* For an option's `parse`: any name that iconv knows, or "auto", which gives NULL. */
bool encoding_parse(const char *name, void *encoding);

/*
 * Drops a byte order mark, and puts on top a converter to UTF-8 if one is needed. What that cannot
 * convert stays invalid, for the reader to name its line. A second call does nothing.
 */
bool source_decode(struct source **source, const char *encoding);

/* Whether a decoded source starts like no text at all, and the refusal of one that does. */
bool source_is_binary(const struct source *source);
bool source_check_text(const struct source *source);

/* Fails, naming the option, on bytes that are not UTF-8. The message has no place in front. */
bool encoding_check(struct text text);

/* Appends text with U+FFFD for each byte that is not UTF-8, and says whether there was any. */
bool bytes_put_mended(byte_array *out, struct text text);

#endif
