#include "formats/stream/shard_set.h"

#include <inttypes.h>
#include <sys/resource.h>

#include "formats/record/order.h"
#include "formats/stream/stream.h"
#include "lib/base/number.h"

static void allow_many_files(void)
{
    struct rlimit files;

    if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &files);
    }
}

static bool check_is_stream(const struct source *source)
{
    if (!source_window(source).length)
        return fail("it is empty; the tool that wrote it failed, so run that shard again");
    return stream_recognise(source) ||
           fail("this is not a record stream; shards are merged before they become text");
}

static bool add_shard(struct shard_set *set, char *const *path)
{
    struct source *source = source_open(*path);
    const char *name = source_name(*path);

    if (!source || !check_is_stream(source)) {
        source_close(source);
        return fail_at("%s", name);
    }
    struct reader *reader = stream_reader_open(
        source, path, 1,
        set->shards.count ? &shard_set_reader(set, 0)->head.side_data.tables : NULL);
    if (!reader)
        return false;
    array_push(&set->shards, (struct shard_file){reader, name});
    return (reader->head.shard.index && reader->head.shard.count <= MAX_SHARDS) ||
           fail("%s: this is no shard; make the parts with --shard I/N", name);
}

static int by_number(const void *a, const void *b)
{
    const struct shard_file *left = a;
    const struct shard_file *right = b;
    uint64_t first = left->reader->head.shard.index;
    uint64_t second = right->reader->head.shard.index;

    return first != second ? (first > second) - (first < second) : strcmp(left->name, right->name);
}

static const char *option_not_in(const struct stage *stage, const struct stage *other)
{
    for (size_t i = 0; i < stage->options.count; i++) {
        struct text option = text_of(stage->options.at[i]);
        if (!text_starts_with(option, SHARD_OPTION) && !text_is_among(option, &other->options))
            return option.at;
    }
    return NULL;
}

static bool stages_agree(const struct stage *majority, const struct stage *own)
{
    const char *extra = option_not_in(own, majority);
    const char *lacking = option_not_in(majority, own);

    if (strcmp(own->tool, majority->tool) != 0)
        return fail("it went through %s, not %s", own->tool, majority->tool);
    if (strcmp(own->version, majority->version) != 0)
        return fail("its %s was version %s, not %s", own->tool, own->version, majority->version);
    if (extra && lacking)
        return fail("its %s had %s, not %s", own->tool, extra, lacking);
    return !(extra || lacking) ||
           fail("its %s %s %s", own->tool, extra ? "had" : "lacked", extra ? extra : lacking);
}

static bool runs_agree(const struct head *majority, const struct head *own)
{
    size_t common = MIN(majority->provenance.count, own->provenance.count);

    if (own->shard.count != majority->shard.count)
        return fail("it is one of %" PRIu64 ", not of %" PRIu64, own->shard.count,
                    majority->shard.count);
    for (size_t i = 0; i < common; i++)
        if (!stages_agree(&majority->provenance.at[i], &own->provenance.at[i]))
            return false;
    if (own->provenance.count > common)
        return fail("it also went through %s", own->provenance.at[common].tool);
    if (majority->provenance.count > common)
        return fail("it did not go through %s", majority->provenance.at[common].tool);
    if (own->shard.run != majority->shard.run)
        return fail("its input was different");
    return schema_agrees(&majority->schema, &own->schema);
}

/* Boyer and Moore's vote: a shard of the run that most belong to, if there is such a run. */
static const struct shard_file *find_majority(const struct shard_set *set)
{
    const struct shard_file *majority = set->shards.at;
    size_t lead = 0;

    for (size_t i = 0; i < set->shards.count; i++) {
        struct shard own = shard_set_reader(set, i)->head.shard;
        if (!lead)
            majority = &set->shards.at[i];
        struct shard leader = majority->reader->head.shard;
        lead = own.run == leader.run && own.count == leader.count ? lead + 1 : lead - 1;
    }
    return majority;
}

static bool check_one_run(const struct shard_set *set)
{
    const struct shard_file *majority = find_majority(set);
    const struct shard_file *shards = set->shards.at;

    for (size_t i = 0; i < set->shards.count; i++)
        if (!runs_agree(&majority->reader->head, &shards[i].reader->head))
            return fail_at("%s: shard %" PRIu64 " is not of the same run as %s", shards[i].name,
                           shards[i].reader->head.shard.index, majority->name);
    for (size_t i = 1; i < set->shards.count; i++)
        if (shards[i].reader->head.shard.index == shards[i - 1].reader->head.shard.index)
            return fail("shard %" PRIu64 " is given twice, as %s and %s",
                        shards[i].reader->head.shard.index, shards[i - 1].name, shards[i].name);
    return true;
}

/* As sbatch --array takes them: 2,5-7. */
static void list_missing(const struct shard_set *set, uint64_t count, byte_array *list)
{
    uint64_t first = 1;

    for (size_t i = 0; i <= set->shards.count; i++) {
        uint64_t end =
            i < set->shards.count ? shard_set_reader(set, i)->head.shard.index : count + 1;
        if (first < end)
            bytes_printf(list, "%s%" PRIu64, list->count ? "," : "", first);
        if (first + 1 < end)
            bytes_printf(list, "-%" PRIu64, end - 1);
        first = end + 1;
    }
}

