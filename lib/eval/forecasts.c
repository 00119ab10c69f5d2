#include "lib/eval/forecasts.h"

#include "lib/base/sort.h"
#include "lib/base/team.h"

#define LEAST_PROBABILITY 1e-6

enum { TENTHS = 10, CURVE_BANDS = 500 };

void forecasts_add(struct forecasts *forecasts, const double *probabilities, uint32_t truth)
{
    array_append(&forecasts->probabilities, probabilities, forecasts->classes);
    array_push(&forecasts->truths, truth);
}

void forecasts_free(struct forecasts *forecasts)
{
    array_free(&forecasts->probabilities);
    array_free(&forecasts->truths);
}

double forecasts_log_loss(const struct forecasts *forecasts)
{
    double sum = 0;

    for (size_t row = 0; row < forecasts->truths.count; row++) {
        const double *given = forecasts->probabilities.at + row * forecasts->classes;
        uint32_t truth = forecasts->truths.at[row];
        sum -= log(fmax(truth < forecasts->classes ? given[truth] : 0, LEAST_PROBABILITY));
    }
    return sum / (double)forecasts->truths.count;
}

struct ranker {
    const struct forecasts *forecasts;
    struct class_ranking *rankings;
};

/* A run of ties joins the band of the part that holds its middle. Until the end, bands hold sums.
 */
struct banding {
    band_array *bands;
    size_t parts;
    size_t part; /* of the latest band */
};

static void add_ties(struct banding *banding, struct band ties, size_t above, size_t count)
{
    band_array *bands = banding->bands;
    size_t middle = (2 * above + (size_t)ties.count) * banding->parts; /* in parts of 2 count */

    if (!above || middle >= (banding->part + 1) * 2 * count) {
        banding->part = middle / (2 * count);
        array_push(bands, (struct band){0});
    }
    struct band *band = &bands->at[bands->count - 1];
    band->count += ties.count;
    band->hits += ties.hits;
    band->probability += ties.count * ties.probability;
}

static void take_means(band_array *bands)
{
    for (size_t i = 0; i < bands->count; i++)
        bands->at[i].probability = fmin(bands->at[i].probability / bands->at[i].count, 1);
}

/* The bits of a probability sort as it does. Below them goes whether the record has the class. */
static uint64_t *sort_records(const struct forecasts *forecasts, size_t class, double *hits)
{
    size_t count = forecasts->truths.count;
    uint64_t *keys = memory_resize(NULL, count, sizeof *keys);

    for (size_t row = 0; row < count; row++) {
        bool hit = forecasts->truths.at[row] == class;
        memcpy(&keys[row], &forecasts->probabilities.at[row * forecasts->classes + class],
               sizeof *keys);
        keys[row] = keys[row] << 1 | hit;
        *hits += hit;
    }
    words_sort(keys, count);
    return keys;
}

/* Takes the records of the greatest probability off the end. */
static struct band take_ties(const uint64_t *keys, size_t *left)
{
    uint64_t bits = keys[*left - 1] >> 1;
    size_t end = *left, hits = 0;
    double probability;

    while (*left && keys[*left - 1] >> 1 == bits)
        hits += keys[--*left] & 1;
    memcpy(&probability, &bits, sizeof bits);
    return (struct band){(double)(end - *left), (double)hits, probability};
}

/*
 * The AUC is the mean share of the misses that a hit outranks, and also of the hits that outrank a
 * miss. Its variance is the sum of those two means' (DeLong and others, Biometrics 1988).
 */
static void rank_class(void *context, size_t class)
{
    const struct ranker *ranker = context;
    struct class_ranking *ranking = &ranker->rankings[class];
    size_t count = ranker->forecasts->truths.count;
    uint64_t *keys = sort_records(ranker->forecasts, class, &ranking->hits);
    struct banding tenths = {&ranking->tenths, TENTHS, 0},
                   curve = {&ranking->curve, CURVE_BANDS, 0};
    double hits = ranking->hits, misses = (double)count - hits;
    double hits_above = 0, misses_below = misses, won = 0, hit_squares = 0, miss_squares = 0;

    for (size_t left = count; left;) {
        size_t above = count - left;
        struct band ties = take_ties(keys, &left);
        double tied_misses = ties.count - ties.hits;
        double outranked = misses_below - tied_misses / 2;
        double outranking = hits_above + ties.hits / 2;
        won += ties.hits * outranked;
        hit_squares += ties.hits * outranked * outranked;
        miss_squares += tied_misses * outranking * outranking;
        hits_above += ties.hits;
        misses_below -= tied_misses;
        add_ties(&tenths, ties, above, count);
        add_ties(&curve, ties, above, count);
    }
    take_means(&ranking->tenths);
    take_means(&ranking->curve);
    ranking->count = (double)count;
    ranking->auc = NAN;
    if (hits > 0 && misses > 0) {
        double pairs = hits * misses, auc = ranking->auc = won / pairs;
        double variance = (hit_squares / (pairs * misses) - auc * auc) / fmax(hits - 1, 1) +
                          (miss_squares / (pairs * hits) - auc * auc) / fmax(misses - 1, 1);
        ranking->auc_error = sqrt(fmax(variance, 0));
    }
    free(keys);
}

class_rankings forecasts_rank(const struct forecasts *forecasts)
{
    class_rankings rankings = {0};

    array_pad(&rankings, forecasts->classes);
    team_for(forecasts->classes, rank_class, &(struct ranker){forecasts, rankings.at});
    return rankings;
}

double forecasts_auc(const struct forecasts *forecasts)
{
    class_rankings rankings = forecasts_rank(forecasts);
    double auc = rankings_auc(&rankings);

    rankings_free(&rankings);
    return auc;
}
