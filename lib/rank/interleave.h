/* The records of all of a run's shards, in the order that their heads declare. */
#ifndef ADIT_RANK_INTERLEAVE_H
#define ADIT_RANK_INTERLEAVE_H

#include "formats/stream/roster.h"

/* Ties go to the lower shard, and records are numbered anew. The roster must outlive the reader. */
struct reader *interleave(const struct roster *roster);

#endif
