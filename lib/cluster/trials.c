#include "lib/cluster/trials.h"

#include <math.h>

#include "lib/base/team.h"
#include "lib/cluster/evolve.h"
#include "lib/cluster/likelihood.h"
#include "lib/cluster/smooth.h"

/* The price of K is (PRICE + SMALL_SAMPLE_PRICE / sqrt n) ln K: few rows fit any clusters better.
 */
#define PRICE 0.13
#define SMALL_SAMPLE_PRICE 0.3

/* From so many rows on, shuffled text has a fit of about CHANCE_FIT + CHANCE_SLOPE ln K. */
enum { LEAST_TO_ESTIMATE = 1500 };
#define CHANCE_FIT 0.05
#define CHANCE_SLOPE 0.15

/* Clusters lie apart if they keep this share of the links between neighbours inside. */
#define APART 0.9

enum { SAMPLE = 62 * BLOCK_LANES, STARTS = 2, SPLITS = 2, FIRST_PASSES = 30, LATER_PASSES = 5 };

static const size_t steps[] = {2,  3,  4,  5,  6,  7,  8,  10, 12, 14, 17,
                               20, 24, 29, 35, 42, 50, 60, 72, 86, 100};

/* How a trial's labels begin. Grown clusters settle sooner, but random ones find more topics. */
enum start { START_RANDOM, START_GROWN, START_GIVEN };

struct round {
    const struct trial_plan *plan;
    struct trial *trials; /* with their K */
    size_t count;
};

static double price(size_t count, size_t k)
{
    return (PRICE + SMALL_SAMPLE_PRICE / sqrt((double)count)) * log((double)k);
}

