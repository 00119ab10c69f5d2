/* Which columns name their rows, going by their headings and values. */
#ifndef ADIT_INFER_ROLE_INFER_H
#define ADIT_INFER_ROLE_INFER_H

#include "formats/infer/heading_words.h"
#include "formats/infer/role_stats.h"
#include "formats/record/reader.h"

/* Whether it starts as featureCounts' tables do: Geneid, Chr, Start, End, Strand and Length. */
bool is_from_featurecounts(const struct schema *schema);

/*
 * Takes the columns from left to right, each once it has its type. `text` is false for a column of
 * numbers, even if it is typed as text for a word among them. `rows` counts the whole table's.
 */
enum role role_infer(const struct schema *schema, size_t column, const role_stats_array *columns,
                     size_t rows, bool text);

/*
 * For a newly opened reader of a format that declares its types: judges the first `count` columns
 * by its first batch. Nominals stay data, and so do the columns that the user has given a type,
 * which must be the one that they have.
 */
bool roles_infer_declared(struct reader *reader, size_t count, const struct cell_options *options);

#endif
