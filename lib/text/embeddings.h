/* Dense vectors that were made elsewhere, one for each document in turn. */
#ifndef ADIT_TEXT_EMBEDDINGS_H
#define ADIT_TEXT_EMBEDDINGS_H

#include "lib/features/matrix.h"

/* A dense matrix with no gaps: the file's column of dense vectors, or its columns of numbers. */
struct table *embeddings_read(const char *path);

bool embeddings_check_count(const struct table *embeddings, const char *path, size_t documents);

#endif
