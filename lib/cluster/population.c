#include "lib/cluster/population.h"

#include "kernels/device_policy.h"
#include "kernels/gram.h"
#include "lib/base/array.h"
#include "lib/base/team.h"

enum { MOST_FOR_GRAM = 4096 };

/* What scoring a member takes one core: for each entry of the vectors, or of the Gram matrix. */
#define SECONDS_PER_ENTRY 2.7e-9
#define SECONDS_PER_GRAM_ENTRY 7e-11

static double seconds_to_score(const struct vectors *vectors, bool gram)
{
    return gram ? (double)(vectors->count * vectors->count) * SECONDS_PER_GRAM_ENTRY
                : (double)vectors->starts[vectors->count] * SECONDS_PER_ENTRY;
}

/* Local search leaves the sums in the CPU's cache, and then a GPU would only repeat them. */
bool habitat_open(struct habitat *habitat, struct habitat_plan plan)
{
    const struct vectors *vectors = habitat->vectors;
    size_t size = plan.size;
    size_t k = plan.k;
    bool gram = !plan.refined && vectors->count <= MOST_FOR_GRAM;
    double seconds = seconds_to_score(vectors, gram) * (double)(size * plan.generations);
    bool worth = !plan.refined && seconds >= GPU_START_SECONDS * (double)team_size();
    double sums = (double)vectors->terms * (double)(k + SUMS_PER_VECTOR) * sizeof(int32_t);
    double unrounded = (double)vectors->terms * (double)k * sizeof(double); /* solution_sums */
    double member = (double)vectors->count * sizeof(label) + (double)(k * k * sizeof(int64_t));

    if (!memory_check_fits((double)team_size() * (sums + unrounded) + 3 * (double)size * member,
                           "a search with this -k, --population and --threads"))
        return false;
    habitat->job.vectors = vectors;
    habitat->job.k = k;
    habitat->job.count = size;
    struct residents residents = products_residents(&habitat->job);
    enum gpu_wish wish = gpu_wish(habitat->request, plan.gpu_asked, worth);
    if (wish && !(habitat->devices = devices_open(habitat->request, &residents)) &&
        !gpu_do_without(wish))
        return false;
    if (gram && !habitat->devices)
        habitat->gram = gram_create(vectors);
    return true;
}

void habitat_close(struct habitat *habitat)
{
    devices_close(habitat->devices);
    free(habitat->gram);
}

void population_init(struct population *population, struct habitat *habitat, size_t k, size_t size)
{
    *population = (struct population){.habitat = habitat, .k = k, .size = size};
    ALLOCATE(population->members, 2 * size);
    for (size_t i = 0; i < 2 * size; i++) {
        ALLOCATE(population->members[i].labels, habitat->vectors->count);
        ALLOCATE(population->members[i].products, k * k);
    }
    ALLOCATE(population->refiners, team_size());
}

void population_free(struct population *population)
{
    for (size_t i = 0; i < 2 * population->size; i++) {
        free(population->members[i].labels);
        free(population->members[i].products);
    }
    for (size_t thread = 0; thread < team_size(); thread++)
        refiner_free(&population->refiners[thread]);
    free(population->members);
    free(population->refiners);
}

/* From its labels and products. */
static void score(const struct population *population, struct member *member)
{
    const struct vectors *vectors = population->habitat->vectors;
    size_t k = population->k;
    size_t *sizes = memory_zeroed(k, sizeof *sizes);
    double *products = memory_resize(NULL, k * k, sizeof *products);
    size_t smallest = SIZE_MAX;

    for (size_t row = 0; row < vectors->count; row++)
        sizes[member->labels[row]]++;
    for (size_t i = 0; i < k * k; i++)
        products[i] = (double)member->products[i] / (vectors->scale * vectors->scale);
    member->shape = 0;
    for (size_t c = 0; c < k; c++) {
        member->shape += word_mix(word_mix(sizes[c]) + (uint64_t)member->products[c * k + c]);
        smallest = MIN(smallest, sizes[c]);
    }
    member->tier = smallest > 1 ? TIER_SOUND : smallest ? TIER_SINGLETON : TIER_EMPTY;
    member->validity = smallest ? validity_of(k, sizes, products) : (struct validity){0};
    free(sizes);
    free(products);
}

static void multiply_by_gram(const struct population *population, struct member *member,
                             const struct member *kin)
{
    size_t count = population->habitat->vectors->count;
    size_t k = population->k;
    label labels[MOST_FOR_GRAM];

    memcpy(labels, kin->labels, count * sizeof *labels);
    memcpy(member->products, kin->products, k * k * sizeof *member->products);
    gram_update(population->habitat->gram, count, k, labels, member->labels, member->products);
}

void member_refine_and_score(const struct population *population, struct member *member,
                             const struct member *kin, size_t passes, struct random *random)
{
    const struct habitat *habitat = population->habitat;
    struct refiner *refiner = &population->refiners[team_member()];

    if (!refiner->vectors)
        refiner_init(refiner, habitat->vectors, population->k);
    if (passes)
        refine(refiner, member->labels, passes, random);
    if (habitat->devices)
        return;
    if (habitat->gram && kin) {
        multiply_by_gram(population, member, kin);
    } else {
        if (!passes)
            centroids_sum(&refiner->centroids, habitat->vectors, member->labels);
        (SIMD_PICK(centroids_multiply))(&refiner->centroids, habitat->vectors->terms,
                                        member->products);
    }
    score(population, member);
}

static bool multiply_on_gpu(const struct population *population, struct member *members)
{
    struct products_job job = population->habitat->job;
    size_t count = job.vectors->count;
    size_t square = population->k * population->k;
    label *labels = memory_resize(NULL, job.count * count, sizeof *labels);
    struct ticket ticket = {0};

    for (size_t i = 0; i < job.count; i++)
        memcpy(labels + i * count, members[i].labels, count * sizeof *labels);
    job.k = population->k;
    job.labels = labels;
    ALLOCATE(job.products, job.count * square);
    bool ok = products_gpu(population->habitat->devices, &job, &ticket) &&
              devices_collect(population->habitat->devices, &ticket);
    for (size_t i = 0; ok && i < job.count; i++)
        memcpy(members[i].products, job.products + i * square, square * sizeof *job.products);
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

    if (scoring->population->habitat->devices)
        score(scoring->population, &scoring->members[i]);
    else
        member_refine_and_score(scoring->population, &scoring->members[i], NULL, 0, NULL);
}

bool population_score(struct population *population, size_t first)
{
    struct habitat *habitat = population->habitat;

    if (!habitat->devices)
        return true;
    if (!multiply_on_gpu(population, population->members + first) &&
        !gpu_give_up(habitat->request, &habitat->devices))
        return false;
    team_for(population->size, finish_member,
             &(struct scoring){population, population->members + first});
    return true;
}
