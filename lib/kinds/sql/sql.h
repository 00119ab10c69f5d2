/*
 * Pieces of a query that mean the same in SQLite, PostgreSQL and DuckDB. Names and values stay
 * text whatever they hold. Put blanks round operators, so that no two signs start a comment.
 */
#ifndef ADIT_KINDS_SQL_SQL_H
#define ADIT_KINDS_SQL_SQL_H

#include "lib/features/binding.h"

void sql_put_name(byte_array *out, struct text name);
void sql_put_string(byte_array *out, struct text value);

/* A finite number, as a floating-point literal that reads back exactly. */
void sql_put_real(byte_array *out, double value);

/* A numeric feature as an operand of type double, or NULL. Dates and times give their seconds. */
void sql_put_number(byte_array *out, const struct model_feature *feature);

/*
 * Each test is an operand of AND and OR. It is NULL on a gap, and stays so under NOT: let it fall
 * to an ELSE, or ask sql_put_is_missing first.
 */
void sql_put_at_most(byte_array *out, const struct model_feature *feature, double threshold);
void sql_put_above(byte_array *out, const struct model_feature *feature, double threshold);

/* Whether a category has one of the values of these codes, or none of them. */
void sql_put_among(byte_array *out, const struct model_feature *feature, const uint32_t *codes,
                   size_t count);
void sql_put_not_among(byte_array *out, const struct model_feature *feature, const uint32_t *codes,
                       size_t count);

/* Never NULL. A category such as NA takes in the gaps, as in adit-predict, and so has none. */
void sql_put_is_missing(byte_array *out, const struct model_feature *feature);

typedef void sql_term_function(byte_array *out, const void *context, size_t index);

/*
 * Joins `count` terms, one or more, by an associative operator such as " + ". Databases limit the
 * depth of an expression, so a long run is bracketed in halves. The whole gets no brackets.
 */
void sql_put_joined(byte_array *out, const char *joint, size_t count, sql_term_function *put_term,
                    const void *context);

#endif
