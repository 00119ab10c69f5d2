#include "lib/rank/interleave.h"

#include "lib/rank/merger.h"

struct interleaver {
    struct reader base;
    const struct shard_set *set;
    size_t most;
    struct order order;
    struct merger merger;
    struct pending_batch pending;
};

static bool refill(void *context, size_t number, struct batch *batch)
{
    struct interleaver *self = context;
    const struct shard_file *shard = &self->set->shards.at[number];
    struct pending_batch *pending = &self->pending;

    do {
        if (!reader_fetch(shard->reader, pending) || !reader_decode(shard->reader, pending))
            return false;
    } while (!pending->batch.count && !shard->reader->done);
    if (shard->reader->tail.joined)
        return fail("%s: it holds several streams, and a shard is one", shard->name);
    batch_recode(&pending->batch, &self->base.head.schema);
    SWAP(struct batch, *batch, pending->batch);
    self->base.tail.cut |= shard->reader->tail.cut;
    return true;
}

/* Says whether there was any. */
static bool drop_surplus(struct interleaver *self, struct batch *batch)
{
    size_t room = self->most - self->base.records;
    struct batch kept = {0};

    if (batch->count <= room)
        return false;
    batch_reset(&kept, &self->base.head.schema);
    batch_copy(&kept, batch, 0, room);
    batch_free(batch);
    *batch = kept;
    self->base.tail.cut = true;
    return true;
}

static bool fetch(struct reader *base, struct pending_batch *pending)
{
    struct interleaver *self = (struct interleaver *)base;
    struct batch *batch = &pending->batch;

    do {
        if (!merger_next(&self->merger, batch, BATCH_WEIGHT))
            return false;
    } while (drop_surplus(self, batch) && !batch->count);
    for (size_t row = 0; row < batch->count; row++)
        batch->origins.at[row] = (int64_t)++base->records;
    if ((base->done = !batch->count))
        side_data_add(&base->tail.side_data, &shard_set_reader(self->set, 0)->tail.side_data);
    return true;
}

static void close_reader(struct reader *base)
{
    struct interleaver *self = (struct interleaver *)base;

    merger_free(&self->merger);
    pending_batch_free(&self->pending);
}

struct reader *interleave(const struct shard_set *set, size_t most)
{
    struct interleaver *self = memory_zeroed(1, sizeof *self);

    self->base = (struct reader){.fetch = fetch, .close = close_reader};
    self->set = set;
    self->most = most;
    self->merger = (struct merger){&self->order, set->shards.count, refill, .context = self};
    shard_set_head(set, &self->base.head);
    if (!order_of_head(&self->order, &self->base.head)) {
        reader_close(&self->base);
        return NULL;
    }
    if (!self->base.head.order.count) {
        warn("the column that ordered these records is gone, so each shard just follows the last");
        self->most = SIZE_MAX;
    }
    return &self->base;
}
