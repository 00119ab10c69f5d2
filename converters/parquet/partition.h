/* pandas, polars and Spark move a partition's column out of its files, into their folder's name. */
#ifndef ADIT_PARQUET_PARTITION_H
#define ADIT_PARQUET_PARTITION_H

#include "converters/parquet/layout.h"

/* Selects year, if all of the job's files are in folders such as year=2024, and not all in one. */
void partition_add_columns(struct layout *layout, const struct converter_job *job);

#endif
