/* The text of documents that have HTML in them, as feeds, mails and scraped pages do. */
#ifndef ADIT_TEXT_HTML_H
#define ADIT_TEXT_HTML_H

#include "lib/base/text.h"

/*
 * Decodes entities, twice because feeds escape their HTML. Then puts a blank for each comment,
 * script, style and tag of a known element. It uses `room` only if the text has an & or a <.
 */
struct text html_strip(struct text text, byte_array *room);

#endif
