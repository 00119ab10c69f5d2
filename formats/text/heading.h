/* What a word says about the column under it. */
#ifndef ADIT_TEXT_HEADING_H
#define ADIT_TEXT_HEADING_H

#include "lib/base/text.h"

/* Such as id, ID_REF, GeneID, Entrez_Gene_Id, or what pandas calls an index that it read back. */
bool sounds_like_ids(struct text name);

/* Those, and what else heads baskets and edges: Item 2, order_no, InvoiceNo, source. */
bool sounds_like_heading(struct text name);

#endif
