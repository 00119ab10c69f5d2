#include "lib/cluster/evolve.h"

#include <math.h>

#include "lib/base/hash_set.h"
#include "lib/base/sort.h"
#include "lib/base/team.h"
#include "lib/cluster/pareto.h"

enum { CUTS = 4 };

/* Many dense rows evolve as a sample. Its front, or so many of its best, then go on to all rows. */
enum { LEAST_SAMPLE = 4096, SAMPLE_PER_CLUSTER = 256, LEAST_EXTENDED = 4 };

/* Topics overlap, and a smaller sample more often loses one. */
enum { LEAST_SMOOTHED_SAMPLE = 16384 };

#define CROSSOVER_RATE 0.9

/* The making of a new partition of `vectors` into `k` clusters. */
struct mating {
    const struct vectors *vectors;
    size_t k;
    const label *mother;
    const label *father;
    label *child;
    struct random *random;
};

void labels_at_random(label *labels, size_t count, size_t k, struct random *random)
{
    uint32_t *order = memory_resize(NULL, count, sizeof *order);

    random_order(random, order, count);
    for (size_t row = 0; row < count; row++)
        labels[row] = (label)(order[row] % k);
    free(order);
}

/* `names` renumbers the father's clusters, unless it is NULL. */
static void cross(const struct mating *mating, const label *names)
{
    size_t count = mating->vectors->count;
    uint32_t cuts[CUTS];

    memcpy(mating->child, mating->mother, count * sizeof *mating->child);
    if (random_uniform(mating->random) >= CROSSOVER_RATE)
        return;
    for (size_t i = 0; i < CUTS; i++)
        cuts[i] = (uint32_t)random_below(mating->random, count + 1);
    indices_sort(cuts, CUTS);
    for (size_t i = 0; i < CUTS; i += 2)
        for (size_t row = cuts[i]; row < cuts[i + 1]; row++)
            mating->child[row] = names ? names[mating->father[row]] : mating->father[row];
}

/* Each gene mutates with the chance 1/n, so their number is Poisson's with a mean of 1. */
static void mutate(const struct mating *mating)
{
    for (double left = random_uniform(mating->random); left > 1 / M_E;) {
        label *gene = &mating->child[random_below(mating->random, mating->vectors->count)];
        *gene = (label)((*gene + 1 + random_below(mating->random, mating->k - 1)) % mating->k);
        left *= random_uniform(mating->random);
    }
}

/* The paper's: crossover at four points, nine times in ten, and one mutation on average. */
static void breed_by_crossover(const struct mating *mating)
{
    cross(mating, NULL);
    mutate(mating);
}

/* Pairs the clusters off, those that share the most rows first. */
static void match_clusters(const struct mating *mating, label *names)
{
    size_t k = mating->k;
    uint64_t *pairs = memory_zeroed(k * k, sizeof *pairs);
    bool named[MAX_CLUSTERS] = {0};
    bool taken[MAX_CLUSTERS] = {0};

    for (size_t pair = 0; pair < k * k; pair++)
        pairs[pair] = pair;
    for (size_t row = 0; row < mating->vectors->count; row++)
        pairs[mating->father[row] * k + mating->mother[row]] += (uint64_t)1 << 32;
    words_sort(pairs, k * k);
    for (size_t i = k * k; i--;) {
        size_t from = (uint32_t)pairs[i] / k;
        size_t to = (uint32_t)pairs[i] % k;
        if (!named[from] && !taken[to]) {
            names[from] = (label)to;
            named[from] = taken[to] = true;
        }
    }
    free(pairs);
}

void labels_dissolve_and_split(label *labels, size_t count, size_t k, struct random *random)
{
    label split = labels[random_below(random, count)];
    label dissolved = (label)((split + 1 + random_below(random, k - 1)) % k);

    for (size_t row = 0; row < count; row++) {
        if (labels[row] == dissolved)
            labels[row] = (label)random_below(random, k);
        else if (labels[row] == split && random_below(random, 2))
            labels[row] = dissolved;
    }
}

/*
 * For local search to follow. The father's clusters are first matched to the mother's. Half of the
 * children then have one cluster dissolved and another split, which no single moves could do.
 */
