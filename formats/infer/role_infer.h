/* What a word says about the column under it. */
#ifndef ADIT_INFER_ROLE_INFER_H
#define ADIT_INFER_ROLE_INFER_H

#include "formats/record/schema.h"
#include "lib/base/text.h"

/* Such as id, ID_REF, GeneID, Entrez_Gene_Id, or what pandas calls an index that it read back. */
bool sounds_like_ids(struct text name);

/* Those, and what else heads baskets and edges: Item 2, order_no, InvoiceNo, source. */
bool sounds_like_heading(struct text name);

/* So many of the first column's cells tell whether it holds names. */
enum { NAMES_SAMPLED = 20000 };

static inline bool are_mostly_distinct(size_t distinct, size_t cells)
{
    return 2 * distinct > MIN(cells, NAMES_SAMPLED);
}

/* What a heading such as id makes of a column, from 0. `matrix` says that numbers are wanted. */
enum role role_by_heading(struct text name, size_t column, enum type type, bool matrix);

#endif
