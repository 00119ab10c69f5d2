/*
 * msr_plain STREAM [each|doubles]. The peer that anyone would write: MSR in two passes, one
 * bicluster after another. With `each`, adit's own kernel is given them one at a time instead, and
 * with `doubles` it also goes without fixed point. Prints the seconds of the scoring alone, and
 * the sum of the scores.
 */
#include "formats/read/input.h"
#include "formats/record/flow.h"
#include "kernels/msr.h"
#include "lib/features/matrix.h"
#include "lib/kinds/biclusters/biclusters.h"
#include "tests/unit/check.h"

struct totals {
    struct msr_matrix matrix;
    bool each;
    double *row_means;
    double *col_means;
    double seconds;
    double sum;
};

static double msr(const struct totals *totals, const uint32_t *rows, size_t height,
                  const uint32_t *cols, size_t width)
{
    double *restrict row_means = totals->row_means;
    double *restrict col_means = totals->col_means;
    double mean = 0;
    double squares = 0;

    memset(col_means, 0, width * sizeof *col_means);
    for (size_t i = 0; i < height; i++) {
        const double *row = totals->matrix.values + rows[i] * totals->matrix.cols;
        double sum = 0;
        for (size_t j = 0; j < width; j++) {
            sum += row[cols[j]];
            col_means[j] += row[cols[j]];
        }
        row_means[i] = sum / (double)width;
        mean += sum;
    }
    mean /= (double)(height * width);
    for (size_t j = 0; j < width; j++)
        col_means[j] /= (double)height;
    for (size_t i = 0; i < height; i++) {
        const double *row = totals->matrix.values + rows[i] * totals->matrix.cols;
        for (size_t j = 0; j < width; j++) {
            double residue = row[cols[j]] - row_means[i] - col_means[j] + mean;
            squares += residue * residue;
        }
    }
    return squares / (double)(height * width);
}

static bool score(void *context, struct batch *batch, size_t slot)
{
    struct totals *totals = context;
    const struct column *rows = batch_column(batch, BICLUSTER_ROWS);
    const struct column *cols = batch_column(batch, BICLUSTER_COLS);
    double start = clock_seconds();

    (void)slot;
    for (size_t k = 0; k < batch->count; k++) {
        double one;
        if (totals->each)
            msr_score(&(struct msr_job){&totals->matrix,
                                        1,
                                        {rows->starts.at + k, rows->indices.at},
                                        {cols->starts.at + k, cols->indices.at},
                                        INFINITY,
                                        &one,
                                        NULL,
                                        NULL});
        else
            one = msr(totals, column_indices(rows, k), column_size(rows, k),
                      column_indices(cols, k), column_size(cols, k));
        totals->sum += one;
    }
    totals->seconds += clock_seconds() - start;
    return true;
}

int main(int argc, char **argv)
{
    struct reader *input = argc > 1 ? input_open(argv + 1, 1, &(struct read_options){0}) : NULL;
    struct flow flow = {0};

    CHECK(input);
    const struct table *matrix = input->head.schema.at[BICLUSTER_ROWS]->labels;
    struct totals totals = {.each = argc > 2};
    msr_matrix_init(&totals.matrix, matrix_values(matrix)->reals.at, matrix->records.count,
                    matrix_columns(matrix)->records.count);
    if (argc > 2 && strcmp(argv[2], "doubles") == 0) {
        free(totals.matrix.fixed);
        totals.matrix.fixed = NULL;
        totals.matrix.scale = 1;
    }
    ALLOCATE(totals.row_means, totals.matrix.rows);
    ALLOCATE(totals.col_means, totals.matrix.cols);
    flow_read(&flow, input);
    flow_add_ordered(&flow, "score", score, &totals);
    CHECK(flow_run(&flow, NULL));
    printf("%.3f %.8g\n", totals.seconds, totals.sum);
    msr_matrix_free(&totals.matrix);
    free(totals.row_means);
    free(totals.col_means);
    reader_close(input);
    return 0;
}
