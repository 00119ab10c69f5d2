/*
 * Within a profile's l columns, p has mean 0 and variance 1, and a member's cells are normal about
 * u + v p with variance s. All other cells are standard normal.
 */
#include "lib/modules/profile.h"

#include "kernels/product.h"
#include "lib/base/random.h"
#include "lib/base/sort.h"
#include "lib/base/team.h"

enum { POWER_STEPS = 3, STEPS = 12 };
enum {
    START_ROWS = 4,
    START_COLS = 3,
    FORCED_ROWS = 8,
    FORCED_COLS = 5,
    KEPT_ROWS = 5,
    KEPT_COLS = 6
};

/* Floored values fit any profile, so a row may repeat a value only 3 times, or in 1 cell of 10. */
enum { FEW_TIES = 3, CELLS_PER_TIE = 10 };

#define LEAST_NOISE 0.01
#define MOST_NOISE 0.5
#define EFFECT_VARIANCE 0.7 /* of u and v among members */
#define MEMBER_EVIDENCE 3.0F
#define MOST_UNEXPLAINED 0.12

/* The s at which each step gives up. */
static const double noise_limits[STEPS] = {1, 1, 1, 0.3, 0.3, 0.3, 0.2, 0.2, 0.2, 0.2, 0.2, 0.2};

/* A profile as it grows, and what its thread works in. */
struct fit {
    _Alignas(CACHE_LINE) index_array rows;
    index_array cols;
    float_array effects; /* the members' u, and then their v */
    float_array basis;   /* 1 / l for each column, and then p / l */
    double noise;        /* s */

    /* Two weighted sums and the sum of squares, for each line of z. */
    float *row_sums, *col_sums;
    float *evidence; /* for each row */
    real_array sorted;
};

struct profiles {
    const struct zscores *z;
    float *row_squares, *col_squares; /* laid out as the lines of z are */
    float *barred;                    /* for each row, 0 or -INFINITY */
    struct fit *fits;
    const module_array *levels;
    struct module *results;
};

static size_t count_equal(const float *cells, size_t count, float value)
{
    size_t equal = 0;

    for (size_t j = 0; j < count; j++)
        equal += cells[j] == value;
    return equal;
}

/* Values are counted by their hashes, and exactly only once one of those is too common. */
static bool has_many_ties(const float *cells, size_t count)
{
    uint16_t counts[1024] = {0};
    size_t most = MAX(FEW_TIES, count / CELLS_PER_TIE);

    for (size_t j = 0; j < count; j++)
        if (++counts[word_mix(falling_key(cells[j], 0)) % COUNT_OF(counts)] > most &&
            count_equal(cells, count, cells[j]) > most)
            return true;
    return false;
}

static void prepare_rows(void *context, size_t first, size_t end)
{
    struct profiles *profiles = context;
    const struct lines *rows = &profiles->z->rows, *cols = &profiles->z->cols;

    for (size_t i = first; i < end; i++)
        if (has_many_ties(rows->cells + i * rows->stride, rows->length))
            profiles->barred[i] = -INFINITY;
    for (size_t at = first * rows->stride; at < end * rows->stride; at++)
        profiles->row_squares[at] = rows->cells[at] * rows->cells[at];
    for (size_t j = 0; j < cols->count; j++)
        for (size_t at = j * cols->stride + first; at < j * cols->stride + end; at++)
            profiles->col_squares[at] = cols->cells[at] * cols->cells[at];
}

/* Three sums of some lines: by each of two rows of weights, and of their squares. */
static void sum_moments(const struct lines *lines, const float *squares, const index_array *picks,
                        const float *weights, float *sums)
{
    static const float one = 1;
    struct product product = {.rows = 2,
                              .depth = picks->count,
                              .columns = lines->length,
                              .left = weights,
                              .row_step = picks->count,
                              .depth_step = 1,
                              .right = lines->cells,
                              .right_stride = lines->stride,
                              .picks = picks->at,
                              .out = sums,
                              .out_stride = lines->stride};

    product_compute(&product);
    product.rows = 1;
    product.left = &one;
    product.depth_step = 0;
    product.right = squares;
    product.out = sums + 2 * lines->stride;
    product_compute(&product);
}

/* Takes p from a value for every column. False if it is constant. */
static bool set_pattern(struct fit *fit, const float *pattern)
{
    size_t l = fit->cols.count;
    float *basis = array_resize(&fit->basis, 2 * l);
    double mean = 0, squares = 0;

    for (size_t k = 0; k < l; k++)
        mean += pattern[fit->cols.at[k]];
    mean /= (double)l;
    for (size_t k = 0; k < l; k++)
        squares += (pattern[fit->cols.at[k]] - mean) * (pattern[fit->cols.at[k]] - mean);
    if (!(squares > 0))
        return false;
    double scale = 1 / sqrt(squares * (double)l);
    for (size_t k = 0; k < l; k++) {
        basis[k] = 1 / (float)l;
        basis[l + k] = (float)((pattern[fit->cols.at[k]] - mean) * scale);
    }
    return true;
}

