/* Text in XML and HTML: what keeps it text, and how much room it takes. */
#ifndef ADIT_PLOT_MARKUP_H
#define ADIT_PLOT_MARKUP_H

#include "lib/base/text.h"

#define ELLIPSIS "…"

/* For content and for quoted attributes. What cannot be shown is spelt as an escape, like \x1b. */
void markup_put(byte_array *out, struct text text);

/* <TAG>text</TAG> */
void markup_put_element(byte_array *out, const char *tag, const char *text);

/* In ems. The reader's font is unknown, so this errs on the wide side. */
double markup_width(struct text text);

/* The longest start of the text, in whole characters, that fits so many ems. */
struct text markup_fit(struct text text, double ems);

#endif
