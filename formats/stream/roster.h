/* The files of a sharded run, opened side by side and checked to be all of it and no more. */
#ifndef ADIT_STREAM_ROSTER_H
#define ADIT_STREAM_ROSTER_H

#include "formats/record/reader.h"

struct roster {
    ARRAY(struct enrolled {
        struct reader *reader;
        const char *name;
    }) shards;                 /* by number */
    const struct stage *miner; /* that split the run */
    const struct stage *next;  /* the tool that each shard then went through, or NULL */
};

/* If `partial`, missing shards get only a warning. The paths must outlive the roster. */
bool roster_open(struct roster *roster, char *const *paths, size_t count, bool partial);

static inline struct reader *roster_reader(const struct roster *roster, size_t i)
{
    return roster->shards.at[i].reader;
}

/* The most records that the whole run would have had, going by its tools' --top; or SIZE_MAX. */
size_t roster_top(const struct roster *roster);

/* The first shard's head, as the whole run's. A table `missing_shards` lists any that are. */
void roster_head(const struct roster *roster, struct head *head);

/* Fails, saying that `what` needs it, unless the shards are just as the miner wrote them. */
bool roster_is_untouched(const struct roster *roster, const char *what);

/* A zeroed roster may be closed. */
void roster_close(struct roster *roster);

#endif
