/* The backslash escapes of JSON's strings. */
#ifndef ADIT_READ_JSONL_ESCAPES_H
#define ADIT_READ_JSONL_ESCAPES_H

#include "lib/base/text.h"

/* Whether the backslash at `at` starts one. */
bool json_is_escape(const char *at, const char *end);

/* Appends a valid string with its escapes undone. Half a surrogate pair is U+FFFD, and counted. */
void json_unescape(struct text text, byte_array *out, size_t *halves);

#endif
