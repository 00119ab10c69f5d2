#include "lib/modules/module.h"

#include <math.h>
#include <xxhash.h>

#include "kernels/modules.h"
#include "lib/base/simd.h"
#include "lib/base/sort.h"

const char *const module_model_names[] = {"level", "profile", "both", NULL};

double choice_cost(size_t n, size_t k)
{
    int sign;

    return lgamma_r((double)n + 1, &sign) - lgamma_r((double)k + 1, &sign) -
           lgamma_r((double)(n - k) + 1, &sign);
}

void module_score(struct module *module, size_t rows, size_t cols)
{
    module->score = -choice_cost(rows, module->rows.count) - choice_cost(cols, module->cols.count);
    for (size_t i = 0; i < module->evidence.count; i++)
        module->score += module->evidence.at[i];
}

void module_copy(struct module *module, const struct module *from)
{
    *module =
        (struct module){.model = from->model, .score = from->score, .underneath = from->underneath};
    array_append(&module->rows, from->rows.at, from->rows.count);
    array_append(&module->cols, from->cols.at, from->cols.count);
    array_append(&module->weights, from->weights.at, from->weights.count);
    array_append(&module->evidence, from->evidence.at, from->evidence.count);
}

void module_free(struct module *module)
{
    array_free(&module->rows);
    array_free(&module->cols);
    array_free(&module->weights);
    array_free(&module->evidence);
}

void modules_free(module_array *modules)
{
    for (size_t i = 0; i < modules->count; i++)
        module_free(&modules->at[i]);
    array_free(modules);
}

size_t indices_shared(const index_array *a, const index_array *b)
{
    size_t shared = 0;

    for (size_t i = 0, j = 0; i < a->count && j < b->count;) {
        uint32_t left = a->at[i], right = b->at[j];
        shared += left == right;
        i += left <= right;
        j += right <= left;
    }
    return shared;
}

uint64_t indices_hash(const index_array *indices)
{
    return XXH3_64bits(indices->at, indices->count * sizeof *indices->at);
}

/* A value that at least MOST_TOP of them reach: the least of so many lanes' greatest. */
static float bound_top(const float *values, size_t count)
{
    float greatest[MOST_TOP], least = INFINITY;

    for (size_t lane = 0; lane < MOST_TOP; lane++)
        greatest[lane] = -INFINITY;
    for (size_t first = 0; first + MOST_TOP <= count; first += MOST_TOP)
#pragma omp simd
        for (size_t lane = 0; lane < MOST_TOP; lane++)
            greatest[lane] = MAX(greatest[lane], values[first + lane]);
    for (size_t lane = 0; lane < MOST_TOP; lane++)
        least = MIN(least, greatest[lane]);
    return least;
}

void values_top(struct scored_id *top, size_t places, const float *values, size_t count)
{
    enum { STRETCH = 4096 };
    float bound = bound_top(values, count);
    uint32_t hits[STRETCH];

    top_k_clear(top, places, -INFINITY);
    for (size_t first = 0; first < count; first += STRETCH) {
        size_t found =
            SIMD_PICK(values_reaching)(hits, values, first, MIN(first + STRETCH, count), bound);
        for (size_t i = 0; i < found; i++)
            top_k_offer(top, places, values[hits[i]], hits[i]);
    }
}

void values_choose(index_array *chosen, const float *values, size_t count, float cutoff,
                   size_t fewest)
{
    struct scored_id top[MOST_TOP];
    uint32_t *places = array_resize(chosen, count);

    chosen->count = SIMD_PICK(values_reaching)(places, values, 0, count, cutoff);
    if (chosen->count >= fewest)
        return;
    values_top(top, fewest, values, count);
    for (chosen->count = 0; chosen->count < fewest && isfinite(top[chosen->count].score);
         chosen->count++)
        places[chosen->count] = (uint32_t)top[chosen->count].id;
    indices_sort(places, chosen->count);
}
