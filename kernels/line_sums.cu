/* The sums of sets of columns. A thread makes one row's sum for one set, and a chunk is some rows.
 */
#include "kernels/team.cuh"

extern "C" {
#include "kernels/line_sums.h"
#include "kernels/product.h"
}

struct chunk_shape {
    size_t first, rows, sets, stride;
};

/* A warp has neighbouring rows in one set. The next warps have those rows in the other sets. */
static __global__ void __launch_bounds__(BLOCK)
    dense_sets_kernel(const float *cells, const size_t *starts, const uint32_t *cols,
                      chunk_shape shape, float *sums)
{
    size_t set = team_item<WARP>() % shape.sets;
    size_t row = team_item<WARP>() / shape.sets * WARP + threadIdx.x % WARP;
    float total = 0;

    if (row >= shape.rows)
        return;
    for (size_t band = starts[set], end = starts[set + 1]; band < end; band += PRODUCT_BAND) {
        float sum = 0;
        for (size_t k = band; k < min(band + PRODUCT_BAND, end); k++)
            sum += cells[cols[k] * shape.stride + shape.first + row];
        total += sum;
    }
    sums[set * shape.rows + row] = total;
}

/* The threads of a warp have one row in different sets, and so all read the same entry. */
static __global__ void __launch_bounds__(BLOCK)
    sparse_sets_kernel(summed_matrix matrix, const uint64_t *members, const float *weights,
                       chunk_shape shape, bool fused, float *sums)
{
    size_t set = threadIdx.x % MOST_SETS, row = shape.first + team_item<MOST_SETS>();
    float sum = 0;

    if (team_item<MOST_SETS>() >= shape.rows || set >= shape.sets)
        return;
    for (size_t t = 0; t < matrix.term_count; t++) {
        float weight = weights[set * matrix.term_count + t];
        float term = matrix.terms[t * shape.stride + row];
        sum = fused ? fmaf(weight, term, sum) : weight * term + sum;
    }
    sum += 0.0F; /* as a band is added to zero, which takes the sign off a zero */
    for (size_t k = matrix.starts[row], end = matrix.starts[row + 1]; k < end; k++)
        sum += members[matrix.indices[k]] >> set & 1 ? matrix.cells[k] : 0;
    sums[set * shape.rows + team_item<MOST_SETS>()] = sum;
}

static size_t chunk_bytes(const void *context, size_t, size_t rows)
{
    const sets_job *job = static_cast<const sets_job *>(context);
    const summed_matrix *matrix = job->matrix;
    size_t sets = matrix->starts ? matrix->cols * sizeof(uint64_t) +
                                       job->count * matrix->term_count * sizeof(float)
                                 : sizeof job->starts + job->starts[job->count] * sizeof(uint32_t);

    return sets + job->count * rows * sizeof(float);
}

static void submit_dense(const sets_job *job, chunk_shape shape, float *sums, queue *queue)
{
    const size_t *starts = queue_send(queue, job->starts, job->count + 1);
    const uint32_t *cols = queue_send(queue, job->cols, job->starts[job->count]);

    QUEUE_LAUNCH(queue, dense_sets_kernel, divide_up(shape.rows, WARP) * WARP * shape.sets,
                 queue_resident<float>(queue, SUMMED_CELLS), starts, cols, shape, sums);
}

static void submit_sparse(const sets_job *job, chunk_shape shape, float *sums, queue *queue)
{
    const uint64_t *members = queue_send(queue, job->members, job->matrix->cols);
    const float *weights = queue_send(queue, job->weights, job->count * job->matrix->term_count);
    summed_matrix matrix = {};

    matrix.cells = queue_resident<float>(queue, SUMMED_CELLS);
    matrix.starts = queue_resident<size_t>(queue, SUMMED_STARTS);
    matrix.indices = queue_resident<uint32_t>(queue, SUMMED_INDICES);
    matrix.terms = queue_resident<float>(queue, SUMMED_TERMS);
    matrix.term_count = job->matrix->term_count;
    QUEUE_LAUNCH(queue, sparse_sets_kernel, shape.rows * MOST_SETS, matrix, members, weights, shape,
                 simd_level() != SIMD_SCALAR, sums);
}

static void submit_chunk(const void *context, size_t first, size_t rows, queue *queue)
{
    const sets_job *job = static_cast<const sets_job *>(context);
    chunk_shape shape = {first, rows, job->count, job->matrix->stride};
    float *sums = queue_receive_rows(queue, job->sums + first, job->count, rows, shape.stride);

    (job->matrix->starts ? submit_sparse : submit_dense)(job, shape, sums, queue);
}

bool sets_sum_gpu(devices *devices, const void *job, fence *fence)
{
    size_t rows = static_cast<const sets_job *>(job)->matrix->rows;

    return devices_submit(devices, {job, rows, chunk_bytes, submit_chunk}, fence);
}
