#include "lib/modules/level.h"

#include "lib/base/bits.h"
#include "lib/base/hash_set.h"
#include "lib/base/sort.h"
#include "lib/base/team.h"
#include "lib/modules/zrow.h"

enum { MOST_STEPS = 8, LEADERS = 10, FORCED_MEMBERS = 5 };

/* A member's |r| is this share of the leaders' mean, and so many deviations above chance. */
#define LEADER_SHARE 0.6
#define CHANCE_DEVIATIONS 3.2

/* So that no row has endless evidence. */
#define MOST_EXPLAINED 0.95F

/* Under this u, tempering would change a sum by less than 2%. */
#define LEAST_EXCESS 0.1F

/*
 * The exponent of the smaller side of a cut. With 1/2, which is two-means, modules grow too wide.
 * Types of cell need less narrowing, or they lose their shallow cells.
 */
#define NARROWNESS 0.65
#define CELL_NARROWNESS 0.55

/* Where to cut a sorted list of columns in two. */
struct cutter {
    size_t cols, min_cols;
    double *scales; /* for each number of columns above the cut */
};

/* A seed as it grows. */
struct growth {
    struct module module;
    uint64_t path[MOST_STEPS + 1]; /* the hashes of its columns so far */
    size_t steps;
    bool done;
};

/* What a thread works in. */
struct scratch {
    _Alignas(CACHE_LINE) float *sizes; /* of the rows' sums */
    float *scores;                     /* of the columns */
    index_array members;
};

struct levels {
    const struct zscores *z;
    size_t forced;
    struct cutter cutter;
    struct hash_set visited;
    struct growth *growing[ROUND_SEEDS];
    struct set_sums sums; /* over the columns of each of those */
    struct scratch *scratch;
};

static struct cutter cutter_of(const struct zscores *z, size_t cols, size_t min_cols)
{
    double narrowness = z->skews ? CELL_NARROWNESS : NARROWNESS;
    struct cutter cutter = {cols, min_cols, memory_zeroed(cols, sizeof *cutter.scales)};

    for (size_t l = 1; l < cols; l++)
        cutter.scales[l] = pow((double)MIN(l, cols - l), -narrowness) *
                           pow((double)MAX(l, cols - l), narrowness - 1);
    return cutter;
}

/* `side` becomes the smaller side of the best cut. Says whether that has the high scores. */
static bool cut_columns(const struct cutter *cutter, const float *scores, index_array *side)
{
    uint64_t *order = memory_zeroed(cutter->cols, sizeof *order);
    double sum = 0, best = -INFINITY;
    size_t above = cutter->min_cols;

    for (size_t j = 0; j < cutter->cols; j++)
        order[j] = falling_key(scores[j], j);
    words_sort_by_key(order, cutter->cols);
    for (size_t l = 1; l <= cutter->cols - cutter->min_cols; l++) {
        sum += scores[(uint32_t)order[l - 1]];
        double merit = l >= cutter->min_cols ? sum * cutter->scales[l] : -INFINITY;
        above = merit > best ? l : above;
        best = MAX(merit, best);
    }
    bool high = 2 * above <= cutter->cols;
    uint32_t *cols = array_resize(side, cutter->cols);
    side->count = 0;
    for (uint32_t j = 0; j < cutter->cols; j++) {
        cols[side->count] = j;
        side->count += (falling_key(scores[j], j) < order[above]) == high;
    }
    free(order);
    return high;
}

/*
 * A row that is mostly zeros has a Poisson's tail, not a normal's: three reads in three cells are
 * no miracle. If its sum is 1 + u times what a Poisson of its skew expects, the deviance is only
 * 2 ((1 + u) ln(1 + u) - u) / u^2 of the normal's. The sum shrinks to match.
 */
static void temper_sums(const struct zscores *z, size_t cols, float *sums)
{
    float l = (float)cols, m = (float)z->cols.count;
    float scale = (m - 2 * l) / (l * (m - l));

    for (size_t i = 0; i < z->rows.count; i++) {
        float u = z->skews[i] * sums[i] * scale;
        if (u > LEAST_EXCESS)
            sums[i] *= sqrtf(2 * ((1 + u) * logf(1 + u) - u)) / u;
    }
}

/* A row's r is its correlation with the indicator of the columns. */
static void take_members(const struct levels *levels, struct scratch *scratch,
                         struct module *module, const float *sums)
{
    const struct zscores *z = levels->z;
    double unit = sqrt((double)module->cols.count * (double)(z->cols.count - module->cols.count));
    double chance = sqrt(-expm1(-CHANCE_DEVIATIONS * CHANCE_DEVIATIONS / (double)z->freedom));
    size_t leaders = MIN(LEADERS, z->rows.count);
    struct scored_id top[LEADERS];
    double mean = 0;

    for (size_t i = 0; i < z->rows.count; i++)
        scratch->sizes[i] = fabsf(sums[i]);
    values_top(top, leaders, scratch->sizes, z->rows.count);
    for (size_t place = 0; place < leaders; place++)
        mean += top[place].score / (double)leaders;
    values_choose(&scratch->members, scratch->sizes, z->rows.count,
                  (float)fmax(LEADER_SHARE * mean, chance * unit), levels->forced);
    module->rows.count = 0;
    array_append(&module->rows, scratch->members.at, scratch->members.count);
    float *weights = array_resize(&module->weights, module->rows.count);
    for (size_t i = 0; i < module->rows.count; i++)
        weights[i] = sums[module->rows.at[i]] * (float)(1 / unit);
}

