#include "lib/cluster/cluster.h"

#include "formats/record/flow.h"
#include "lib/base/number.h"
#include "lib/base/team.h"
#include "lib/cluster/describe.h"

/* Among a few documents the indices favour the greatest K, whose clusters are ones and twos. */
enum { DEFAULT_MOST = 12, DOCUMENTS_PER_CLUSTER = 5 };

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

struct clustering {
    const struct cluster_options *options;
    struct dataset dataset;
    struct neighbours neighbours;
    struct evaluator evaluator;
    struct population population;
    solution_array solutions;
};

/* The solutions are measured into the room at the end of the array. */
static void measure_member(void *context, size_t i)
{
    const struct clustering *run = context;
    struct solution *solution = &run->solutions.at[run->solutions.count + i];

    solution_init(solution, &run->dataset, run->population.k, run->population.members[i].labels);
    solution->modularity =
        neighbours_modularity(&run->neighbours, solution->labels, solution->k, solution->sizes);
}

static bool add_front(struct clustering *run, size_t k)
{
    size_t count;

    population_init(&run->population, &run->evaluator, k, run->options->evolution.population);
    bool ok = evolve(&run->population, &run->options->evolution, &count);
    if (ok) {
        (void)array_reserve(&run->solutions, count);
        team_for(count, measure_member, run);
        run->solutions.count += count;
    }
    population_free(&run->population);
    return ok;
}

static struct k_range default_range(size_t documents)
{
    size_t most = MIN(documents / DOCUMENTS_PER_CLUSTER, DEFAULT_MOST);

    return (struct k_range){2, MAX(most, 2)};
}

static bool search(struct clustering *run)
{
    const struct cluster_options *options = run->options;
    const char *noun = run->dataset.sparse ? "document" : "direction";
    size_t distinct = run->dataset.distinct;
    struct k_range range = options->k.most ? options->k : default_range(run->dataset.count);
    size_t most = MIN(range.most, distinct);

    if (range.least > distinct)
        return fail("cannot make %zu clusters of %zu distinct %s%s%s", range.least, distinct, noun,
                    PLURAL(distinct), distinct > 1 ? "; lower -k" : "");
    if (most < range.most)
        warn("tried no more than %zu clusters, as there are only so many distinct %ss", most, noun);
    run->evaluator = (struct evaluator){&run->dataset.vectors, .request = options->device,
                                        .job.layout = options->layout};
    size_t generations = MIN(options->evolution.generations, LIKELY_GENERATIONS) + 1;
    bool ok = evaluator_open(
        &run->evaluator, (struct evaluator_plan){options->evolution.population, most,
                                                 generations * (most - range.least + 1),
                                                 !options->evolution.paper, options->layout_given});
    if (ok)
        neighbours_find(&run->neighbours, &run->dataset.vectors);
    for (size_t k = range.least; ok && k <= most; k++)
        ok = add_front(run, k);
    neighbours_free(&run->neighbours);
    evaluator_close(&run->evaluator);
    return ok;
}

struct table *cluster(struct reader *input, const struct cluster_options *options,
                      struct head *head)
{
    struct clustering run = {.options = options};
    struct table *records = flow_gather(input, "documents");

    if (!records)
        return NULL;
    uint64_t content =
        options->shard.count && batch_expand(&records->records) ? table_hash(records) : 0;
    records->hash = 0; /* they are about to change */
    bool ok =
        dataset_init(&run.dataset, records, &options->dataset) && search(&run) &&
        front_report(&run.solutions, options->pick, &run.dataset, records, &input->head, head);
    if (ok && options->shard.count) {
        shard_begin(head, options->shard, content);
        side_data_put(&head->side_data, describe_partitions(&run.solutions, &run.dataset, records));
    }
    if (!ok)
        table_release(records);
    solutions_free(&run.solutions);
    dataset_free(&run.dataset);
    return ok ? records : NULL;
}
