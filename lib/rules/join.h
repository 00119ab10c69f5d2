/* Joins the searches of several shards. */
#ifndef ADIT_RULES_JOIN_H
#define ADIT_RULES_JOIN_H

#include "formats/stream/shard_set.h"

/* `all` gives every shard's rules, best first, and is closed. Keeps the run's top distinct ones. */
struct reader *rules_join(const struct shard_set *set, struct reader *all);

#endif
