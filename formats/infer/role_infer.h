/* Which columns name their rows, going by their headings and values. */
#ifndef ADIT_INFER_ROLE_INFER_H
#define ADIT_INFER_ROLE_INFER_H

#include "formats/infer/role_stats.h"

/* Such as id, ID_REF, GeneID, Entrez_Gene_Id, or what pandas calls an index that it read back. */
bool sounds_like_ids(struct text name);

/* Those, and what heads numbers that are ids if they all differ: Subject, RowNumber, order_no. */
bool sounds_like_key(struct text name);

/* Those, and what heads row numbers only if they count: index, n, R's X, or no heading at all. */
bool sounds_like_row_numbers(struct text name);

/* The ids, and what else heads baskets and edges: Item 2, order_no, InvoiceNo, source. */
bool sounds_like_heading(struct text name);

/* Whether it starts as featureCounts' tables do: Geneid, Chr, Start, End, Strand and Length. */
bool is_from_featurecounts(const struct schema *schema);

/*
 * Takes the columns from left to right, each once it has its type. `text` is false for a column of
 * numbers, even if it is typed as text for a word among them.
 */
enum role role_infer(const struct schema *schema, size_t column, const role_stats_array *columns,
                     bool text);

#endif
