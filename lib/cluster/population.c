#include "lib/cluster/population.h"

#include "kernels/centroids.h"
#include "lib/base/array.h"
#include "lib/base/team.h"

enum { MOST_FOR_GRAM = 4096 };

/* What scoring a member takes one core: for each entry of the vectors, or of the Gram matrix. */
#define SECONDS_PER_ENTRY 2.7e-9
#define SECONDS_PER_GRAM_ENTRY 7e-11

static double seconds_to_score(const struct vectors *vectors, bool gram)
{
    size_t entries =
        vectors->stride ? vectors->count * vectors->stride : vectors->starts[vectors->count];

    return gram ? (double)(vectors->count * vectors->count) * SECONDS_PER_GRAM_ENTRY
                : (double)entries * SECONDS_PER_ENTRY;
}

/* A first member of a search is taken to get so many passes over all rows, and a child one. */
enum { LIKELY_FIRST_PASSES = 5 };

static void open_multiplier(struct evaluator *evaluator, struct evaluator_plan plan)
{
    struct vectors *vectors = evaluator->vectors;
    double passes = (double)plan.size * (LIKELY_FIRST_PASSES + (double)plan.generations);

    multiplier_init(&evaluator->multiplier, evaluator->request,
                    passes * dense_saving(plan.rows, vectors->terms, plan.k));
    multiplier_keep(&evaluator->multiplier, vectors->weights, vectors->count * vectors->stride);
    if (evaluator->multiplier.devices)
        vectors->multiplier = &evaluator->multiplier;
}

/* Local search leaves the sums in the CPU's cache, and then a GPU would only repeat them. */
bool evaluator_open(struct evaluator *evaluator, struct evaluator_plan plan)
{
    struct vectors *vectors = evaluator->vectors;
    size_t size = plan.size;
    size_t k = plan.k;
    bool gram = !plan.refined && vectors->count <= MOST_FOR_GRAM;
    double seconds = seconds_to_score(vectors, gram) * (double)(size * plan.generations);
    bool worthwhile = !plan.refined && seconds >= GPU_START_SECONDS * (double)team_size();
    double sums = (double)vectors->terms * (double)(k + SUMS_PER_VECTOR) * sizeof(int32_t);
    double unrounded = (double)vectors->terms * (double)k * sizeof(double); /* solution_sums */
    double member = (double)vectors->count * sizeof(label) + (double)(k * k * sizeof(int64_t));

    if (plan.refined && vectors->stride)
        member += sums + (double)vectors->count * sizeof(struct margin);

    if (!memory_check_fits((double)team_size() * (sums + unrounded) + 3 * (double)size * member,
                           "a search with this -k, --population and --threads"))
        return false;
    if (plan.refined && vectors->stride) {
        open_multiplier(evaluator, plan);
        return multiplier_check(&evaluator->multiplier);
    }
    evaluator->job.vectors = vectors;
    evaluator->job.k = k;
    evaluator->job.count = size;
    enum gpu_need need = gpu_need(evaluator->request, plan.gpu_asked, worthwhile);
    if (need || gram)
        vectors_list(vectors);
    if (need) {
        struct residents residents = products_residents(&evaluator->job);
        if (!(evaluator->devices = devices_open(evaluator->request, &residents)) &&
            !gpu_fall_back(need))
            return false;
    }
    if (gram && !evaluator->devices)
        evaluator->gram = gram_create(vectors);
    return true;
}

bool evaluator_close(struct evaluator *evaluator)
{
    devices_close(evaluator->devices);
    free(evaluator->gram);
    evaluator->vectors->multiplier = NULL;
    return !evaluator->multiplier.request || multiplier_end(&evaluator->multiplier);
}

void population_init(struct population *population, struct evaluator *evaluator, size_t k,
                     size_t size)
{
    *population = (struct population){.evaluator = evaluator, .k = k, .size = size};
    ALLOCATE(population->members, 2 * size);
    for (size_t i = 0; i < 2 * size; i++) {
        ALLOCATE(population->members[i].partition.labels, evaluator->vectors->count);
        ALLOCATE(population->members[i].partition.products, k * k);
    }
    ALLOCATE(population->refiners, team_size());
}

void population_free(struct population *population)
{
    for (size_t i = 0; i < 2 * population->size; i++) {
        free(population->members[i].partition.labels);
        free(population->members[i].partition.products);
        dense_state_free(&population->members[i].partition.state);
    }
    for (size_t thread = 0; thread < team_size(); thread++)
        refiner_free(&population->refiners[thread]);
    free(population->members);
    free(population->refiners);
}

