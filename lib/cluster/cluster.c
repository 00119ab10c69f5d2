#include "lib/cluster/cluster.h"

#include "formats/record/flow.h"
#include "lib/base/number.h"
#include "lib/base/team.h"
#include "lib/cluster/describe.h"
#include "lib/cluster/smooth.h"
#include "lib/kinds/clusters/clusters.h"

/* Among a few documents the indices favour the greatest K, whose clusters are ones and twos. */
enum { MOST_BY_INDICES = 12, MOST_TOPICS = 100, DOCUMENTS_PER_CLUSTER = 5 };

/* Fewer documents than this are better searched as they are. */
enum { LEAST_TO_SMOOTH = 500 };

/* Embeddings are smoothed only to choose K, for which so many of them will do. */
enum { MOST_EMBEDDINGS_TRIED = 8192 };

/* A search may stop sooner or go on longer, and a GPU's start-up is compared with this many. */
enum { LIKELY_GENERATIONS = 100 };

bool k_range_parse(const char *text, void *range)
{
    const char *dots = strstr(text, "..");
    struct k_range k = {
        number_parse_count((struct text){text, dots ? (size_t)(dots - text) : strlen(text)}),
        number_parse_count(text_of(dots ? dots + 2 : text))};

    *(struct k_range *)range = k;
    return (2 <= k.least && k.least <= k.most && k.most <= MAX_CLUSTERS) ||
           fail("expected a number from 2 to %d, or a range such as 2..12", MAX_CLUSTERS);
}

struct search {
    const struct cluster_options *options;
    struct evolution_options evolution;
    struct clustering found;
    struct evaluator evaluator;
    struct population population;
};

/* The solutions are measured into the room at the end of the array. */
static void measure_member(void *context, size_t i)
{
    const struct search *run = context;
    const struct clustering *found = &run->found;

    solution_init(&found->solutions.at[found->solutions.count + i], &found->dataset, &found->space,
                  run->population.k, run->population.members[i].partition.labels);
}

static bool add_front(struct search *run, size_t k)
{
    size_t count;
    bool ok = evolve(&run->population, &run->evaluator, k, &run->evolution, &count);

    if (ok) {
        (void)array_reserve(&run->found.solutions, count);
        team_for(count, measure_member, run);
        run->found.solutions.count += count;
    }
    population_free(&run->population);
    return ok;
}

static bool search_each_k(struct search *run, struct k_range range)
{
    const struct cluster_options *options = run->options;
    size_t generations = MIN(options->evolution.generations, LIKELY_GENERATIONS) + 1;

    run->evaluator = (struct evaluator){&run->found.space.vectors, .request = options->device,
                                        .job.layout = options->layout};
    bool ok = evaluator_open(
        &run->evaluator,
        (struct evaluator_plan){
            options->evolution.population, range.most, generations * (range.most - range.least + 1),
            evolve_sample_size(run->evaluator.vectors, range.most, &run->evolution),
            !options->evolution.paper, options->layout_given});
    for (size_t k = range.least; ok && k <= range.most; k++)
        ok = add_front(run, k);
    return evaluator_close(&run->evaluator) && ok;
}

/* Whether K goes by the score of smoothed vectors, and not by the two indices. */
static bool has_topics(const struct search *run)
{
    return !run->options->evolution.paper &&
           (run->found.dataset.documents || run->found.dataset.embeddings);
}

static bool find_range(const struct search *run, struct k_range *range)
{
    const struct dataset *dataset = &run->found.dataset;
    const char *noun = dataset->documents      ? "document"
                       : dataset->standardized ? "row"
                                               : "direction";
    size_t distinct = dataset->distinct;
    size_t usual = MIN(dataset->rows.count / DOCUMENTS_PER_CLUSTER,
                       has_topics(run) ? MOST_TOPICS : MOST_BY_INDICES);

    *range = run->options->k.most ? run->options->k : (struct k_range){2, MAX(usual, 2)};
    if (range->least > distinct)
        return fail("cannot make %zu clusters of %zu distinct %s%s%s", range->least, distinct, noun,
                    PLURAL(distinct), distinct > 1 ? "; lower -k" : "");
    if (run->options->k.most > distinct)
        warn("tried no more than %zu clusters, as there are only so many distinct %ss", distinct,
             noun);
    range->most = MIN(range->most, distinct);
    return true;
}

static void warn_unless_clear(const struct clustering *found, size_t k)
{
    for (size_t i = 0; i < found->trials.count; i++) {
        const struct trial *trial = &found->trials.at[i];
        if (trial->k == k && trial->score < found->chance + CLEAR_LEAD)
            warn(
                "no clear topics: these %zu score %.2f, and shuffled words would get about %.2f, so they may be chance",
                k, trial->score, found->chance);
    }
}

static size_t choose_k(struct search *run, struct k_range range)
{
    struct clustering *found = &run->found;
    struct trial_plan plan = {&found->space, .range = range,
                              .standardized = found->dataset.standardized,
                              .in_steps = has_topics(run) && !run->options->k.most};
    struct vectors smoothed = {0};

    if (found->space.smoothed) {
        plan.smoothed = &found->space.vectors;
    } else if (has_topics(run)) {
        struct unit_rows sample = found->dataset.rows;
        if (!sample.indices)
            sample.count = MIN(sample.count, MOST_EMBEDDINGS_TRIED);
        unit_rows_smooth_and_round(&sample, &smoothed);
        plan.smoothed = &smoothed;
    }
    progress("choosing among %zu to %zu clusters", range.least, range.most);
    size_t k = trials_run(&found->trials, &plan);
    vectors_free(&smoothed);
    return k;
}

static bool search(struct search *run)
{
    const struct cluster_options *options = run->options;
    const struct unit_rows *rows = &run->found.dataset.rows;
    struct k_range range;

    if (!find_range(run, &range))
        return false;
    space_init(&run->found.space, rows,
               has_topics(run) && !options->no_smooth && rows->count >= LEAST_TO_SMOOTH &&
                   unit_rows_are_weights(rows));
    run->evolution.smoothed = run->found.space.smoothed;
    if (range.least < range.most && !options->evolution.paper)
        range.least = range.most = choose_k(run, range);
    bool scored = run->found.space.smoothed || (has_topics(run) && run->found.trials.count);
    run->found.chance = scored ? chance_score(rows, range.least) : NAN;
    warn_unless_clear(&run->found, range.least);
    return search_each_k(run, range);
}

struct table *cluster(struct reader *input, const struct cluster_options *options,
                      struct head *head)
{
    struct search run = {.options = options, .evolution = options->evolution};
    struct clustering *found = &run.found;
    struct table *records = flow_gather(input, "documents");

    if (!records)
        return NULL;
    uint64_t content =
        options->shard.count && batch_expand(&records->records) ? table_hash(records) : 0;
    records->hash = 0; /* they are about to change */
    bool ok = dataset_init(&found->dataset, records, &options->dataset) && search(&run) &&
              front_report(found, options->pick, records, &input->head, &input->tail, head);
    if (ok && options->shard.count) {
        shard_begin(head, options->shard, content);
        side_data_put(&head->side_data, describe_partitions(found, records));
    }
    if (!ok)
        table_release(records);
    clustering_free(found);
    return ok ? records : NULL;
}
