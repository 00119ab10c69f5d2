/*
 * Within a profile's l columns, p has mean 0 and variance 1, and a member's cells are normal about
 * u + v p with variance s. All other cells are standard normal. Missing cells are left out.
 */
#include "lib/modules/profile.h"

#include "kernels/line_sums.h"
#include "kernels/product.h"
#include "lib/base/sort.h"
#include "lib/base/team.h"
#include "lib/modules/exclusions.h"

enum { POWER_STEPS = 3, STEPS = 12 };
enum {
    START_ROWS = 4,
    START_COLS = 3,
    FORCED_ROWS = 8,
    FORCED_COLS = 5,
    KEPT_ROWS = 5,
    KEPT_COLS = 6
};

/* A line with fewer cells than this in a profile fits it by chance. */
enum { FEWEST_PRESENT = 4 };

/* The sums over a line's gaps: of 1, p and p^2 for a row, and of 1, u^2, uv and v^2 for a column.
 */
enum { ROW_GAP_SUMS = 3, COL_GAP_SUMS = 4 };

#define LEAST_SPREAD 0.01F /* the variance of p over a member's cells */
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
    float *row_gap_sums, *col_gap_sums;
    float_array gap_weights;
    float *evidence, *explained; /* for each row */
    real_array sorted;
};

struct profiles {
    const struct zscores *z;
    struct exclusions excluded;
    struct fit *fits;
    const module_array *levels;
    struct module *results;
};

/* Sums the marks of some lines' gaps by each of `count` rows of weights. */
static void sum_gaps(const struct lines *lines, const float *gaps, const index_array *picks,
                     const float *weights, size_t count, float *sums)
{
    product_compute(&(struct product){.rows = count,
                                      .depth = picks->count,
                                      .columns = lines->length,
                                      .left = weights,
                                      .row_step = picks->count,
                                      .depth_step = 1,
                                      .right = gaps,
                                      .right_stride = lines->stride,
                                      .picks = picks->at,
                                      .out = sums,
                                      .out_stride = lines->stride});
}

static void sum_moments(const struct lines *lines, const index_array *picks, const float *weights,
                        float *sums)
{
    moments_sum(&(struct moments_job){lines->cells, lines->length, lines->stride, picks->at,
                                      picks->count, weights, sums});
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
        if (profiles->excluded.barred[level->rows.at[i]] == 0)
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
    size_t k = fit->rows.count, stride = rows->stride;
    float *errors = fit->col_sums, *pattern = errors + stride, *gains = pattern + stride;
    const float *u = fit->effects.at, *v = u + k, *gaps = fit->col_gap_sums;
    float *weights = array_resize(&fit->gap_weights, COL_GAP_SUMS * k), uu = 0, uv = 0, vv = 0;

    for (size_t i = 0; i < k; i++) {
        weights[i] = 1;
        uu += weights[k + i] = u[i] * u[i];
        uv += weights[2 * k + i] = u[i] * v[i];
        vv += weights[3 * k + i] = v[i] * v[i];
    }
    if (!isnormal(vv))
        return false;
    sum_moments(rows, &fit->rows, fit->effects.at, fit->col_sums);
    if (profiles->excluded.row_gaps)
        sum_gaps(rows, profiles->excluded.row_gaps, &fit->rows, weights, COL_GAP_SUMS,
                 fit->col_gap_sums);
    for (size_t j = 0; j < rows->length; j++) {
        float present = (float)k - gaps[j], spread = vv - gaps[3 * stride + j];
        bool fits = present >= FEWEST_PRESENT && spread > LEAST_SPREAD * vv;
        float p = fits ? (pattern[j] - uv + gaps[2 * stride + j]) / spread : 0;
        float left = gains[j] - 2 * errors[j] + uu - gaps[stride + j] - p * p * spread;
        pattern[j] = p;
        errors[j] = fits ? left / (present - 1) : INFINITY;
    }
    fit->noise = estimate_noise(fit, errors);
    float noise = (float)fit->noise, reward = -(float)log(fit->noise);
    for (size_t j = 0; j < rows->length; j++) {
        float present = (float)k - gaps[j];
        gains[j] += present * reward - fmaxf(present, 1) / noise * errors[j];
    }
    values_choose(&fit->cols, gains, rows->length, 0, FORCED_COLS);
    return fit->cols.count >= FORCED_COLS && 2 * fit->cols.count <= rows->length &&
           set_pattern(fit, pattern);
}

/* Solves the normal equations of u and v anew for each row with gaps, over the cells that it has.
 */
