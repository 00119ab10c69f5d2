#include "lib/modules/sums.h"

/* A block product spends as much on the zeros of an indicator as on its ones. */
enum { COLS_PER_BLOCK_MEMBER = 4 };

void set_sums_init(struct set_sums *sums, const struct zscores *z, struct multiplier *multiplier)
{
    *sums = (struct set_sums){
        .z = z,
        .matrix = {.rows = z->rows.count,
                   .cols = z->cols.count,
                   .stride = z->cols.stride,
                   .cells = z->rows.starts ? z->rows.cells : z->cols.cells,
                   .starts = z->rows.starts,
                   .indices = z->rows.indices,
                   .terms = z->cols.terms,
                   .term_count = z->terms},
        .multiplier = multiplier,
        .room = memory_aligned(MOST_SETS * z->cols.stride, sizeof(float)),
    };
    struct residents residents = sets_residents(&sums->matrix);
    multiplier_load(multiplier, &residents);
}

/* Gives the wide sets the first sums of the room, and counts them. */
static size_t sum_wide(struct set_sums *sums, const index_array *const *sets, size_t count)
{
    const struct summed_matrix *matrix = &sums->matrix;
    float_array indicators = {0};
    size_t wide = 0;

    for (size_t s = 0; s < count; s++) {
        sums->of_set[s] = NULL;
        if (matrix->starts || sets[s]->count * COLS_PER_BLOCK_MEMBER <= matrix->cols)
            continue;
        array_pad(&indicators, (wide + 1) * matrix->cols);
        for (size_t k = 0; k < sets[s]->count; k++)
            indicators.at[wide * matrix->cols + sets[s]->at[k]] = 1;
        sums->of_set[s] = sums->room + wide++ * matrix->stride;
    }
    multiplier_compute(sums->multiplier, &(struct product){.rows = wide,
                                                           .depth = matrix->cols,
                                                           .columns = matrix->rows,
                                                           .left = indicators.at,
                                                           .row_step = matrix->cols,
                                                           .depth_step = 1,
                                                           .right = matrix->cells,
                                                           .right_stride = matrix->stride,
                                                           .out = sums->room,
                                                           .out_stride = matrix->stride});
    array_free(&indicators);
    return wide;
}

void set_sums_compute(struct set_sums *sums, const index_array *const *sets, size_t count)
{
    const struct zscores *z = sums->z;
    float weights[MOST_SETS * MOST_TERMS];
    uint64_t *members = memory_zeroed(z->cols.count, sizeof *members);
    index_array cols = {0};
    struct sets_job job = {&sums->matrix, .members = members, .weights = weights,
                           .sums = sums->room + sum_wide(sums, sets, count) * z->cols.stride};

    for (size_t s = 0; s < count; s++) {
        if (sums->of_set[s])
            continue;
        sums->of_set[s] = job.sums + job.count * z->cols.stride;
        lines_sum_terms(&z->rows, z->terms, sets[s], NULL, weights + job.count * z->terms);
        for (size_t k = 0; k < sets[s]->count; k++)
            members[sets[s]->at[k]] |= (uint64_t)1 << job.count;
        array_append(&cols, sets[s]->at, sets[s]->count);
        job.starts[++job.count] = cols.count;
    }
    job.cols = cols.at;
    if (job.count && !multiplier_run(sums->multiplier, sets_sum_gpu, &job))
        sets_sum(&job);
    array_free(&cols);
    free(members);
}

void set_sums_free(struct set_sums *sums)
{
    free(sums->room);
}
