#include "lib/cluster/trials.h"

#include <math.h>

#include "lib/base/team.h"
#include "lib/cluster/evolve.h"
#include "lib/cluster/smooth.h"

/* The price of K is (PRICE + SMALL_SAMPLE_PRICE / sqrt n) ln K: few rows fit any clusters better.
 */
#define PRICE 0.13
#define SMALL_SAMPLE_PRICE 0.3

/* From so many rows on, shuffled text has a fit of about CHANCE_FIT + CHANCE_SLOPE ln K. */
enum { LEAST_TO_ESTIMATE = 1500 };
#define CHANCE_FIT 0.05
#define CHANCE_SLOPE 0.15

enum { SAMPLE = 62 * BLOCK_LANES, STARTS = 2, SPLITS = 2, FIRST_PASSES = 30, LATER_PASSES = 5 };

static const size_t steps[] = {2,  3,  4,  5,  6,  7,  8,  10, 12, 14, 17,
                               20, 24, 29, 35, 42, 50, 60, 72, 86, 100};

struct round {
    const struct trial_plan *plan;
    struct trial *trials; /* with their K */
    size_t count;
};

double topic_score(size_t count, size_t k, struct validity validity)
{
    return validity.fit - (PRICE + SMALL_SAMPLE_PRICE / sqrt((double)count)) * log((double)k);
}

/* CH / DB is compared without dividing: DB may be 0. */
bool trial_beats(const struct trial *a, const struct trial *b)
{
    if (!isnan(a->score))
        return a->score > b->score;
    if ((a->smallest == 1) != (b->smallest == 1))
        return b->smallest == 1;
    return a->validity.ch * b->validity.db > b->validity.ch * a->validity.db;
}

static void search_sample(struct refiner *refiner, label *best)
{
    size_t count = refiner->vectors->count;
    size_t k = refiner->dense.k;
    struct random random = random_start(0, k);
    label *labels = memory_resize(NULL, count, sizeof *labels);
    double most = -1;

    for (size_t attempt = 0; attempt < STARTS + SPLITS; attempt++) {
        if (attempt < STARTS) {
            labels_at_random(labels, count, k, &random);
        } else {
            memcpy(labels, best, count * sizeof *labels);
            labels_dissolve_and_split(labels, count, k, &random);
        }
        double total =
            refine(refiner, labels, attempt < STARTS ? FIRST_PASSES : LATER_PASSES, &random);
        if (total > most && !dense_has_empty(&refiner->dense)) {
            most = total;
            memcpy(best, labels, count * sizeof *best);
        }
    }
    free(labels);
}

/* Clusters the first rows, and gives each of the others the cluster that suits it. */
static void partition(const struct vectors *vectors, size_t k, label *labels, size_t *sizes)
{
    struct vectors sample = vectors_first(vectors, SAMPLE);
    struct refiner refiner;

    refiner_init(&refiner, &sample, k);
    search_sample(&refiner, labels);
    refiner_free(&refiner);
    refiner_init(&refiner, vectors, k);
    dense_extend(&refiner.dense, labels, sample.count);
    refiner_free(&refiner);
    for (size_t row = 0; row < vectors->count; row++)
        sizes[labels[row]]++;
}

static struct validity measure(const struct vectors *vectors, size_t k, label *labels,
                               const size_t *sizes)
{
    int64_t *products = memory_resize(NULL, k * k, sizeof *products);
    struct refiner refiner;

    refiner_init(&refiner, vectors, k);
    refiner_sum(&refiner, labels);
    refiner_multiply(&refiner, NULL, products);
    struct validity validity = validity_of_rounded(k, sizes, products, vectors->scale);
    refiner_free(&refiner);
    free(products);
    return validity;
}

double chance_score(const struct unit_rows *rows, size_t k)
{
    if (rows->count >= LEAST_TO_ESTIMATE)
        return topic_score(rows->count, k,
                           (struct validity){.fit = CHANCE_FIT + CHANCE_SLOPE * log((double)k)});
    struct unit_rows shuffled = unit_rows_shuffle(rows);
    label *labels = memory_zeroed(rows->count, sizeof *labels);
    size_t sizes[MAX_CLUSTERS] = {0};
    struct vectors vectors;

    unit_rows_smooth_and_round(&shuffled, &vectors);
    partition(&vectors, k, labels, sizes);
    double score = topic_score(rows->count, k, measure(&vectors, k, labels, sizes));
    vectors_free(&vectors);
    unit_rows_free(&shuffled);
    free(labels);
    return score;
}

/* The greatest K take longest, so they go first. */
static void run_trial(void *context, size_t index)
{
    const struct round *round = context;
    const struct space *space = round->plan->space;
    const struct vectors *smoothed = round->plan->smoothed;
    const struct vectors *tried = smoothed ? smoothed : &space->vectors;
    struct trial *trial = &round->trials[round->count - 1 - index];
    label *labels = memory_zeroed(tried->count, sizeof *labels);
    size_t sizes[MAX_CLUSTERS] = {0};

    partition(tried, trial->k, labels, sizes);
    trial->smallest = SIZE_MAX;
    for (size_t c = 0; c < trial->k; c++) {
        trial->largest = MAX(trial->largest, sizes[c]);
        trial->smallest = MIN(trial->smallest, sizes[c]);
    }
    trial->validity = measure(tried, trial->k, labels, sizes);
    trial->score = smoothed ? topic_score(tried->count, trial->k, trial->validity) : NAN;
    if (tried != &space->vectors)
        trial->validity = measure(&space->vectors, trial->k, labels, sizes);
    trial->modularity = neighbours_modularity(&space->neighbours, labels, trial->k, sizes);
    free(labels);
}

static int by_k(const void *a, const void *b)
{
    return (int)((const struct trial *)a)->k - (int)((const struct trial *)b)->k;
}

/* Runs those from `first` on, and gives the place of the best of all. */
static size_t run_round(trial_array *trials, size_t first, const struct trial_plan *plan)
{
    struct round round = {plan, trials->at + first, trials->count - first};
    size_t best = 0;

    team_for(round.count, run_trial, &round);
    qsort(trials->at, trials->count, sizeof *trials->at, by_k);
    for (size_t i = 0; i < trials->count; i++)
        best = trial_beats(&trials->at[i], &trials->at[best]) ? i : best;
    return best;
}

size_t trials_run(trial_array *trials, const struct trial_plan *plan)
{
    struct k_range range = plan->range;
    size_t best = 0;

    if (plan->in_steps) {
        for (size_t i = 0; i < COUNT_OF(steps) && steps[i] <= range.most; i++)
            array_push(trials, (struct trial){.k = steps[i]});
        best = run_round(trials, 0, plan);
        range.least = trials->at[best - (best > 0)].k + 1;
        range.most = best + 1 < trials->count ? trials->at[best + 1].k - 1 : range.most;
    }
    size_t first = trials->count;
    for (size_t k = range.least; k <= range.most; k++)
        if (!first || k != trials->at[best].k)
            array_push(trials, (struct trial){.k = k});
    best = run_round(trials, first, plan);
    return trials->at[best].k;
}
