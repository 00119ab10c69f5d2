/* A quick test that spares most text the work of text_normalize. */
#ifndef ADIT_BASE_COMPOSED_H
#define ADIT_BASE_COMPOSED_H

#include "lib/base/text.h"

/* True only if the text is UTF-8, and every run of its characters is in NFC. False says nothing. */
bool text_is_surely_composed(struct text text);

#endif