/* From its labels and products. */
static void score(const struct population *population, struct member *member)
{
    const struct vectors *vectors = population->evaluator->vectors;
    size_t k = population->k;
    size_t *sizes = memory_zeroed(k, sizeof *sizes);
    size_t smallest = SIZE_MAX;

    for (size_t row = 0; row < vectors->count; row++)
        sizes[member->partition.labels[row]]++;
    member->hash = 0;
    for (size_t c = 0; c < k; c++) {
        member->hash +=
            word_mix(word_mix(sizes[c]) + (uint64_t)member->partition.products[c * k + c]);
        smallest = MIN(smallest, sizes[c]);
    }
    member->tier = smallest > 1 ? TIER_VALID : smallest ? TIER_SINGLETON : TIER_EMPTY;
    member->validity =
        smallest ? validity_of_rounded(k, sizes, member->partition.products, vectors->scale)
                 : (struct validity){0};
    free(sizes);
}

static void multiply_by_gram(const struct population *population, struct member *member,
                             const struct member *parent)
{
    size_t count = population->evaluator->vectors->count;
    size_t k = population->k;
    label labels[MOST_FOR_GRAM];

    memcpy(labels, parent->partition.labels, count * sizeof *labels);
    memcpy(member->partition.products, parent->partition.products,
           k * k * sizeof *member->partition.products);
    gram_update(population->evaluator->gram, count, k, labels, member->partition.labels,
                member->partition.products);
}

static struct refiner *own_refiner(const struct population *population)
{
    struct refiner *refiner = &population->refiners[team_member()];

    if (!refiner->vectors)
        refiner_init(refiner, population->evaluator->vectors, population->k);
    return refiner;
}

void member_grow(const struct population *population, struct member *member, struct random *random)
{
    dense_grow(&own_refiner(population)->dense, member->partition.labels, random);
}

void member_extend(const struct population *population, struct member *member,
                   const struct member *seed, size_t count)
{
    memcpy(member->partition.labels, seed->partition.labels,
           count * sizeof *member->partition.labels);
    dense_extend(&own_refiner(population)->dense, member->partition.labels, count);
}

void member_refine_and_score(const struct population *population, struct member *member,
                             const struct member *parent, size_t passes, struct random *random)
{
    const struct evaluator *evaluator = population->evaluator;
    struct refiner *refiner = own_refiner(population);
    const struct partition *like = passes && parent ? &parent->partition : NULL;

    if (passes)
        refine_partition(refiner, &member->partition, like, passes, random);
    if (evaluator->devices)
        return;
    if (evaluator->gram && parent) {
        multiply_by_gram(population, member, parent);
    } else {
        if (!passes)
            refiner_sum(refiner, member->partition.labels);
        refiner_multiply(refiner, like, member->partition.products);
    }
    score(population, member);
}

static bool multiply_on_gpu(const struct population *population, struct member *members)
{
    struct products_job job = population->evaluator->job;
    size_t count = job.vectors->count;
    size_t square = population->k * population->k;
    label *labels = memory_resize(NULL, job.count * count, sizeof *labels);
    struct fence fence = {0};

    for (size_t i = 0; i < job.count; i++)
        memcpy(labels + i * count, members[i].partition.labels, count * sizeof *labels);
    job.k = population->k;
    job.labels = labels;
    ALLOCATE(job.products, job.count * square);
    bool ok = products_gpu(population->evaluator->devices, &job, &fence) &&
              devices_collect(population->evaluator->devices, &fence);
    for (size_t i = 0; ok && i < job.count; i++)
        memcpy(members[i].partition.products, job.products + i * square,
               square * sizeof *job.products);
    free(labels);
    free(job.products);
    return ok;
}

struct scoring {
    const struct population *population;
    struct member *members;
};

static void finish_member(void *context, size_t i)
{
    const struct scoring *scoring = context;

    if (scoring->population->evaluator->devices)
        score(scoring->population, &scoring->members[i]);
    else
        member_refine_and_score(scoring->population, &scoring->members[i], NULL, 0, NULL);
}

bool population_score(struct population *population, size_t first)
{
    struct evaluator *evaluator = population->evaluator;

    if (!evaluator->devices)
        return !evaluator->vectors->multiplier || multiplier_check(evaluator->vectors->multiplier);
    if (!multiply_on_gpu(population, population->members + first) &&
        !gpu_close_and_fall_back(evaluator->request, &evaluator->devices))
        return false;
    team_for(population->size, finish_member,
             &(struct scoring){population, population->members + first});
    return true;
}
