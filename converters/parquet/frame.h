/* What pandas, polars and Arrow note of a data frame, beside what Parquet itself can say. */
#ifndef ADIT_PARQUET_FRAME_H
#define ADIT_PARQUET_FRAME_H

#include "converters/parquet/layout.h"

/* Gives durations and periods their types, and puts pandas' index first. */
bool frame_read_notes(struct layout *layout, const struct database *database, int descriptor);

/* pandas keeps dates as timestamps. This makes dates of the leaves that are all midnights. */
bool frame_find_dates(struct layout *layout, const struct database *database);

#endif
