#ifndef ADIT_PARQUET_WRITER_H
#define ADIT_PARQUET_WRITER_H

#include "formats/record/writer.h"

/* Writes the records on standard input, or dies. The footer is written only if they prove whole. */
void parquet_write(struct sink sink, bool by_index);

#endif
