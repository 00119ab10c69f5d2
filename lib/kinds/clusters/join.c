/* Joins the searches of several shards. Each carries its whole front, so any solution can win. */
#include "formats/record/flow.h"
#include "formats/stream/shard_set.h"
#include "lib/cluster/front.h"
#include "lib/cluster/pareto.h"
#include "lib/cluster/smooth.h"
#include "lib/kinds/clusters/clusters.h"

/* The share by which CH may differ here. Smoothing rounds otherwise on a CPU without FMA. */
#define TOLERANCE 1e-6
#define SMOOTHED_TOLERANCE 1e-3

/* A solution, as its shard describes it. */
struct candidate {
    size_t k;
    bool singleton;
    struct point point;
    double ch;
    const struct column *clusters;
    const char *file;
};

struct join {
    const struct stage *miner;
    ARRAY(struct candidate) candidates;
    struct clustering found;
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
                                      own[SOLUTION_CH], batch_column(&partitions->records, i),
                                      shard->name});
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

    for (size_t row = 0; row < dataset->rows.count; row++) {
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
    struct clustering *found = &join->found;
    label *labels = memory_zeroed(found->dataset.rows.count, sizeof *labels);
    double tolerance = found->space.smoothed ? SMOOTHED_TOLERANCE : TOLERANCE;
    bool ok = read_labels(&found->dataset, candidate, labels);

    if (ok) {
        struct solution *solution = array_extend(&found->solutions, 1);
        solution_init(solution, &found->dataset, &found->space, candidate->k, labels);
        ok = !(fabs(solution->validity.ch - candidate->ch) > tolerance * candidate->ch);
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

/* Makes the vectors again, as the shards say that they were made. */
static bool load_space(struct join *join, const struct head *head, struct table *records)
{
    const string_array *words = &join->miner->options;
    struct clustering *found = &join->found;
    struct dataset_options options = {0};
    enum cluster_vectors vectors;

    if (!clusters_find_vectors(head, &vectors))
        return false;
    options.standardize =
        vectors == VECTORS_STANDARDIZED || stage_option(join->miner, "--standardize")
            ? STANDARDIZE_ALWAYS
            : STANDARDIZE_NEVER;
    for (size_t i = 0; i < words->count; i++)
        if (text_starts_with(text_of(words->at[i]), "--ignore="))
            array_push(&options.ignored, strchr(words->at[i], '=') + 1);
    bool ok = dataset_init(&found->dataset, records, &options);
    array_free(&options.ignored);
    if (ok)
        space_init(&found->space, &found->dataset.rows,
                   vectors == VECTORS_SMOOTHED && unit_rows_are_weights(&found->dataset.rows));
    return ok;
}

static size_t count_of(double number)
{
    return (size_t)fmin(fmax(number, 0), (double)MAX_TABLE_RECORDS);
}

/* All shards make the same trials. Those that lost are the rows of `range` with no solution. */
static void load_trials(trial_array *trials, const struct head *head)
{
    const struct table *range = side_data_find(&head->side_data, "range");
    bool any_lost = false;

    for (size_t row = 0;
         range && schema_follows(&range->schema, range_columns) && row < range->records.count;
         row++) {
        double own[RANGE_SCORE + 1];
        for (size_t c = 0; c < COUNT_OF(own); c++)
            own[c] = column_number(batch_column(&range->records, c), row);
        any_lost |= isnan(own[SOLUTION_NUMBER]);
        array_push(trials, (struct trial){.k = count_of(own[SOLUTION_K]),
                                          own[RANGE_SCORE],
                                          {.ch = own[SOLUTION_CH], .db = own[SOLUTION_DB]},
                                          own[SOLUTION_MODULARITY],
                                          count_of(own[SOLUTION_LARGEST]),
                                          count_of(own[SOLUTION_SMALLEST])});
    }
    trials->count = any_lost ? trials->count : 0;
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
    load_trials(&join.found.trials, &whole);
    join.found.chance = clusters_chance(&whole);
    if (ok && load_space(&join, &whole, records) && add_undominated(&join) &&
        front_report(&join.found, pick ? *pick : mined, records, &whole, &first->tail, &head))
        result = reader_of_result(table_share(records), &head, &first->tail);
    head_free(&whole);
    table_release(records);
    clustering_free(&join.found);
    array_free(&join.candidates);
    return result;
}
