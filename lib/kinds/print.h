/* Records as text, in the form that their kind calls for. `head` must outlive the writer. */
#ifndef ADIT_KINDS_PRINT_H
#define ADIT_KINDS_PRINT_H

#include "formats/write/printer.h"

/* Ends in NULL. */
const char *const *print_format_names(void);

/* `format` is one of those names. */
struct writer *print_writer_open(struct sink sink, const struct head *head, const char *format,
                                 struct print_options options);

/* What a terminal that is `width` wide shows in place of a stream. */
struct writer *view_writer_open(struct sink sink, const struct head *head, size_t width);

#endif
