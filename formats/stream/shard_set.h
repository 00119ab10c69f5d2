/* The files of a sharded run, opened side by side and checked to be all of it and no more. */
#ifndef ADIT_STREAM_SHARD_SET_H
#define ADIT_STREAM_SHARD_SET_H

#include "formats/record/reader.h"

struct shard_set {
    ARRAY(struct shard_file {
        struct reader *reader;
        const char *name;
    }) shards;                 /* by number */
    const struct stage *miner; /* that split the run */
    const struct stage *next;  /* the tool that each shard then went through, or NULL */
};

/* If `partial`, missing shards get only a warning. The paths must outlive the set. */
bool shard_set_open(struct shard_set *set, char *const *paths, size_t count, bool partial);

static inline struct reader *shard_set_reader(const struct shard_set *set, size_t i)
{
    return set->shards.at[i].reader;
}

/* The most records that the whole run would have had, going by its tools' --top; or SIZE_MAX. */
size_t shard_set_top(const struct shard_set *set);

/* The first shard's head, as the whole run's. A table `missing_shards` lists any that are. */
void shard_set_head(const struct shard_set *set, struct head *head);

/* Fails, saying that `what` needs it, unless the shards are just as the miner wrote them. */
bool shard_set_check_unchanged(const struct shard_set *set, const char *what);

/*
 * The first `most` records of all the shards, in the order that their heads declare, and numbered
 * anew. Ties go to the lower shard, and the rest are verified. The set must outlive the reader.
 */
struct reader *shard_set_merge(const struct shard_set *set, size_t most);

/* A zeroed set may be closed. */
void shard_set_close(struct shard_set *set);

#endif