static bool check_complete(const struct shard_set *set, bool partial)
{
    uint64_t count = shard_set_reader(set, 0)->head.shard.count;
    uint64_t missing = count - set->shards.count;
    const char *verb = missing == 1 ? "is" : "are";
    byte_array list = {0};

    list_missing(set, count, &list);
    if (missing && partial)
        warn("shard%s %s of %" PRIu64 " %s missing, so the result is partial", PLURAL(missing),
             list.at, count, verb);
    else if (missing)
        error_set(ERROR_DATA,
                  "shard%s %s of %" PRIu64 " %s missing; %s, or accept the rest with --partial",
                  PLURAL(missing), list.at, count, verb,
                  set->shards.count == 1 ? "give every shard as a file of its own"
                  : missing == 1         ? "run it"
                                         : "run them");
    array_free(&list);
    return partial || !missing;
}

static bool find_miner(struct shard_set *set)
{
    const struct head *head = &shard_set_reader(set, 0)->head;

    for (size_t i = head->provenance.count; i--; set->next = set->miner) {
        set->miner = &head->provenance.at[i];
        if (stage_option(set->miner, SHARD_OPTION))
            return true;
    }
    return fail("%s: its provenance does not say which tool split the run", set->shards.at[0].name);
}

bool shard_set_open(struct shard_set *set, char *const *paths, size_t count, bool partial)
{
    *set = (struct shard_set){0};
    allow_many_files();
    for (size_t i = 0; i < count; i++)
        if (!add_shard(set, &paths[i]))
            return false;
    qsort(set->shards.at, count, sizeof *set->shards.at, by_number);
    return check_one_run(set) && find_miner(set) && check_complete(set, partial);
}

size_t shard_set_top(const struct shard_set *set)
{
    const struct head *head = &shard_set_reader(set, 0)->head;
    size_t most = SIZE_MAX;

    for (const struct stage *stage = set->miner;
         stage < head->provenance.at + head->provenance.count; stage++) {
        const char *top = stage_option(stage, "--top=");
        size_t count = top && !stage_option(stage, "--per=") ? number_parse_count(text_of(top)) : 0;
        most = count ? MIN(most, count) : most;
    }
    return most;
}

static struct table *table_of_missing(const struct shard_set *set)
{
    struct table *table = table_create_report(
        "missing_shards", (const struct column_spec[]){{"shard", TYPE_INT}, {0}});
    size_t next = 0;

    for (uint64_t index = 1; index <= shard_set_reader(set, 0)->head.shard.count; index++)
        if (next < set->shards.count && shard_set_reader(set, next)->head.shard.index == index)
            next++;
        else
            table_add_numbers(table, &(double){(double)index});
    return table;
}

void shard_set_head(const struct shard_set *set, struct head *head)
{
    const struct head *first = &shard_set_reader(set, 0)->head;
    size_t kept = 0;

    head_copy(head, first);
    head->shard = (struct shard){0};
    string_array *options = &head->provenance.at[set->miner - first->provenance.at].options;
    for (size_t i = 0; i < options->count; i++)
        if (text_starts_with(text_of(options->at[i]), SHARD_OPTION))
            free(options->at[i]);
        else
            options->at[kept++] = options->at[i];
    options->count = kept;
    if (set->shards.count < first->shard.count)
        side_data_put(&head->side_data, table_of_missing(set));
}

bool shard_set_check_unchanged(const struct shard_set *set, const char *what)
{
    return !set->next || fail("%s can be merged only as %s writes them; run %s after adit-merge",
                              what, set->miner->tool, set->next->tool);
}

struct merged_shards {
    struct reader base;
    const struct shard_set *set;
    size_t most;
    struct order order;
    struct sorted_merge merge;
    struct pending_batch pending;
};

static bool refill(void *context, size_t number, struct batch *batch)
{
    struct merged_shards *self = context;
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

/* Drops the records past the last that is wanted, and says whether there were any. */
static bool drop_surplus(struct merged_shards *self, struct batch *batch)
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
    struct merged_shards *self = (struct merged_shards *)base;
    struct batch *batch = &pending->batch;

    do {
        if (!sorted_merge_next(&self->merge, batch, BATCH_WEIGHT))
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
    struct merged_shards *self = (struct merged_shards *)base;

    sorted_merge_free(&self->merge);
    pending_batch_free(&self->pending);
}

struct reader *shard_set_merge(const struct shard_set *set, size_t most)
{
    struct merged_shards *self = memory_zeroed(1, sizeof *self);

    self->base = (struct reader){.fetch = fetch, .close = close_reader};
    self->set = set;
    self->most = most;
    self->merge = (struct sorted_merge){&self->order, set->shards.count, refill, .context = self};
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

void shard_set_close(struct shard_set *set)
{
    for (size_t i = 0; i < set->shards.count; i++)
        reader_close(shard_set_reader(set, i));
    array_free(&set->shards);
}
