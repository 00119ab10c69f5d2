#include "formats/record/shard.h"

#include <xxhash.h>

#include "formats/record/head.h"
#include "lib/base/number.h"
#include "lib/base/random.h"

bool shard_parse(const char *text, void *shard)
{
    struct text rest = text_of(text);
    size_t index = number_parse_count(text_split(&rest, '/'));
    size_t count = rest.at ? number_parse_count(rest) : 0;

    *(struct shard *)shard = (struct shard){index, count, 0};
    if (!index || index > count)
        return fail("expected I/N with I from 1 to N, as in 3/8");
    return count <= MAX_SHARDS || fail("the limit is %d shards", MAX_SHARDS);
}

size_t shard_seed(struct shard shard, size_t seed)
{
    return shard.count ? seed ^ word_mix(shard.index - 1) : seed;
}

void shard_hash_bytes(struct shard *shard, const void *bytes, size_t size)
{
    if (shard->count)
        shard->run = XXH3_64bits_withSeed(bytes, size, shard->run);
}

void shard_hash_stage(struct shard *shard, const struct stage *stage)
{
    shard_hash_bytes(shard, stage->tool, strlen(stage->tool));
    for (size_t i = 0; i < stage->options.count; i++)
        if (!text_starts_with(text_of(stage->options.at[i]), SHARD_OPTION))
            shard_hash_bytes(shard, stage->options.at[i], strlen(stage->options.at[i]));
}

void shard_begin(struct head *head, struct shard shard, uint64_t content)
{
    if (!shard.count)
        return;
    head->shard = shard;
    shard_hash_bytes(&head->shard, &content, sizeof content);
    for (size_t i = 0; i < head->provenance.count; i++)
        shard_hash_stage(&head->shard, &head->provenance.at[i]);
}
