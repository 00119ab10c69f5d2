/* What the words of a column's heading say that it holds. */
#ifndef ADIT_INFER_HEADING_WORDS_H
#define ADIT_INFER_HEADING_WORDS_H

#include "lib/base/text.h"

/* Such as id, ID_REF, GeneID, Entrez_Gene_Id, or what pandas calls an index that it read back. */
bool sounds_like_ids(struct text name);

/* Those, and what heads numbers that are ids if they all differ: Subject, RowNumber, order_no. */
bool sounds_like_key(struct text name);

/* Those, and what heads row numbers only if they count: index, case, or no heading at all. */
bool sounds_like_row_numbers(struct text name);

/* The ids, and what else heads baskets and edges: Item 2, order_no, InvoiceNo, source. */
bool sounds_like_heading(struct text name);

/* Such as symbol, Hugo_Symbol or gene_name. */
bool sounds_like_genes(struct text name);

#endif