/* The u and v of the members alone. */
static void fit_effects(struct fit *fit, const struct lines *rows)
{
    size_t k = fit->rows.count, l = fit->cols.count;
    float *effects = array_resize(&fit->effects, 2 * k);

    for (size_t i = 0; i < k; i++) {
        const float *cells = rows->cells + fit->rows.at[i] * rows->stride;
        float sum = 0, along = 0;
        for (size_t c = 0; c < l; c++) {
            sum += cells[fit->cols.at[c]];
            along += cells[fit->cols.at[c]] * fit->basis.at[l + c];
        }
        effects[i] = sum / (float)l;
        effects[k + i] = along;
    }
}

/* p starts as the leading singular vector of the level's cells, less their rows' means. */
static bool start_fit(struct fit *fit, const struct profiles *profiles, const struct module *level)
{
    const struct lines *rows = &profiles->z->rows;

    fit->rows.count = fit->cols.count = 0;
    array_append(&fit->cols, level->cols.at, level->cols.count);
    for (size_t i = 0; i < level->rows.count; i++)
        if (profiles->barred[level->rows.at[i]] == 0)
            array_push(&fit->rows, level->rows.at[i]);
    if (fit->rows.count < START_ROWS || fit->cols.count < START_COLS ||
        !set_pattern(fit, rows->cells + fit->rows.at[0] * rows->stride))
        return false;
    for (size_t step = 0; step < POWER_STEPS; step++) {
        fit_effects(fit, rows);
        zscores_sum_rows(profiles->z, &fit->rows, fit->effects.at + fit->rows.count, fit->col_sums);
        if (!set_pattern(fit, fit->col_sums))
            return false;
    }
    fit_effects(fit, rows);
    return true;
}

static double estimate_noise(struct fit *fit, const float *errors)
{
    size_t l = fit->cols.count;
    double *sorted = array_resize(&fit->sorted, l);

    for (size_t c = 0; c < l; c++)
        sorted[c] = errors[fit->cols.at[c]];
    reals_sort(sorted, l);
    double median = (sorted[(l - 1) / 2] + sorted[l / 2]) / 2;
    return fmin(fmax(median * (double)l / (double)(l - 2), LEAST_NOISE), MOST_NOISE);
}

/* Fits p in every column by least squares, and keeps the columns that it explains. */
static bool fit_columns(struct fit *fit, const struct profiles *profiles)
{
    const struct lines *rows = &profiles->z->rows;
    float *errors = fit->col_sums, *pattern = errors + rows->stride,
          *gains = pattern + rows->stride;
    const float *u = fit->effects.at, *v = u + fit->rows.count;
    float k = (float)fit->rows.count, uu = 0, uv = 0, vv = 0;

    for (size_t i = 0; i < fit->rows.count; i++) {
        uu += u[i] * u[i];
        uv += u[i] * v[i];
        vv += v[i] * v[i];
    }
    if (!isnormal(vv))
        return false;
    sum_moments(rows, profiles->row_squares, &fit->rows, fit->effects.at, fit->col_sums);
    for (size_t j = 0; j < rows->length; j++) {
        pattern[j] = (pattern[j] - uv) / vv;
        errors[j] = (gains[j] - 2 * errors[j] + uu - pattern[j] * pattern[j] * vv) / (k - 1);
    }
    fit->noise = estimate_noise(fit, errors);
    float price = k / (float)fit->noise, reward = -k * (float)log(fit->noise);
    for (size_t j = 0; j < rows->length; j++)
        gains[j] += reward - price * errors[j];
    values_choose(&fit->cols, gains, rows->length, 0, FORCED_COLS);
    return fit->cols.count >= FORCED_COLS && 2 * fit->cols.count <= rows->length &&
           set_pattern(fit, pattern);
}

/*
 * With q the row's sum of squares, f = l (u^2 + v^2) and t = s + EFFECT_VARIANCE * l, its evidence
 * is (q - (q - f) / s - f / t - (l - 2) ln s) / 2 - ln t.
 */
