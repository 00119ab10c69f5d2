#include "lib/rules/size_lift.h"

#include <math.h>

#include "kernels/selection.h"
#include "lib/base/team.h"

enum { CACHED_SIDES = 1024, RULES_PER_JOB = 64 };

/* How many baskets of each size hold one side of a rule. */
struct side_sizes {
    uint64_t hash;
    uint32_t baskets;
    uint32_t *counts;
};

/* One thread's own. The best rules share their sides, and the most common ones most of all. */
struct size_worker {
    _Alignas(CACHE_LINE) struct selection selection;
    struct side_sizes
        cache[SIDES][CACHED_SIDES + 1]; /* the last takes a side rarer than the one in its place */
};

struct size_job {
    const struct baskets *baskets;
    const struct top_rules *top;
    size_t count;
    double *lifts;
    uint32_t *classes;  /* for each basket: the number of its size among those that occur */
    index_array totals; /* N_s, by those numbers */
    struct size_worker *workers;
};

static void classify(struct size_job *job)
{
    const struct baskets *baskets = job->baskets;
    index_array numbers = {0}; /* for each size, from 1 */

    ALLOCATE(job->classes, baskets->count);
    for (size_t row = 0; row < baskets->count; row++) {
        size_t size = baskets->source_sizes[row];
        array_pad(&numbers, size + 1);
        if (!numbers.at[size])
            numbers.at[size] = (uint32_t)job->totals.count + 1;
        array_pad(&job->totals, numbers.at[size]);
        job->classes[row] = numbers.at[size] - 1;
        job->totals.at[job->classes[row]]++;
    }
    array_free(&numbers);
}

static const uint32_t *count_by_size(const struct size_job *job, const struct rule *rule,
                                     unsigned side, uint32_t baskets)
{
    struct size_worker *worker = &job->workers[team_member()];
    uint64_t hash = items_hash(rule->items[side], rule->size[side], side);
    struct side_sizes *known = &worker->cache[side][hash % CACHED_SIDES];
    uint32_t rows[STRIPE];

    if (baskets < known->baskets)
        known = &worker->cache[side][CACHED_SIDES];
    if (known->counts && known->hash == hash)
        return known->counts;
    free(known->counts);
    uint32_t *counts = ALLOCATE(known->counts, job->totals.count);
    known->hash = hash;
    known->baskets = baskets;
    selection_of(&worker->selection, job->baskets, rule->items[side], rule->size[side]);
    for (size_t s = 0; s < worker->selection.used; s++) {
        const uint32_t *end = selection_list_stripe(&worker->selection, s, rows);
        for (const uint32_t *row = rows; row < end; row++)
            counts[job->classes[*row]]++;
    }
    return counts;
}

static double size_lift(const struct size_job *job, size_t entry)
{
    struct rule_counts n = job->top->entries.at[entry].counts;
    struct rule rule;
    double expected = 0;

    if (!n.antecedent || !n.consequent)
        return NAN;
    if (job->totals.count == 1)
        return rule_measure(job->top->goal, BY_LIFT, n);
    top_rules_get(job->top, entry, &rule);
    const uint32_t *x = count_by_size(job, &rule, ANTECEDENT, n.antecedent);
    const uint32_t *y = count_by_size(job, &rule, CONSEQUENT, n.consequent);
    for (size_t s = 0; s < job->totals.count; s++)
        expected += (double)x[s] * y[s] / job->totals.at[s];
    return expected > 0 ? n.both / expected : NAN;
}

static void find_some(void *context, size_t part)
{
    const struct size_job *job = context;

    for (size_t i = part * RULES_PER_JOB; i < MIN((part + 1) * RULES_PER_JOB, job->count); i++)
        job->lifts[i] = size_lift(job, i);
}

void size_lifts_find(const struct baskets *baskets, const struct top_rules *top, size_t count,
                     double *lifts)
{
    struct size_worker *workers = memory_aligned(team_size(), sizeof *workers);
    struct size_job job = {baskets, top, count, .workers = workers};

    job.lifts = lifts;
    classify(&job);
    for (size_t thread = 0; thread < team_size(); thread++)
        selection_init(&workers[thread].selection, baskets);
    team_for(divide_up(count, RULES_PER_JOB), find_some, &job);
    for (size_t thread = 0; thread < team_size(); thread++) {
        selection_free(&workers[thread].selection);
        for (unsigned side = 0; side < SIDES; side++)
            for (size_t i = 0; i <= CACHED_SIDES; i++)
                free(workers[thread].cache[side][i].counts);
    }
    free(workers);
    free(job.classes);
    array_free(&job.totals);
}
