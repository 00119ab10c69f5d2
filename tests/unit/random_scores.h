/*
 * Random matrices and biclusters, for holding each form of the MSR kernel against the definition.
 */
#ifndef ADIT_TESTS_RANDOM_SCORES_H
#define ADIT_TESTS_RANDOM_SCORES_H

#include <math.h>

#include "kernels/msr.h"
#include "lib/base/array.h"
#include "lib/base/random.h"
#include "tests/unit/check.h"

enum cell_kind { CELLS_REAL, CELLS_DECIMAL, CELLS_OFFSET, CELLS_GAPS, CELL_KINDS };

struct msr_sample {
    struct msr_matrix matrix;
    struct random random;
    real_array values;
    size_array starts[2]; /* of the rows, and of the columns */
    index_array members[2];
    real_array wanted;
    real_array scores;
};

static inline void msr_sample_init(struct msr_sample *sample, size_t rows, size_t cols,
                                   enum cell_kind kind)
{
    *sample = (struct msr_sample){.random = random_start(rows * cols, kind)};
    for (size_t row = 0; row < rows; row++) {
        double spread = exp(random_normal(&sample->random));
        for (size_t col = 0; col < cols; col++) {
            double value = (double)(row % 9) + spread * random_normal(&sample->random);
            if (kind == CELLS_DECIMAL)
                value = round(value * 100) / 100;
            if (kind == CELLS_GAPS && row % 3 == 0 &&
                (row == 0 || !random_below(&sample->random, 4)))
                value = NAN;
            array_push(&sample->values, kind == CELLS_OFFSET ? value + 1e6 : value);
        }
    }
    msr_matrix_init(&sample->matrix, sample->values.at, rows, cols);
    CHECK(!sample->matrix.fixed == (kind != CELLS_DECIMAL));
    array_push(&sample->starts[0], 0);
    array_push(&sample->starts[1], 0);
}

static inline void msr_sample_add(struct msr_sample *sample, size_t height, size_t width)
{
    const size_t bounds[] = {sample->matrix.rows, sample->matrix.cols};
    const size_t sizes[] = {height, width};
    uint64_t *marks = memory_zeroed(bits_words(bounds[0] + bounds[1]), sizeof *marks);
    uint32_t *members[2];

    for (size_t side = 0; side < 2; side++) {
        members[side] = array_extend(&sample->members[side], sizes[side]);
        random_subset(&sample->random, bounds[side], sizes[side], marks, members[side]);
        array_push(&sample->starts[side], sample->members[side].count);
    }
    array_push(&sample->wanted,
               msr_by_definition(&sample->matrix, members[0], height, members[1], width));
    free(marks);
}

static inline struct msr_job msr_sample_job(struct msr_sample *sample, double limit)
{
    return (struct msr_job){
        .matrix = &sample->matrix,
        .count = sample->wanted.count,
        .rows = {sample->starts[0].at, sample->members[0].at},
        .cols = {sample->starts[1].at, sample->members[1].at},
        .limit = limit,
        .scores = array_resize(&sample->scores, sample->wanted.count),
    };
}

/* A bicluster of the whole matrix, whose first cell lies far from all the others. */
static inline void msr_sample_init_outlier(struct msr_sample *sample, size_t rows, size_t cols,
                                           double outlier)
{
    msr_sample_init(sample, rows, cols, CELLS_DECIMAL);
    msr_matrix_free(&sample->matrix);
    sample->values.at[0] = outlier;
    msr_matrix_init(&sample->matrix, sample->values.at, rows, cols);
    msr_sample_add(sample, rows, cols);
}

/* Submits the job to the devices with `submit`, and waits for it. */
#define RUN_ON_GPU(submit, devices, job)                                                    \
    __extension__({                                                                         \
        struct fence fence = {0};                                                           \
        submit(devices, job, &fence) && devices_collect(devices, &fence) && !fence.pending; \
    })

static inline bool scores_agree(double score, double wanted)
{
    return isnan(wanted) ? isnan(score) : fabs(score - wanted) <= 1e-10 * wanted + 1e-18;
}

static inline void msr_sample_free(struct msr_sample *sample)
{
    msr_matrix_free(&sample->matrix);
    for (size_t side = 0; side < 2; side++) {
        array_free(&sample->starts[side]);
        array_free(&sample->members[side]);
    }
    array_free(&sample->values);
    array_free(&sample->wanted);
    array_free(&sample->scores);
}

#endif
