/* The records of the kind "documents", whoever makes them, and the tables of texts behind them. */
#ifndef ADIT_RECORD_DOCUMENTS_H
#define ADIT_RECORD_DOCUMENTS_H

#include "formats/record/head.h"

enum { DOCUMENT_NAME, DOCUMENT_LABEL, DOCUMENT_TERMS, DOCUMENT_TEXT = DOCUMENT_TERMS };

/* The column in which documents may have a dense vector beside their terms. */
#define EMBEDDING "embedding"

/* Only the columns name and label. */
void document_heading_init(struct schema *schema);

/* The columns name, label and terms, over the labels `terms`. */
void document_schema_init(struct schema *schema, struct table *terms);

/* A head for a table with the columns name, label and text. */
void texts_head_init(struct head *head);

/* Adds to the first two columns of a batch of `schema`. An empty label is missing. */
void document_add_heading(struct batch *batch, const struct schema *schema, struct text name,
                          struct text label);

#endif
