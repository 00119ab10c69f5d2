/* Which columns name their rows, going by their headings and values. */
#ifndef ADIT_INFER_ROLE_INFER_H
#define ADIT_INFER_ROLE_INFER_H

#include "formats/record/schema.h"

/* Such as id, ID_REF, GeneID, Entrez_Gene_Id, or what pandas calls an index that it read back. */
bool sounds_like_ids(struct text name);

/* Those, and what else heads baskets and edges: Item 2, order_no, InvoiceNo, source. */
bool sounds_like_heading(struct text name);

/* Whether it starts as featureCounts' tables do: Geneid, Chr, Start, End, Strand and Length. */
bool is_from_featurecounts(const struct schema *schema);

/*
 * The first column is the identifier if its heading says so, or if it holds `distinct_words`.
 * Every other column is data.
 */
enum role role_infer(const struct schema *schema, size_t column, bool distinct_words);

#endif
