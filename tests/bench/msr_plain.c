/*
 * The peer that anyone would write: MSR in two passes, one bicluster after another. It reads the
 * benchmark's stream first, and prints the seconds of the loop alone and the sum of the scores.
 */
#include "formats/input.h"
#include "formats/record/biclusters.h"
#include "formats/record/flow.h"
#include "lib/bicluster/matrix.h"
#include "tests/unit/check.h"

struct totals {
    const double *values;
    size_t stride;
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
        const double *row = totals->values + rows[i] * totals->stride;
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
        const double *row = totals->values + rows[i] * totals->stride;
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
    for (size_t k = 0; k < batch->count; k++)
        totals->sum += msr(totals, column_indices(rows, k), column_size(rows, k),
                           column_indices(cols, k), column_size(cols, k));
    totals->seconds += clock_seconds() - start;
    return true;
}

int main(int argc, char **argv)
{
    struct reader *input = argc == 2 ? input_open(argv + 1, 1, &(struct text_options){0}) : NULL;
    struct flow flow = {0};

    CHECK(input);
    const struct table *matrix = input->head.schema.at[BICLUSTER_ROWS]->labels;
    struct totals totals = {.values = matrix_values(matrix)->reals.at,
                            .stride = matrix_columns(matrix)->records.count};
    ALLOCATE(totals.row_means, matrix->records.count);
    ALLOCATE(totals.col_means, totals.stride);
    flow_read(&flow, input);
    flow_add_ordered(&flow, "score", score, &totals);
    CHECK(flow_run(&flow, NULL));
    printf("%.3f %.8g\n", totals.seconds, totals.sum);
    free(totals.row_means);
    free(totals.col_means);
    reader_close(input);
    return 0;
}
