/* Takes the modules that are known out of z, so that those under them show. */
#include "lib/base/team.h"
#include "lib/modules/zscores.h"

/* A direction, or a row, with less than this share of its square left has nothing left. */
#define LEAST_REMAINDER 1e-3

struct removal {
    struct zscores *z;
    size_t count;
    float *directions; /* orthonormal and centred, each as long as a row */
    float *loadings;   /* each row's product with each, as long as a column */
    bool *zeroed;
};

static double dot(const float *a, const float *b, size_t count)
{
    double sum = 0;

    for (size_t j = 0; j < count; j++)
        sum += (double)a[j] * b[j];
    return sum;
}

/* By Gram and Schmidt. It adds nothing if the earlier directions span these columns. */
static void add_direction(struct removal *removal, const index_array *cols)
{
    size_t width = removal->z->cols.count, stride = removal->z->rows.stride;
    float *direction = removal->directions + removal->count * stride;

    for (size_t j = 0; j < width; j++)
        direction[j] = -(float)cols->count / (float)width;
    for (size_t k = 0; k < cols->count; k++)
        direction[cols->at[k]] += 1;
    double whole = dot(direction, direction, width);
    for (const float *earlier = removal->directions; earlier < direction; earlier += stride) {
        float along = (float)dot(direction, earlier, width);
        for (size_t j = 0; j < width; j++)
            direction[j] -= along * earlier[j];
    }
    double left = dot(direction, direction, width);
    if (left < LEAST_REMAINDER * whole)
        return;
    for (size_t j = 0; j < width; j++)
        direction[j] /= (float)sqrt(left);
    removal->count++;
}

static void find_loadings(void *context, size_t d)
{
    const struct removal *removal = context;
    const struct zscores *z = removal->z;

    zscores_sum_cols(z, removal->directions + d * z->rows.stride,
                     removal->loadings + d * z->cols.stride);
}

/* What gives row i a variance of 1 again. */
static float remainder_scale(const struct removal *removal, size_t i)
{
    const struct zscores *z = removal->z;
    double left = 1;

    for (size_t d = 0; d < removal->count; d++) {
        double loading = removal->loadings[d * z->cols.stride + i];
        left -= loading * loading / (double)z->cols.count;
    }
    return removal->zeroed[i] || left < LEAST_REMAINDER ? 0 : (float)(1 / sqrt(left));
}

static void remove_from_rows(void *context, size_t first, size_t end)
{
    const struct removal *removal = context;
    struct zscores *z = removal->z;

    for (size_t i = first; i < end; i++) {
        const size_t *starts = z->rows.starts;
        float *cells = z->rows.cells + (starts ? starts[i] : i * z->rows.stride);
        size_t size = starts ? starts[i + 1] - starts[i] : z->rows.length;
        float scale = remainder_scale(removal, i);
        z->deviations[i] = scale > 0 ? z->deviations[i] / scale : 0;
        for (size_t k = 0; k < size; k++)
            cells[k] *= scale;
        if (starts)
            z->cols.terms[i] *= scale;
        for (size_t d = 0; d < removal->count; d++) {
            float loading = -scale * removal->loadings[d * z->cols.stride + i];
            if (starts)
                z->cols.terms[(1 + d) * z->cols.stride + i] = loading;
            for (size_t j = 0; !starts && j < size; j++)
                cells[j] += loading * removal->directions[d * z->rows.stride + j];
        }
    }
}

void zscores_remove(struct zscores *z, const module_array *modules)
{
    struct removal removal = {.z = z};

    ALLOCATE(removal.directions, MOST_DIRECTIONS * z->rows.stride);
    ALLOCATE(removal.loadings, MOST_DIRECTIONS * z->cols.stride);
    ALLOCATE(removal.zeroed, z->rows.count);
    for (const struct module *module = modules->at; module < modules->at + modules->count;
         module++) {
        if (module->model == MODEL_LEVEL)
            add_direction(&removal, &module->cols);
        for (size_t i = 0; module->model == MODEL_PROFILE && i < module->rows.count; i++)
            removal.zeroed[module->rows.at[i]] = true;
    }
    team_for(removal.count, find_loadings, &removal);
    rows_for(z->rows.count, remove_from_rows, &removal);
    z->freedom -= MIN(removal.count, z->freedom);
    if (z->rows.starts) {
        memcpy(z->rows.terms + z->rows.stride, removal.directions,
               removal.count * z->rows.stride * sizeof *removal.directions);
        z->terms += removal.count;
    }
    zscores_transpose(z);
    free(removal.directions);
    free(removal.loadings);
    free(removal.zeroed);
}