static bool fit_rows(struct fit *fit, const struct profiles *profiles, size_t fewest)
{
    const struct lines *cols = &profiles->z->cols;
    const float *u = fit->row_sums, *v = u + cols->stride, *q = v + cols->stride;
    double l = (double)fit->cols.count, s = fit->noise, t = s + EFFECT_VARIANCE * l;
    float per_square = (float)((1 - 1 / s) / 2), per_effect = (float)(l * (1 / s - 1 / t) / 2);
    float constant = (float)(-(l - 2) * log(s) / 2 - log(t));

    sum_moments(cols, profiles->col_squares, &fit->cols, fit->basis.at, fit->row_sums);
#pragma omp simd
    for (size_t i = 0; i < cols->length; i++)
        fit->evidence[i] = per_square * q[i] + per_effect * (u[i] * u[i] + v[i] * v[i]) + constant +
                           profiles->barred[i];
    values_choose(&fit->rows, fit->evidence, cols->length, MEMBER_EVIDENCE, fewest);
    size_t k = fit->rows.count;
    float *effects = array_resize(&fit->effects, 2 * k);
    for (size_t i = 0; i < k; i++) {
        effects[i] = u[fit->rows.at[i]];
        effects[k + i] = v[fit->rows.at[i]];
    }
    return k >= START_ROWS && 2 * k <= cols->length;
}

static bool fits_closely(const struct fit *fit, const struct lines *cols)
{
    const float *u = fit->effects.at, *v = u + fit->rows.count;
    double l = (double)fit->cols.count, squares = 0, explained = 0;

    for (size_t i = 0; i < fit->rows.count; i++) {
        squares += fit->row_sums[2 * cols->stride + fit->rows.at[i]];
        explained += l * (u[i] * u[i] + v[i] * v[i]);
    }
    return fit->rows.count >= KEPT_ROWS && fit->cols.count >= KEPT_COLS &&
           (squares - explained) * l / (l - 2) <= MOST_UNEXPLAINED * squares;
}

/* The sign of p is free, so most members get to follow it. The score pays for stating p. */
static void keep_fit(struct module *module, const struct fit *fit, const struct zscores *z)
{
    size_t k = fit->rows.count, lowered = 0;
    const float *v = fit->effects.at + k;

    module->model = MODEL_PROFILE;
    array_append(&module->rows, fit->rows.at, k);
    array_append(&module->cols, fit->cols.at, fit->cols.count);
    for (size_t i = 0; i < k; i++)
        lowered += v[i] < 0;
    for (size_t i = 0; i < k; i++) {
        array_push(&module->weights, 2 * lowered > k ? -v[i] : v[i]);
        array_push(&module->evidence, fit->evidence[fit->rows.at[i]]);
    }
    module_score(module, z->rows.count, z->cols.count);
    module->score -= (double)fit->cols.count / 2 * log((double)k / fit->noise);
}

static void grow_profile(void *context, size_t index)
{
    struct profiles *profiles = context;
    struct fit *fit = &profiles->fits[team_member()];

    if (!start_fit(fit, profiles, &profiles->levels->at[index]))
        return;
    for (size_t step = 0; step < STEPS; step++)
        if (!fit_columns(fit, profiles) || fit->noise >= noise_limits[step] ||
            !fit_rows(fit, profiles, step + 1 < STEPS ? FORCED_ROWS : 0))
            return;
    if (fits_closely(fit, &profiles->z->cols))
        keep_fit(&profiles->results[index], fit, profiles->z);
}

void profiles_grow(struct profiles *profiles, const module_array *levels, module_array *found)
{
    profiles->levels = levels;
    ALLOCATE(profiles->results, levels->count);
    team_for(levels->count, grow_profile, profiles);
    for (size_t i = 0; i < levels->count; i++)
        if (profiles->results[i].rows.count)
            array_push(found, profiles->results[i]);
    free(profiles->results);
}

struct profiles *profiles_create(const struct zscores *z)
{
    struct profiles *profiles = memory_zeroed(1, sizeof *profiles);

    profiles->z = z;
    profiles->row_squares = memory_aligned(z->rows.count * z->rows.stride, sizeof(float));
    profiles->col_squares = memory_aligned(z->cols.count * z->cols.stride, sizeof(float));
    ALLOCATE(profiles->barred, z->rows.count);
    rows_for(z->rows.count, prepare_rows, profiles);
    profiles->fits = memory_aligned(team_size(), sizeof *profiles->fits);
    for (struct fit *fit = profiles->fits; fit < profiles->fits + team_size(); fit++) {
        fit->row_sums = memory_aligned(3 * z->cols.stride, sizeof(float));
        fit->col_sums = memory_aligned(3 * z->rows.stride, sizeof(float));
        fit->evidence = memory_aligned(z->cols.stride, sizeof(float));
    }
    return profiles;
}

void profiles_free(struct profiles *profiles)
{
    for (struct fit *fit = profiles->fits; fit < profiles->fits + team_size(); fit++) {
        array_free(&fit->rows);
        array_free(&fit->cols);
        array_free(&fit->effects);
        array_free(&fit->basis);
        array_free(&fit->sorted);
        free(fit->row_sums);
        free(fit->col_sums);
        free(fit->evidence);
    }
    free(profiles->fits);
    free(profiles->row_squares);
    free(profiles->col_squares);
    free(profiles->barred);
    free(profiles);
}
