/* Rules for reading, a line each. The numbers come first, so that long names disturb nothing. */
#ifndef ADIT_KINDS_RULES_TEXT_H
#define ADIT_KINDS_RULES_TEXT_H

#include "lib/kinds/rules/rules.h"

/* For records that rules_recognise. The opening says whether the search was proved. */
void rule_text_open(const struct head *head, byte_array *out);
void rule_text_line(const struct head *head, const struct batch *batch, size_t row, bool by_index,
                    byte_array *out);

#endif
