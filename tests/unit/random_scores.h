/*
 * Random matrices and biclusters,
 * for holding each form of the MSR kernel against the definition.
 */
#ifndef ADIT_TESTS_RANDOM_SCORES_H
#define ADIT_TESTS_RANDOM_SCORES_H

#include <math.h>

#include "kernels/msr.h"
#include "lib/base/array.h"
#include "lib/base/random.h"
#include "tests/unit/check.h"

enum flavour { FLAVOUR_REAL, FLAVOUR_DECIMAL, FLAVOUR_OFFSET, FLAVOUR_GAPS, FLAVOURS };

struct trial {
    struct msr_matrix matrix;
    struct random random;
    real_array values;
    size_array starts[2]; /* of the rows, and of the columns */
    index_array members[2];
    real_array wanted;
    real_array scores;
};

static inline void trial_init(struct trial *trial, size_t rows, size_t cols, enum flavour flavour)
{
    *trial = (struct trial){.random = random_start(rows * cols, flavour)};
    for (size_t row = 0; row < rows; row++) {
        double spread = exp(random_normal(&trial->random));
        for (size_t col = 0; col < cols; col++) {
            double value = (double)(row % 9) + spread * random_normal(&trial->random);
            if (flavour == FLAVOUR_DECIMAL)
                value = round(value * 100) / 100;
            if (flavour == FLAVOUR_GAPS && row % 3 == 0 &&
                (row == 0 || !random_below(&trial->random, 4)))
                value = NAN;
            array_push(&trial->values, flavour == FLAVOUR_OFFSET ? value + 1e6 : value);
        }
    }
    msr_matrix_init(&trial->matrix, trial->values.at, rows, cols);
    CHECK(!trial->matrix.units == (flavour != FLAVOUR_DECIMAL));
    array_push(&trial->starts[0], 0);
    array_push(&trial->starts[1], 0);
}

static inline void trial_add(struct trial *trial, size_t height, size_t width)
{
    const size_t bounds[] = {trial->matrix.rows, trial->matrix.cols};
    const size_t sizes[] = {height, width};
    uint64_t *marks = memory_zeroed(bits_words(bounds[0] + bounds[1]), sizeof *marks);
    uint32_t *members[2];

    for (size_t side = 0; side < 2; side++) {
        members[side] = array_extend(&trial->members[side], sizes[side]);
        random_subset(&trial->random, bounds[side], sizes[side], marks, members[side]);
        array_push(&trial->starts[side], trial->members[side].count);
    }
    array_push(&trial->wanted,
               msr_by_definition(&trial->matrix, members[0], height, members[1], width));
    free(marks);
}

static inline struct msr_job trial_job(struct trial *trial, double limit)
{
    return (struct msr_job){
        .matrix = &trial->matrix,
        .count = trial->wanted.count,
        .rows = {trial->starts[0].at, trial->members[0].at},
        .cols = {trial->starts[1].at, trial->members[1].at},
        .limit = limit,
        .scores = array_resize(&trial->scores, trial->wanted.count),
    };
}

/* A bicluster of the whole matrix, whose first cell lies far from all the others. */
static inline void trial_init_outlier(struct trial *trial, size_t rows, size_t cols, double outlier)
{
    trial_init(trial, rows, cols, FLAVOUR_DECIMAL);
    msr_matrix_free(&trial->matrix);
    trial->values.at[0] = outlier;
    msr_matrix_init(&trial->matrix, trial->values.at, rows, cols);
    trial_add(trial, rows, cols);
}

/* Submits the job to the devices with `submit`, and waits for it. */
#define RUN_ON_GPU(submit, devices, job)                                                       \
    __extension__({                                                                            \
        struct ticket ticket = {0};                                                            \
        submit(devices, job, &ticket) && devices_collect(devices, &ticket) && !ticket.pending; \
    })

static inline bool scores_agree(double score, double wanted)
{
    return isnan(wanted) ? isnan(score) : fabs(score - wanted) <= 1e-10 * wanted + 1e-18;
}

static inline void trial_free(struct trial *trial)
{
    msr_matrix_free(&trial->matrix);
    for (size_t side = 0; side < 2; side++) {
        array_free(&trial->starts[side]);
        array_free(&trial->members[side]);
    }
    array_free(&trial->values);
    array_free(&trial->wanted);
    array_free(&trial->scores);
}

#endif