/*
 * The log likelihood ratio of two means against one, less a bit for the sign. Among zeros the
 * variance is taken as known, and a row's odds are at most those of drawing just these columns.
 */
static void weigh_evidence(const struct zscores *z, struct module *module)
{
    float half = (float)z->freedom / 2,
          most = (float)choice_cost(z->cols.count, module->cols.count);

    for (size_t i = 0; i < module->rows.count; i++) {
        float explained = MIN(module->weights.at[i] * module->weights.at[i], MOST_EXPLAINED);
        float ratio = z->skews ? MIN(half * explained, most) : -half * logf(1 - explained);
        array_push(&module->evidence, ratio - (float)M_LN2);
    }
    module_score(module, z->rows.count, z->cols.count);
}

static void take_step(void *context, size_t index)
{
    struct levels *levels = context;
    struct scratch *scratch = &levels->scratch[team_member()];
    struct growth *growth = levels->growing[index];
    struct module *module = &growth->module;
    float *sums = levels->sums.of_set[index];

    if (levels->z->skews)
        temper_sums(levels->z, module->cols.count, sums);
    take_members(levels, scratch, module, sums);
    growth->done = growth->steps == MOST_STEPS;
    if (!growth->done) {
        zscores_sum_rows(levels->z, &module->rows, module->weights.at, scratch->scores);
        cut_columns(&levels->cutter, scratch->scores, &module->cols);
        growth->path[++growth->steps] = indices_hash(&module->cols);
        growth->done = growth->path[growth->steps] == growth->path[growth->steps - 1];
    }
    if (growth->done)
        weigh_evidence(levels->z, module);
}

/* Columns that another seed has reached would only lead where they led it. */
static bool follows_another(struct levels *levels, const struct growth *growth)
{
    for (size_t step = 0; step < growth->steps; step++)
        if (growth->path[step] == growth->path[growth->steps])
            return false;
    return !hash_set_add(&levels->visited, growth->path[growth->steps]);
}

/* Of so many seeds, takes a step with those that still grow, and counts them. */
static size_t take_steps(struct levels *levels, size_t count)
{
    const index_array *sets[ROUND_SEEDS];
    size_t kept = 0;

    for (size_t s = 0; s < count; s++) {
        struct growth *growth = levels->growing[s];
        if (growth->done || follows_another(levels, growth))
            continue;
        sets[kept] = &growth->module.cols;
        levels->growing[kept++] = growth;
    }
    set_sums_compute(&levels->sums, sets, kept);
    team_for(kept, take_step, levels);
    return kept;
}

void levels_grow(struct levels *levels, const struct seed *const *seeds, size_t count,
                 module_array *found)
{
    struct growth growths[ROUND_SEEDS] = {0};

    for (size_t s = 0; s < count; s++) {
        array_append(&growths[s].module.cols, seeds[s]->cols.at, seeds[s]->cols.count);
        growths[s].path[0] = indices_hash(&seeds[s]->cols);
        levels->growing[s] = &growths[s];
    }
    for (size_t growing = count; growing;)
        growing = take_steps(levels, growing);
    for (size_t s = 0; s < count; s++)
        if (growths[s].done)
            array_push(found, growths[s].module);
        else
            module_free(&growths[s].module);
}

struct levels *levels_create(const struct zscores *z, size_t min_rows, size_t min_cols,
                             struct multiplier *multiplier)
{
    struct levels *levels = memory_zeroed(1, sizeof *levels);

    *levels = (struct levels){.z = z,
                              .forced = MIN(min_rows, FORCED_MEMBERS),
                              .cutter = cutter_of(z, z->cols.count, min_cols)};
    set_sums_init(&levels->sums, z, multiplier);
    levels->scratch = memory_aligned(team_size(), sizeof *levels->scratch);
    for (size_t t = 0; t < team_size(); t++) {
        levels->scratch[t].sizes = memory_aligned(z->cols.stride, sizeof(float));
        levels->scratch[t].scores = memory_aligned(z->rows.stride, sizeof(float));
    }
    return levels;
}

void levels_free(struct levels *levels)
{
    for (size_t t = 0; t < team_size(); t++) {
        free(levels->scratch[t].sizes);
        free(levels->scratch[t].scores);
        array_free(&levels->scratch[t].members);
    }
    free(levels->scratch);
    set_sums_free(&levels->sums);
    free(levels->cutter.scales);
    hash_set_free(&levels->visited);
    free(levels);
}

struct placing {
    module_array *modules;
    const struct table *matrix;
    struct cutter cutter;
};

static void place_level(void *context, size_t index)
{
    const struct placing *placing = context;
    struct module *module = &placing->modules->at[index];
    float *scores = memory_zeroed(placing->cutter.cols, sizeof *scores);

    matrix_sum_zscores(placing->matrix, &module->rows, module->weights.at, scores);
    bool high = cut_columns(&placing->cutter, scores, &module->cols);
    for (size_t i = 0; !high && i < module->weights.count; i++)
        module->weights.at[i] *= -1;
    free(scores);
}

void levels_place(module_array *modules, const struct zscores *z, const struct table *matrix,
                  size_t min_cols)
{
    struct placing placing = {modules, matrix, cutter_of(z, matrix_width(matrix), min_cols)};

    team_for(modules->count, place_level, &placing);
    free(placing.cutter.scales);
}
