#include "lib/base/team.h"

#define FORM(name) name##_portable
#include "kernels/line_sums_loops.h"

/* All the sets take their turn at a strip of rows while it is in the cache. */
enum { LEAST_STRIP = 128, MOST_STRIP = 1024, STRIPS_PER_THREAD = 8 };

struct strips {
    const struct sets_job *job;
    size_t height;
};

static void sum_dense(const struct sets_job *job, size_t first, size_t rows)
{
    static const float one = 1;
    const struct summed_matrix *matrix = job->matrix;

    for (size_t s = 0; s < job->count; s++)
        product_compute(&(struct product){.rows = 1,
                                          .depth = job->starts[s + 1] - job->starts[s],
                                          .columns = rows,
                                          .left = &one,
                                          .right = matrix->cells + first,
                                          .right_stride = matrix->stride,
                                          .picks = job->cols + job->starts[s],
                                          .out = job->sums + s * matrix->stride + first});
}

static void sum_sparse(const struct sets_job *job, size_t first, size_t rows)
{
    const struct summed_matrix *matrix = job->matrix;
    sets_add_entries_function *widest = SIMD_WIDEST(sets_add_entries);

    product_compute(&(struct product){.rows = job->count,
                                      .depth = matrix->term_count,
                                      .columns = rows,
                                      .left = job->weights,
                                      .row_step = matrix->term_count,
                                      .depth_step = 1,
                                      .right = matrix->terms + first,
                                      .right_stride = matrix->stride,
                                      .out = job->sums + first,
                                      .out_stride = matrix->stride});
    (widest ? widest : SIMD_PICK(sets_add_entries))(job, first, first + rows);
}

static void sum_strip(void *context, size_t index)
{
    const struct strips *strips = context;
    const struct summed_matrix *matrix = strips->job->matrix;
    size_t first = index * strips->height, rows = MIN(strips->height, matrix->rows - first);

    (matrix->starts ? sum_sparse : sum_dense)(strips->job, first, rows);
}

void sets_sum(const struct sets_job *job)
{
    size_t rows = job->matrix->rows, wanted = team_size() * STRIPS_PER_THREAD;
    size_t height = MIN(divide_up(rows, wanted * LEAST_STRIP) * LEAST_STRIP, MOST_STRIP);

    team_for(divide_up(rows, height), sum_strip, &(struct strips){job, height});
}

struct residents sets_residents(const struct summed_matrix *matrix)
{
    if (!matrix->starts)
        return (struct residents){.data = {matrix->cells},
                                  .bytes = {matrix->cols * matrix->stride * sizeof(float)}};
    size_t entries = matrix->starts[matrix->rows];
    return (struct residents){
        .data = {matrix->cells, matrix->starts, matrix->indices, matrix->terms},
        .bytes = {entries * sizeof(float), (matrix->rows + 1) * sizeof(size_t),
                  entries * sizeof(uint32_t), matrix->term_count * matrix->stride * sizeof(float)}};
}

void moments_sum(const struct moments_job *job)
{
    moments_sum_function *widest = SIMD_WIDEST(moments_sum);

    (widest ? widest : SIMD_PICK(moments_sum))(job);
}