static void refit_gapped_rows(struct fit *fit, const struct profiles *profiles)
{
    const struct lines *cols = &profiles->z->cols;
    size_t count = fit->cols.count;
    float *u = fit->row_sums, *v = u + cols->stride, l = (float)count;
    float *weights = array_resize(&fit->gap_weights, ROW_GAP_SUMS * count);
    const float *gaps = fit->row_gap_sums;

    for (size_t c = 0; c < count; c++) {
        float p = l * fit->basis.at[count + c];
        weights[c] = 1;
        weights[count + c] = p;
        weights[2 * count + c] = p * p;
    }
    sum_gaps(cols, profiles->excluded.col_gaps, &fit->cols, weights, ROW_GAP_SUMS,
             fit->row_gap_sums);
    for (size_t i = 0; i < cols->length; i++) {
        if (gaps[i] == 0)
            continue;
        float n = l - gaps[i], p = -gaps[cols->stride + i], pp = l - gaps[2 * cols->stride + i];
        float z = l * u[i], zp = l * v[i], determinant = n * pp - p * p;
        bool fits = n >= FEWEST_PRESENT && determinant > LEAST_SPREAD * n * n;
        u[i] = fits ? (pp * z - p * zp) / determinant : 0;
        v[i] = fits ? (n * zp - p * z) / determinant : 0;
        fit->explained[i] = fits ? u[i] * z + v[i] * zp : -INFINITY;
    }
}

/*
 * With q the sum of squares of the row's n cells, f what u and v explain of it and
 * t = s + EFFECT_VARIANCE * l, its evidence is (q - (q - f) / s - f / t - (n - 2) ln s) / 2 - ln t.
 */
static bool fit_rows(struct fit *fit, const struct profiles *profiles, size_t fewest)
{
    const struct lines *cols = &profiles->z->cols;
    const float *u = fit->row_sums, *v = u + cols->stride, *q = v + cols->stride;
    double l = (double)fit->cols.count, s = fit->noise, t = s + EFFECT_VARIANCE * l;
    float per_square = (float)((1 - 1 / s) / 2), per_explained = (float)((1 / s - 1 / t) / 2);
    float per_gap = (float)(log(s) / 2), constant = (float)(-(l - 2) * log(s) / 2 - log(t));

    sum_moments(cols, &fit->cols, fit->basis.at, fit->row_sums);
#pragma omp simd
    for (size_t i = 0; i < cols->length; i++)
        fit->explained[i] = (float)l * (u[i] * u[i] + v[i] * v[i]);
    if (profiles->excluded.col_gaps)
        refit_gapped_rows(fit, profiles);
#pragma omp simd
    for (size_t i = 0; i < cols->length; i++)
        fit->evidence[i] = per_square * q[i] + per_explained * fit->explained[i] +
                           per_gap * fit->row_gap_sums[i] + constant + profiles->excluded.barred[i];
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
    double cells = 0, squares = 0, explained = 0;

    for (const uint32_t *i = fit->rows.at; i < fit->rows.at + fit->rows.count; i++) {
        cells += (double)fit->cols.count - fit->row_gap_sums[*i];
        squares += fit->row_sums[2 * cols->stride + *i];
        explained += fit->explained[*i];
    }
    double freedom = cells - 2 * (double)fit->rows.count;
    return fit->rows.count >= KEPT_ROWS && fit->cols.count >= KEPT_COLS &&
           (squares - explained) * cells / freedom <= MOST_UNEXPLAINED * squares;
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
    profiles->excluded = exclusions_find(z);
    profiles->fits = memory_aligned(team_size(), sizeof *profiles->fits);
    for (struct fit *fit = profiles->fits; fit < profiles->fits + team_size(); fit++) {
        fit->row_sums = memory_aligned(3 * z->cols.stride, sizeof(float));
        fit->col_sums = memory_aligned(3 * z->rows.stride, sizeof(float));
        fit->row_gap_sums = memory_aligned(ROW_GAP_SUMS * z->cols.stride, sizeof(float));
        fit->col_gap_sums = memory_aligned(COL_GAP_SUMS * z->rows.stride, sizeof(float));
        fit->explained = memory_aligned(z->cols.stride, sizeof(float));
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
        array_free(&fit->gap_weights);
        free(fit->row_gap_sums);
        free(fit->col_gap_sums);
        free(fit->explained);
        free(fit->evidence);
    }
    free(profiles->fits);
    exclusions_free(&profiles->excluded);
    free(profiles);
}
