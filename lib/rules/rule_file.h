/* Rules as a user has them: a stream, or any table with `antecedent` and `consequent`. */
#ifndef ADIT_RULES_RULE_FILE_H
#define ADIT_RULES_RULE_FILE_H

#include "formats/record/selector.h"
#include "kernels/rule.h"

struct rule_file {
    struct table *table;
    struct selector sides[SIDES];
    struct dictionary names; /* of the side that was last asked for */
    byte_array name, digits;
};

/* It must be freed even if this fails. */
bool rule_file_read(struct rule_file *file, const char *path);

/* The names of a side's items. Blanks around a name, or brackets, count only if it is `known` so.
 */
const struct dictionary *rule_file_side(struct rule_file *file, size_t row, unsigned side,
                                        const struct dictionary *known);
void rule_file_free(struct rule_file *file);

#endif
