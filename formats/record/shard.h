/* One part of a run that is spread over processes, and how its fellows are known. */
#ifndef ADIT_RECORD_SHARD_H
#define ADIT_RECORD_SHARD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MAX_SHARDS = 10000 };

/* How the provenance spells it. */
#define SHARD_OPTION "--shard="

/* Part `index` of `count`, from 1, of the run with this hash. All 0 if the run is whole. */
struct shard {
    uint64_t index;
    uint64_t count;
    uint64_t run;
};

struct head;
struct stage;

/* For options: I/N. */
bool shard_parse(const char *text, void *shard);

/* A search's seed in this shard. The first keeps the run's own. */
size_t shard_seed(struct shard shard, size_t seed);

/* Adds to what the hash of the run stands for. */
void shard_hash_bytes(struct shard *shard, const void *bytes, size_t size);
void shard_hash_stage(struct shard *shard, const struct stage *stage);

/* Makes the records a shard, unless `shard` is the whole. `content` is a hash of the input. */
void shard_begin(struct head *head, struct shard shard, uint64_t content);

#endif
