/* A table of ticks or counts without ids, in which a blank row is a record with nothing ticked. */
#ifndef ADIT_READ_DELIMITED_TICK_TABLE_H
#define ADIT_READ_DELIMITED_TICK_TABLE_H

#include "formats/read/delimited/dialect_detect.h"
#include "formats/read/delimited/table_bounds.h"

/* Judges by the sampled rows from `first` on. */
bool tick_table_recognise(const struct sample *sample, size_t first, size_t width);

/* Looks ahead for its `last_ticks`, which moves the scanner's text. */
bool tick_table_find_end(struct table_bounds *bounds, const struct scanner *scanner);

#endif
