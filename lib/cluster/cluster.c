#include "lib/cluster/cluster.h"

#include "formats/record/flow.h"
#include "lib/base/number.h"
#include "lib/base/team.h"
#include "lib/cluster/describe.h"

/* Among a few documents the indices favour the greatest K, whose clusters are ones and twos. */
enum { DEFAULT_MOST = 12, DOCUMENTS_PER_CLUSTER = 5 };

/* Few searches settle sooner. */
enum { LIKELY_GENERATIONS = 100 };

static size_t parse_count(struct text text)
{
    struct number number = number_parse(text);

    return number.spelling == SPELLING_INTEGER && number.integer > 0 ? (size_t)number.integer : 0;
}

bool k_range_parse(const char *text, void *range)
{
    const char *dots = strstr(text, "..");
    struct k_range k = {
        parse_count((struct text){text, dots ? (size_t)(dots - text) : strlen(text)}),
        parse_count(text_of(dots ? dots + 2 : text))};

    *(struct k_range *)range = k;
    return (2 <= k.least && k.least <= k.most && k.most <= MAX_CLUSTERS) ||
           fail("expected a number from 2 to %d, or a range such as 2..12", MAX_CLUSTERS);
}

bool pick_parse(const char *text, void *pick)
{
    static const char *const names[] = {"modularity", "ch", "db"};
    struct pick *own = pick;

    *own = (struct pick){PICK_MODULARITY, parse_count(text_of(text))};
    while (own->rule < PICK_NUMBER && strcmp(text, names[own->rule]) != 0)
        own->rule++;
    return own->rule < PICK_NUMBER || own->number ||
           fail("expected modularity, ch, db or a solution's number");
}

struct clustering {
    const struct cluster_options *options;
    struct dataset dataset;
    struct neighbours neighbours;
    struct habitat habitat;
    struct population population;
    solution_array solutions;
};

static double pick_score(const struct solution *solution, struct pick pick)
{
    return pick.rule == PICK_CH   ? solution->validity.ch
           : pick.rule == PICK_DB ? -solution->validity.db
                                  : solution->modularity;
}

/* The solutions are measured into the room at the end of the array. */
static void measure_member(void *context, size_t i)
{
    const struct clustering *run = context;

    solution_init(&run->solutions.at[run->solutions.count + i], &run->dataset, &run->neighbours,
                  run->population.k, run->population.members[i].labels);
}

static bool add_front(struct clustering *run, size_t k)
{
    struct pick pick = run->options->pick;
    size_t count;

    population_init(&run->population, &run->habitat, k, run->options->evolution.population);
    bool ok = evolve(&run->population, &run->options->evolution, &count);
    if (ok) {
        struct solution *front = array_reserve(&run->solutions, count);
        size_t best = 0;
        team_for(count, measure_member, run);
        for (size_t i = 1; i < count; i++)
            best = pick_score(&front[i], pick) > pick_score(&front[best], pick) ? i : best;
        front[best].picked = true;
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
    run->habitat = (struct habitat){&run->dataset.vectors, .request = options->device,
                                    .job.layout = options->layout};
    size_t generations = MIN(options->evolution.generations, LIKELY_GENERATIONS) + 1;
    bool ok = habitat_open(&run->habitat,
                           (struct habitat_plan){options->evolution.population, most,
                                                 generations * (most - range.least + 1),
                                                 !options->evolution.paper, options->layout_given});
    if (ok)
        neighbours_find(&run->neighbours, &run->dataset.vectors);
    for (size_t k = range.least; ok && k <= most; k++)
        ok = add_front(run, k);
    neighbours_free(&run->neighbours);
    habitat_close(&run->habitat);
    return ok;
}

static bool has_singleton(const struct solution *solution)
{
    return solution->sizes[solution->k - 1] == 1;
}

/* CH / DB is compared without dividing: DB may be 0. */
static bool has_better_k(const struct solution *a, const struct solution *b)
{
    if (has_singleton(a) != has_singleton(b))
        return has_singleton(b);
    return a->validity.ch * b->validity.db > b->validity.ch * a->validity.db;
}

/* It stands for its K, in place of the one that was picked there. */
static const struct solution *pick_by_number(solution_array *solutions, size_t number)
{
    const struct solution *chosen = &solutions->at[number - 1];

    for (size_t i = 0; i < solutions->count; i++)
        if (solutions->at[i].k == chosen->k)
            solutions->at[i].picked = &solutions->at[i] == chosen;
    return chosen;
}

static const struct solution *choose(struct clustering *run)
{
    struct pick pick = run->options->pick;
    const struct solution *chosen = NULL;

    if (pick.rule == PICK_NUMBER && pick.number > run->solutions.count) {
        error_set(BLAME_USAGE, "--pick %zu: the front has only %zu solution%s", pick.number,
                  run->solutions.count, PLURAL(run->solutions.count));
        return NULL;
    }
    if (pick.rule == PICK_NUMBER)
        return pick_by_number(&run->solutions, pick.number);
    for (size_t i = 0; i < run->solutions.count; i++)
        if (run->solutions.at[i].picked && (!chosen || has_better_k(&run->solutions.at[i], chosen)))
            chosen = &run->solutions.at[i];
    return chosen;
}

static void report(const struct clustering *run, const struct solution *chosen,
                   struct table *records, const struct head *from, struct head *head)
{
    struct table *clusters = describe_clusters(&run->dataset, chosen, records);

    head_init(head, "clusters", from);
    schema_share_all(&head->schema, &records->schema);
    baggage_put(&head->baggage, clusters);
    baggage_put(&head->baggage, describe_solutions(&run->solutions, chosen, false));
    baggage_put(&head->baggage, describe_solutions(&run->solutions, chosen, true));
}

struct table *cluster(struct reader *input, const struct cluster_options *options,
                      struct head *head)
{
    struct clustering run = {.options = options};
    struct table *records = flow_gather(input, "documents");
    const struct solution *chosen = NULL;

    if (records && dataset_init(&run.dataset, records, &options->dataset) && search(&run))
        chosen = choose(&run);
    if (chosen)
        report(&run, chosen, records, &input->head, head);
    else
        table_release(records);
    for (size_t i = 0; i < run.solutions.count; i++)
        solution_free(&run.solutions.at[i]);
    array_free(&run.solutions);
    dataset_free(&run.dataset);
    return chosen ? records : NULL;
}