double topic_score(size_t count, size_t k, struct validity validity)
{
    return validity.fit - price(count, k);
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

static void search_sample(struct refiner *refiner, enum start start, label *best,
                          struct random *random)
{
    size_t count = refiner->vectors->count;
    size_t k = refiner->dense.k;
    label *labels = memory_resize(NULL, count, sizeof *labels);
    double most = -1;

    for (size_t attempt = 0; attempt < STARTS + SPLITS; attempt++) {
        if (attempt == 0 && start == START_GROWN) {
            dense_grow(&refiner->dense, labels, random);
        } else if (attempt < STARTS) {
            labels_at_random(labels, count, k, random);
        } else {
            memcpy(labels, best, count * sizeof *labels);
            labels_dissolve_and_split(labels, count, k, random);
        }
        double total =
            refine(refiner, labels, attempt < STARTS ? FIRST_PASSES : LATER_PASSES, random);
        if (total > most && !dense_has_empty(&refiner->dense)) {
            most = total;
            memcpy(best, labels, count * sizeof *best);
        }
    }
    free(labels);
}

/* Clusters the first rows, and gives each of the others the cluster that suits it. */
static void partition(const struct vectors *vectors, size_t k, enum start start, label *labels,
                      size_t *sizes)
{
    struct vectors sample = vectors_first(vectors, SAMPLE);
    struct random random = random_start(0, k);
    struct refiner refiner;

    refiner_init(&refiner, &sample, k);
    if (start == START_GIVEN)
        refine(&refiner, labels, LATER_PASSES, &random);
    else
        search_sample(&refiner, start, labels, &random);
    refiner_free(&refiner);
    refiner_init(&refiner, vectors, k);
    dense_extend(&refiner.dense, labels, sample.count);
    refiner_free(&refiner);
    for (size_t row = 0; row < vectors->count; row++)
        sizes[labels[row]]++;
}

/* The k x k products of the clusters' sums. Freed with free(). */
static int64_t *multiply(const struct vectors *vectors, size_t k, label *labels)
{
    int64_t *products = memory_resize(NULL, k * k, sizeof *products);
    struct refiner refiner;

    refiner_init(&refiner, vectors, k);
    refiner_sum(&refiner, labels);
    refiner_multiply(&refiner, NULL, products);
    refiner_free(&refiner);
    return products;
}

static struct validity measure(const struct vectors *vectors, size_t k, label *labels,
                               const size_t *sizes)
{
    int64_t *products = multiply(vectors, k, labels);
    struct validity validity = validity_of_rounded(k, sizes, products, vectors->scale);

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
    partition(&vectors, k, START_RANDOM, labels, sizes);
    double score = topic_score(rows->count, k, measure(&vectors, k, labels, sizes));
    vectors_free(&vectors);
    unit_rows_free(&shuffled);
    free(labels);
    return score;
}

static const struct vectors *tried_vectors(const struct trial_plan *plan)
{
    return plan->smoothed ? plan->smoothed : &plan->space->vectors;
}

/* Leaves the labels of all rows. */
static struct trial try_k(const struct trial_plan *plan, size_t k, enum start start, label *labels)
{
    const struct space *space = plan->space;
    const struct vectors *tried = tried_vectors(plan);
    struct vectors own = vectors_first(&space->vectors, tried->count);
    struct trial trial = {k, .smallest = SIZE_MAX};
    size_t sizes[MAX_CLUSTERS] = {0};

    partition(tried, k, start, labels, sizes);
    for (size_t c = 0; c < k; c++) {
        trial.largest = MAX(trial.largest, sizes[c]);
        trial.smallest = MIN(trial.smallest, sizes[c]);
    }
    trial.validity = measure(tried, k, labels, sizes);
    trial.score = plan->smoothed ? topic_score(tried->count, k, trial.validity) : NAN;
    if (tried != &space->vectors)
        trial.validity = measure(&own, k, labels, sizes);
    trial.modularity = neighbours_modularity(&space->neighbours, labels, k, sizes);
    if (plan->standardized) {
        trial.likelihood = likelihood_of(&space->rows, MIN(tried->count, SAMPLE), k, labels);
        trial.apart = neighbours_inside(&space->neighbours, labels) >= APART;
    }
    return trial;
}

/* The greatest K take longest, so they go first. */
static void run_trial(void *context, size_t index)
{
    const struct round *round = context;
    struct trial *trial = &round->trials[round->count - 1 - index];
    label *labels = memory_zeroed(tried_vectors(round->plan)->count, sizeof *labels);

    *trial =
        try_k(round->plan, trial->k, round->plan->smoothed ? START_RANDOM : START_GROWN, labels);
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

/* Joins the two of k clusters whose sums lose least of their lengths by it. */
static void merge_nearest(const struct vectors *vectors, size_t k, label *labels)
{
    int64_t *products = multiply(vectors, k, labels);
    double least = INFINITY;
    size_t into = 0;
    size_t from = 0;

    for (size_t b = 0; b < k; b++) {
        for (size_t a = 0; a < b; a++) {
            double one = (double)products[a * k + a];
            double other = (double)products[b * k + b];
            double both = MAX(one + other + 2 * (double)products[a * k + b], 0);
            double loss = sqrt(one) + sqrt(other) - sqrt(both);
            if (loss < least) {
                least = loss;
                into = a;
                from = b;
            }
        }
    }
    for (size_t row = 0; row < vectors->count; row++)
        labels[row] =
            (label)(labels[row] == from ? into : (size_t)labels[row] - (labels[row] > from));
    free(products);
}

/*
 * A short search with a cluster to spare is the likelier to find every topic, and so may win. Its
 * clusters are merged for as long as one of them earns under half of its price.
 */
static size_t drop_spare_clusters(trial_array *trials, size_t best, const struct trial_plan *plan)
{
    size_t count = plan->smoothed->count;
    label *labels = memory_zeroed(count, sizeof *labels);
    size_t sizes[MAX_CLUSTERS] = {0};

    partition(plan->smoothed, trials->at[best].k, START_RANDOM, labels, sizes);
    for (size_t k; (k = trials->at[best].k) > plan->range.least;) {
        merge_nearest(plan->smoothed, k, labels);
        struct trial fewer = try_k(plan, k - 1, START_GIVEN, labels);
        if (fewer.score < trials->at[best].score + (price(count, k) - price(count, k - 1)) / 2)
            break;
        if (trials->at[best - 1].k == fewer.k) {
            trials->at[--best] = fewer;
        } else {
            array_push(trials, fewer);
            qsort(trials->at, trials->count, sizeof *trials->at, by_k);
        }
    }
    free(labels);
    return best;
}

/* The likelihood grows with K on any curved or skewed cloud, so it decides only if there are gaps.
 */
static size_t prefer_likeliest(const trial_array *trials, size_t best)
{
    size_t likeliest = best;

    for (size_t i = 0; i < trials->count; i++)
        if (trials->at[i].smallest > 1 &&
            trials->at[i].likelihood > trials->at[likeliest].likelihood)
            likeliest = i;
    return trials->at[likeliest].apart ? likeliest : best;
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
    if (plan->smoothed)
        best = drop_spare_clusters(trials, best, plan);
    else if (plan->standardized)
        best = prefer_likeliest(trials, best);
    return trials->at[best].k;
}
