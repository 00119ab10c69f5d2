/* Biclusters as other programs write them: gMSR's `1,2,3;4,5`, or BiBit's `3;2;a,b,c;x, y, `. */
#ifndef ADIT_KINDS_BICLUSTERS_BICLUSTER_TEXT_H
#define ADIT_KINDS_BICLUSTERS_BICLUSTER_TEXT_H

#include "formats/record/reader.h"

/* A bicluster's id is its line number, which runs on from one file to the next. */
struct reader *bicluster_text_open(char *const *paths, size_t count, struct table *matrix,
                                   struct table *columns);

#endif