static void breed_by_matching(const struct mating *mating)
{
    label names[MAX_CLUSTERS];

    match_clusters(mating, names);
    cross(mating, names);
    mutate(mating);
    if (random_below(mating->random, 2))
        labels_dissolve_and_split(mating->child, mating->vectors->count, mating->k, mating->random);
}

/* What tells the paper's method from the default. */
static const struct method {
    void (*breed)(const struct mating *mating);
    size_t first_passes; /* of local search */
    size_t later_passes;
    size_t patience; /* generations without... */
    double gain;     /* ...so much relative gain in either index */
} methods[] = {{breed_by_matching, 30, 3, 3, 1e-4}, {breed_by_crossover, 0, 0, 20, 0}};

struct evolution {
    struct population *population;
    const struct evolution_options *options;
    const struct method *method;
    const struct population *seeds; /* of a sample, or NULL to start at random */
    size_t generation;
    struct point *points;
    struct member *sorted;
    double best[COSTS];
};

/* The parents are in order, so a binary tournament takes the earlier of two. */
static const struct member *choose_parent(const struct population *population,
                                          struct random *random)
{
    size_t one = random_below(random, population->size);
    size_t other = random_below(random, population->size);

    return &population->members[MIN(one, other)];
}

static size_t count_differences(const label *a, const label *b, size_t count)
{
    size_t differences = 0;

    for (size_t i = 0; i < count; i++)
        differences += a[i] != b[i];
    return differences;
}

static void label_first(const struct evolution *evolution, size_t i, struct random *random)
{
    const struct population *population = evolution->population;
    const struct vectors *vectors = population->evaluator->vectors;
    const struct population *seeds = evolution->seeds;
    struct member *member = &population->members[i];

    if (seeds)
        member_extend(population, member, &seeds->members[i], seeds->evaluator->vectors->count);
    else if (vectors->stride && !evolution->options->paper && !evolution->options->smoothed)
        member_grow(population, member, random);
    else
        labels_at_random(member->partition.labels, vectors->count, population->k, random);
}

static void make_child(void *context, size_t i)
{
    const struct evolution *evolution = context;
    const struct population *population = evolution->population;
    size_t sequence =
        (evolution->generation * population->size + i) * (MAX_CLUSTERS + 1) + population->k;
    struct random random = random_start(evolution->options->seed, sequence);
    struct member *child = &population->members[evolution->generation ? population->size + i : i];
    struct mating mating = {population->evaluator->vectors, population->k,
                            .child = child->partition.labels, .random = &random};

    if (!evolution->generation) {
        label_first(evolution, i, &random);
        member_refine_and_score(population, child, NULL, evolution->method->first_passes, &random);
        return;
    }
    const struct member *mother = choose_parent(population, &random);
    const struct member *father = choose_parent(population, &random);
    size_t count = mating.vectors->count;
    mating.mother = mother->partition.labels;
    mating.father = father->partition.labels;
    evolution->method->breed(&mating);
    bool nearer_mother =
        count_differences(child->partition.labels, mother->partition.labels, count) <=
        count_differences(child->partition.labels, father->partition.labels, count);
    member_refine_and_score(population, child, nearer_mother ? mother : father,
                            evolution->method->later_passes, &random);
}

/* The plain GA has one cost, twice over. */
static struct point point_of(const struct evolution *evolution, size_t i)
{
    struct validity validity = evolution->population->members[i].validity;
    struct point point = {{-validity.ch, validity.db}, .id = i};

    if (evolution->options->algorithm == ALGORITHM_GA)
        point.costs[!evolution->options->objective] = point.costs[evolution->options->objective];
    return point;
}

static void mark_duplicates(struct member *members, size_t count)
{
    struct hash_set hashes = {0};

    for (size_t i = 0; i < count; i++)
        if (!hash_set_add(&hashes, members[i].hash))
            members[i].tier = MAX(members[i].tier, TIER_DUPLICATE);
    hash_set_free(&hashes);
}

static void rearrange(struct evolution *evolution, size_t count)
{
    struct member *members = evolution->population->members;

    for (size_t i = 0; i < count; i++)
        evolution->sorted[i] = members[evolution->points[i].id];
    memcpy(members, evolution->sorted, count * sizeof *members);
}

