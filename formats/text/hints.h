/* Tells the readers of text how a model's columns are to be read, in text_options's `types`. */
#ifndef ADIT_TEXT_HINTS_H
#define ADIT_TEXT_HINTS_H

#include "lib/base/dictionary.h"

void hint_numbers(string_array *types, const char *column);
void hint_categories(string_array *types, const char *column, const struct dictionary *values);

#endif
