/* The records of all of a run's shards, in the order that their heads declare. */
#ifndef ADIT_RANK_INTERLEAVE_H
#define ADIT_RANK_INTERLEAVE_H

#include "formats/stream/shard_set.h"

/*
 * Gives the first `most`, numbered anew, and verifies the rest. Ties go to the lower shard.
 * The set must outlive the reader.
 */
struct reader *interleave(const struct shard_set *set, size_t most);

#endif