/* Puts the first `count` members in order, best first. */
static void select_survivors(struct evolution *evolution, size_t count)
{
    const struct population *population = evolution->population;
    size_t placed = 0;

    mark_duplicates(population->members, count);
    for (enum tier tier = 0; tier < TIERS; tier++) {
        struct point *points = evolution->points + placed;
        size_t size = 0;
        for (size_t i = 0; i < count; i++)
            if (population->members[i].tier == tier)
                points[size++] = point_of(evolution, i);
        if (placed < population->size && evolution->options->algorithm == ALGORITHM_SPEA2)
            spea2_sort(points, size, population->size - placed);
        else if (placed < population->size)
            nsga2_sort(points, size);
        placed += size;
    }
    rearrange(evolution, count);
}

static size_t count_top_tier(const struct population *population)
{
    size_t count = 0;

    while (count < population->size &&
           population->members[count].tier == population->members[0].tier)
        count++;
    return count;
}

static bool has_improved(struct evolution *evolution)
{
    bool improved = false;

    for (size_t i = count_top_tier(evolution->population); i--;) {
        struct point point = point_of(evolution, i);
        for (size_t c = 0; c < COSTS; c++) {
            if (point.costs[c] + evolution->method->gain * fabs(point.costs[c]) <
                evolution->best[c]) {
                evolution->best[c] = point.costs[c];
                improved = true;
            }
        }
    }
    return improved;
}

static size_t move_front_first(struct evolution *evolution)
{
    size_t count = count_top_tier(evolution->population);
    size_t front = 0;

    for (size_t i = 0; i < count; i++)
        evolution->points[i] = point_of(evolution, i);
    nsga2_sort(evolution->points, count);
    while (front < count && evolution->points[front].rank == 0)
        front++;
    points_sort_by_costs(evolution->points, front);
    rearrange(evolution, count);
    return front;
}

static bool run_generations(void *context)
{
    struct evolution *evolution = context;
    struct population *population = evolution->population;

    for (size_t stalled = 0;; evolution->generation++) {
        size_t first = evolution->generation ? population->size : 0;
        team_for(population->size, make_child, evolution);
        if (!population_score(population, first))
            return false;
        select_survivors(evolution, first + population->size);
        stalled = has_improved(evolution) ? 0 : stalled + 1;
        if (evolution->seeds || stalled == evolution->method->patience ||
            evolution->generation == evolution->options->generations)
            return true;
        progress("%zu clusters: generation %zu", population->k, evolution->generation + 1);
    }
}

static bool run(struct evolution *evolution, size_t *front)
{
    struct population *population = evolution->population;

    ALLOCATE(evolution->points, 2 * population->size);
    ALLOCATE(evolution->sorted, 2 * population->size);
    bool ok = team_run(run_generations, evolution);
    if (ok) {
        *front = move_front_first(evolution);
        detail("%zu clusters of %zu rows: %zu generations, and a front of %zu", population->k,
               population->evaluator->vectors->count, evolution->generation, *front);
    }
    free(evolution->points);
    free(evolution->sorted);
    return ok;
}

size_t evolve_sample_size(const struct vectors *vectors, size_t k,
                          const struct evolution_options *options)
{
    size_t least = options->smoothed ? LEAST_SMOOTHED_SAMPLE : LEAST_SAMPLE;
    size_t size = MAX(least, k * SAMPLE_PER_CLUSTER);

    return vectors->stride && !options->paper && 2 * size <= vectors->count ? size : vectors->count;
}

bool evolve(struct population *population, struct evaluator *evaluator, size_t k,
            const struct evolution_options *options, size_t *front)
{
    const struct evolution start = {population, options, &methods[options->paper],
                                    .best = {INFINITY, INFINITY}};
    struct evolution whole = start;
    struct vectors sample =
        vectors_first(evaluator->vectors, evolve_sample_size(evaluator->vectors, k, options));

    if (sample.count == evaluator->vectors->count) {
        population_init(population, evaluator, k, options->population);
        return run(&whole, front);
    }
    struct evaluator of_sample = {.vectors = &sample};
    struct population seeds;
    struct evolution first = start;

    population_init(&seeds, &of_sample, k, options->population);
    first.population = &seeds;
    bool ok = run(&first, front);
    population_init(population, evaluator, k,
                    ok ? MIN(MAX(*front, LEAST_EXTENDED), count_top_tier(&seeds)) : 1);
    whole.seeds = &seeds;
    ok = ok && run(&whole, front);
    population_free(&seeds);
    return ok;
}
