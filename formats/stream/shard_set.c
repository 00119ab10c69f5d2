#include "formats/stream/shard_set.h"

#include <inttypes.h>
#include <sys/resource.h>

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

static bool enrol(struct shard_set *set, char *const *path)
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

static bool stages_agree(const struct stage *usual, const struct stage *own)
{
    const char *extra = option_not_in(own, usual);
    const char *lacking = option_not_in(usual, own);

    if (strcmp(own->tool, usual->tool) != 0)
        return fail("it went through %s, not %s", own->tool, usual->tool);
    if (strcmp(own->version, usual->version) != 0)
        return fail("its %s was version %s, not %s", own->tool, own->version, usual->version);
    if (extra && lacking)
        return fail("its %s had %s, not %s", own->tool, extra, lacking);
    return !(extra || lacking) ||
           fail("its %s %s %s", own->tool, extra ? "had" : "lacked", extra ? extra : lacking);
}

static bool runs_agree(const struct head *usual, const struct head *own)
{
    size_t common = MIN(usual->provenance.count, own->provenance.count);

    if (own->shard.count != usual->shard.count)
        return fail("it is one of %" PRIu64 ", not of %" PRIu64, own->shard.count,
                    usual->shard.count);
    for (size_t i = 0; i < common; i++)
        if (!stages_agree(&usual->provenance.at[i], &own->provenance.at[i]))
            return false;
    if (own->provenance.count > common)
        return fail("it also went through %s", own->provenance.at[common].tool);
    if (usual->provenance.count > common)
        return fail("it did not go through %s", usual->provenance.at[common].tool);
    if (own->shard.run != usual->shard.run)
        return fail("its input was different");
    return schema_agrees(&usual->schema, &own->schema);
}

/* Boyer and Moore's vote: a shard of the run that most belong to, if there is such a run. */
static const struct shard_file *find_usual(const struct shard_set *set)
{
    const struct shard_file *usual = set->shards.at;
    size_t lead = 0;

    for (size_t i = 0; i < set->shards.count; i++) {
        struct shard own = shard_set_reader(set, i)->head.shard;
        if (!lead)
            usual = &set->shards.at[i];
        struct shard leader = usual->reader->head.shard;
        lead = own.run == leader.run && own.count == leader.count ? lead + 1 : lead - 1;
    }
    return usual;
}

static bool check_members(const struct shard_set *set)
{
    const struct shard_file *usual = find_usual(set);
    const struct shard_file *shards = set->shards.at;

    for (size_t i = 0; i < set->shards.count; i++)
        if (!runs_agree(&usual->reader->head, &shards[i].reader->head))
            return fail_at("%s: shard %" PRIu64 " is not of the same run as %s", shards[i].name,
                           shards[i].reader->head.shard.index, usual->name);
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
        if (!enrol(set, &paths[i]))
            return false;
    qsort(set->shards.at, count, sizeof *set->shards.at, by_number);
    return check_members(set) && find_miner(set) && check_complete(set, partial);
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

bool shard_set_is_untouched(const struct shard_set *set, const char *what)
{
    return !set->next || fail("%s can be merged only as %s writes them; run %s after adit-merge",
                              what, set->miner->tool, set->next->tool);
}

void shard_set_close(struct shard_set *set)
{
    for (size_t i = 0; i < set->shards.count; i++)
        reader_close(shard_set_reader(set, i));
    array_free(&set->shards);
}
