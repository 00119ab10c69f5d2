#include "lib/cluster/join.h"

#include "formats/record/flow.h"
#include "lib/cluster/describe.h"
#include "lib/cluster/pareto.h"

/* A solution, as its shard describes it. */
struct contender {
    size_t k;
    bool singleton;
    struct point point;
    double ch;
    double modularity;
    const struct column *clusters;
    const char *file;
};

struct joiner {
    const struct stage *miner;
    ARRAY(struct contender) contenders;
    struct dataset dataset;
    solution_array solutions;
};

struct table *partitions_of(const solution_array *solutions, const struct dataset *dataset,
                            const struct table *records)
{
    struct table *table = table_create("partitions");
    size_t count = records->records.count;
    byte_array name = {0};

    for (size_t i = 0; i < solutions->count; i++, name.count = 0) {
        bytes_printf(&name, "solution%zu", i + 1);
        schema_add(&table->schema, name.at, TYPE_INT, ROLE_ANNOTATION);
    }
    batch_reset(&table->records, &table->schema);
    for (size_t i = 0; i < solutions->count; i++) {
        struct column *column = batch_column(&table->records, i);
        array_pad(&column->integers, column->count = count);
        for (size_t row = 0; row < dataset->count; row++)
            column->integers.at[dataset->records.at[row]] = solutions->at[i].labels[row] + 1;
    }
    batch_end_records(&table->records, count, 1);
    array_free(&name);
    return table;
}

/* The plain GA has one objective. */
static struct point point_of(const struct stage *miner, double ch, double db)
{
    if (!stage_option(miner, "--algorithm=ga"))
        return (struct point){.costs = {-ch, db}};
    return (struct point){.costs = {stage_option(miner, "--objective=db") ? db : -ch}};
}

static bool add_contenders(struct joiner *joiner, const struct shard_file *shard, size_t records)
{
    const struct table *front = side_data_find(&shard->reader->head.side_data, "front");
    const struct table *partitions = side_data_find(&shard->reader->head.side_data, "partitions");

    if (!front || !partitions || !schema_follows(&front->schema, solution_headings) ||
        !front->records.count || partitions->schema.count != front->records.count ||
        partitions->records.count != records)
        return fail("%s: it lacks the front that a shard of clusters carries", shard->name);
    for (size_t i = 0; i < front->records.count; i++) {
        double own[SOLUTION_SMALLEST + 1];
        for (size_t c = 0; c < COUNT_OF(own); c++)
            own[c] = column_number(batch_column(&front->records, c), i);
        if (!(own[SOLUTION_K] >= 2 && own[SOLUTION_K] <= MAX_CLUSTERS) ||
            isnan(own[SOLUTION_CH] - own[SOLUTION_DB]) ||
            partitions->schema.at[i]->type != TYPE_INT)
            return fail("%s: its front is malformed", shard->name);
        array_push(&joiner->contenders,
                   (struct contender){(size_t)own[SOLUTION_K], own[SOLUTION_SMALLEST] == 1,
                                      point_of(joiner->miner, own[SOLUTION_CH], own[SOLUTION_DB]),
                                      own[SOLUTION_CH], own[SOLUTION_MODULARITY],
                                      batch_column(&partitions->records, i), shard->name});
        joiner->contenders.at[joiner->contenders.count - 1].point.id = joiner->contenders.count;
    }
    return true;
}

/* By K, and then so that none can be dominated by a later one. */
static int by_promise(const void *first, const void *second)
{
    const struct contender *a = first;
    const struct contender *b = second;

    if (a->k != b->k || a->singleton != b->singleton)
        return a->k != b->k ? (a->k > b->k) - (a->k < b->k) : a->singleton - b->singleton;
    for (size_t c = 0; c < COSTS; c++)
        if (a->point.costs[c] != b->point.costs[c])
            return a->point.costs[c] > b->point.costs[c] ? 1 : -1;
    return (a->point.id > b->point.id) - (a->point.id < b->point.id);
}

static bool read_labels(const struct dataset *dataset, const struct contender *contender,
                        label *labels)
{
    bool used[MAX_CLUSTERS] = {0};

    for (size_t row = 0; row < dataset->count; row++) {
        uint64_t own = (uint64_t)contender->clusters->integers.at[dataset->records.at[row]] - 1;
        if (own >= contender->k)
            return false;
        used[labels[row] = (label)own] = true;
    }
    return !memchr(used, false, contender->k);
}

/* Its CH shows whether these are the vectors that were clustered. */
static bool admit(struct joiner *joiner, const struct contender *contender)
{
    label *labels = memory_zeroed(joiner->dataset.count, sizeof *labels);
    bool ok = read_labels(&joiner->dataset, contender, labels);

    if (ok) {
        struct solution *solution = array_extend(&joiner->solutions, 1);
        solution_init(solution, &joiner->dataset, contender->k, labels);
        solution->modularity = contender->modularity;
        ok = !(fabs(solution->validity.ch - contender->ch) > 1e-6 * contender->ch);
    }
    free(labels);
    return ok || fail("%s: its front does not fit its records", contender->file);
}

static bool admit_undominated(struct joiner *joiner)
{
    const struct contender *last = NULL;

    qsort(joiner->contenders.at, joiner->contenders.count, sizeof *last, by_promise);
    for (size_t i = 0; i < joiner->contenders.count; i++) {
        const struct contender *own = &joiner->contenders.at[i];
        if (last && own->k == last->k &&
            (own->singleton > last->singleton || own->point.costs[1] >= last->point.costs[1]))
            continue;
        if (!admit(joiner, last = own))
            return false;
    }
    return true;
}

static bool load_dataset(struct joiner *joiner, struct table *records)
{
    const string_array *words = &joiner->miner->options;
    struct dataset_options options = {.standardize = stage_option(joiner->miner, "--standardize")};

    for (size_t i = 0; i < words->count; i++)
        if (text_starts_with(text_of(words->at[i]), "--ignore="))
            array_push(&options.ignored, strchr(words->at[i], '=') + 1);
    bool ok = dataset_init(&joiner->dataset, records, &options);
    array_free(&options.ignored);
    return ok;
}

static bool pick_as_mined(const struct stage *miner, struct pick *pick)
{
    const char *rule = stage_option(miner, "--pick=");

    *pick = pick_by_default(stage_option(miner, "--paper"));
    return !rule || pick_parse(rule, pick);
}

struct reader *clusters_join(const struct shard_set *set, const struct pick *pick)
{
    struct joiner joiner = {.miner = set->miner};
    struct reader *first = shard_set_reader(set, 0);
    struct table *records = flow_gather(first, "documents");
    struct reader *result = NULL;
    struct pick mined;
    struct head whole;
    struct head head;
    bool ok = records && pick_as_mined(set->miner, &mined);

    for (size_t i = 0; ok && i < set->shards.count; i++)
        ok = (!i || flow_copy(shard_set_reader(set, i), NULL)) &&
             add_contenders(&joiner, &set->shards.at[i], records->records.count);
    shard_set_head(set, &whole);
    side_data_drop(&whole.side_data, "partitions");
    if (ok && load_dataset(&joiner, records) && admit_undominated(&joiner) &&
        front_report(&joiner.solutions, pick ? *pick : mined, &joiner.dataset, records, &whole,
                     &head))
        result = reader_of_result(table_share(records), &head, &first->tail);
    head_free(&whole);
    table_release(records);
    solutions_free(&joiner.solutions);
    dataset_free(&joiner.dataset);
    array_free(&joiner.contenders);
    return result;
}
