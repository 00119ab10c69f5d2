/* Joins the searches of several shards. Each carries its whole front, so any solution can win. */
#include "formats/record/flow.h"
#include "formats/stream/shard_set.h"
#include "lib/cluster/front.h"
#include "lib/cluster/pareto.h"
#include "lib/kinds/clusters/clusters.h"

/* A solution, as its shard describes it. */
struct candidate {
    size_t k;
    bool singleton;
    struct point point;
    double ch;
    double modularity;
    const struct column *clusters;
    const char *file;
};

struct join {
    const struct stage *miner;
    ARRAY(struct candidate) candidates;
    struct dataset dataset;
    solution_array solutions;
};

/* The plain GA has one objective. */
static struct point point_of(const struct stage *miner, double ch, double db)
{
    if (!stage_option(miner, "--algorithm=ga"))
        return (struct point){.costs = {-ch, db}};
    return (struct point){.costs = {stage_option(miner, "--objective=db") ? db : -ch}};
}

static bool add_candidates(struct join *join, const struct shard_file *shard, size_t records)
{
    const struct table *front = side_data_find(&shard->reader->head.side_data, "front");
    const struct table *partitions = side_data_find(&shard->reader->head.side_data, "partitions");

    if (!front || !partitions || !schema_follows(&front->schema, solution_columns) ||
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
        array_push(&join->candidates,
                   (struct candidate){(size_t)own[SOLUTION_K], own[SOLUTION_SMALLEST] == 1,
                                      point_of(join->miner, own[SOLUTION_CH], own[SOLUTION_DB]),
                                      own[SOLUTION_CH], own[SOLUTION_MODULARITY],
                                      batch_column(&partitions->records, i), shard->name});
        join->candidates.at[join->candidates.count - 1].point.id = join->candidates.count;
    }
    return true;
}

/* By K, and then so that none can be dominated by a later one. */
static int by_k_and_costs(const void *first, const void *second)
{
    const struct candidate *a = first;
    const struct candidate *b = second;

    if (a->k != b->k || a->singleton != b->singleton)
        return a->k != b->k ? (a->k > b->k) - (a->k < b->k) : a->singleton - b->singleton;
    for (size_t c = 0; c < COSTS; c++)
        if (a->point.costs[c] != b->point.costs[c])
            return a->point.costs[c] > b->point.costs[c] ? 1 : -1;
    return (a->point.id > b->point.id) - (a->point.id < b->point.id);
}

static bool read_labels(const struct dataset *dataset, const struct candidate *candidate,
                        label *labels)
{
    bool used[MAX_CLUSTERS] = {0};

    for (size_t row = 0; row < dataset->count; row++) {
        uint64_t own = (uint64_t)candidate->clusters->integers.at[dataset->records.at[row]] - 1;
        if (own >= candidate->k)
            return false;
        used[labels[row] = (label)own] = true;
    }
    return !memchr(used, false, candidate->k);
}

/* Its CH shows whether these are the vectors that were clustered. */
static bool add_solution(struct join *join, const struct candidate *candidate)
{
    label *labels = memory_zeroed(join->dataset.count, sizeof *labels);
    bool ok = read_labels(&join->dataset, candidate, labels);

    if (ok) {
        struct solution *solution = array_extend(&join->solutions, 1);
        solution_init(solution, &join->dataset, candidate->k, labels);
        solution->modularity = candidate->modularity;
        ok = !(fabs(solution->validity.ch - candidate->ch) > 1e-6 * candidate->ch);
    }
    free(labels);
    return ok || fail("%s: its front does not fit its records", candidate->file);
}

static bool add_undominated(struct join *join)
{
    const struct candidate *last = NULL;

    qsort(join->candidates.at, join->candidates.count, sizeof *last, by_k_and_costs);
    for (size_t i = 0; i < join->candidates.count; i++) {
        const struct candidate *own = &join->candidates.at[i];
        if (last && own->k == last->k &&
            (own->singleton > last->singleton || own->point.costs[1] >= last->point.costs[1]))
            continue;
        if (!add_solution(join, last = own))
            return false;
    }
    return true;
}

static bool load_dataset(struct join *join, struct table *records)
{
    const string_array *words = &join->miner->options;
    struct dataset_options options = {.standardize = stage_option(join->miner, "--standardize")};

    for (size_t i = 0; i < words->count; i++)
        if (text_starts_with(text_of(words->at[i]), "--ignore="))
            array_push(&options.ignored, strchr(words->at[i], '=') + 1);
    bool ok = dataset_init(&join->dataset, records, &options);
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
    struct join join = {.miner = set->miner};
    struct reader *first = shard_set_reader(set, 0);
    struct table *records =
        shard_set_check_unchanged(set, "clusters") ? flow_gather(first, "documents") : NULL;
    struct reader *result = NULL;
    struct pick mined;
    struct head whole;
    struct head head;
    bool ok = records && pick_as_mined(set->miner, &mined);

    for (size_t i = 0; ok && i < set->shards.count; i++)
        ok = (!i || flow_copy(shard_set_reader(set, i), NULL)) &&
             add_candidates(&join, &set->shards.at[i], records->records.count);
    shard_set_head(set, &whole);
    side_data_drop(&whole.side_data, "partitions");
    if (ok && load_dataset(&join, records) && add_undominated(&join) &&
        front_report(&join.solutions, pick ? *pick : mined, &join.dataset, records, &whole, &head))
        result = reader_of_result(table_share(records), &head, &first->tail);
    head_free(&whole);
    table_release(records);
    solutions_free(&join.solutions);
    dataset_free(&join.dataset);
    array_free(&join.candidates);
    return result;
}
