#include "lib/cluster/evolve.h"

#include <math.h>

#include "lib/base/hash_set.h"
#include "lib/base/team.h"
#include "lib/cluster/breed.h"
#include "lib/cluster/pareto.h"

/* What tells the paper's method from the default. */
static const struct recipe {
    void (*breed)(const struct mating *mating);
    size_t first_passes; /* of local search */
    size_t later_passes;
    size_t patience; /* generations without... */
    double gain;     /* ...so much relative gain in either index */
} recipes[] = {{breed_by_matching, 30, 3, 3, 1e-4}, {breed_by_crossover, 0, 0, 20, 0}};

struct evolution {
    struct population *population;
    const struct evolution_options *options;
    const struct recipe *recipe;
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

static void make_child(void *context, size_t i)
{
    const struct evolution *evolution = context;
    const struct population *population = evolution->population;
    size_t sequence =
        (evolution->generation * population->size + i) * (MAX_CLUSTERS + 1) + population->k;
    struct random random = random_start(evolution->options->seed, sequence);
    struct member *child = &population->members[evolution->generation ? population->size + i : i];
    struct mating mating = {population->habitat->vectors, population->k, .child = child->labels,
                            .random = &random};

    if (!evolution->generation) {
        breed_from_nothing(&mating);
        member_refine_and_score(population, child, NULL, evolution->recipe->first_passes, &random);
        return;
    }
    const struct member *mother = choose_parent(population, &random);
    const struct member *father = choose_parent(population, &random);
    size_t count = mating.vectors->count;
    mating.mother = mother->labels;
    mating.father = father->labels;
    evolution->recipe->breed(&mating);
    bool maternal = count_differences(child->labels, mother->labels, count) <=
                    count_differences(child->labels, father->labels, count);
    member_refine_and_score(population, child, maternal ? mother : father,
                            evolution->recipe->later_passes, &random);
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
    struct hash_set shapes = {0};

    for (size_t i = 0; i < count; i++)
        if (!hash_set_add(&shapes, members[i].shape))
            members[i].tier = MAX(members[i].tier, TIER_DUPLICATE);
    hash_set_free(&shapes);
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
            if (point.costs[c] + evolution->recipe->gain * fabs(point.costs[c]) <
                evolution->best[c]) {
                evolution->best[c] = point.costs[c];
                improved = true;
            }
        }
    }
    return improved;
}

static size_t bring_front_forward(struct evolution *evolution)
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

    for (size_t idle = 0;; evolution->generation++) {
        size_t first = evolution->generation ? population->size : 0;
        team_for(population->size, make_child, evolution);
        if (!population_score(population, first))
            return false;
        select_survivors(evolution, first + population->size);
        idle = has_improved(evolution) ? 0 : idle + 1;
        if (idle == evolution->recipe->patience ||
            evolution->generation == evolution->options->generations)
            return true;
        progress("%zu clusters: generation %zu", population->k, evolution->generation + 1);
    }
}

bool evolve(struct population *population, const struct evolution_options *options, size_t *front)
{
    struct evolution evolution = {population, options, &recipes[options->paper],
                                  .best = {INFINITY, INFINITY}};

    ALLOCATE(evolution.points, 2 * population->size);
    ALLOCATE(evolution.sorted, 2 * population->size);
    bool ok = team_lead(run_generations, &evolution);
    if (ok) {
        *front = bring_front_forward(&evolution);
        detail("%zu clusters: %zu generations, and a front of %zu", population->k,
               evolution.generation, *front);
    }
    free(evolution.points);
    free(evolution.sorted);
    return ok;
}
