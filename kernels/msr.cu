/*
 * A small bicluster gets a warp and a large one a block. Threads lie across the columns, so a row
 * is read in one sweep and each column's sum stays in a register. All teams walk down the matrix in
 * the same direction, so neighbours find each other's rows in the L2 cache.
 */
#include <math.h>

#include "kernels/cover.cuh"
#include "kernels/team.cuh"

extern "C" {
#include "kernels/msr.h"
}

/* How many columns a thread holds. A block takes a wider bicluster in several panels. */
constexpr unsigned WARP_COLS = 4;
constexpr unsigned BLOCK_COLS = 8;

struct bicluster {
    const double *values;
    const int32_t *units; /* one of the two is NULL */
    size_t stride;
    const uint32_t *rows;
    const uint32_t *cols;
    size_t height;
    size_t width;
    double *per_row; /* scratch */

    __device__ double cell(size_t i, size_t col) const
    {
        return units ? units[rows[i] * stride + col] : values[rows[i] * stride + col];
    }
};

static __host__ __device__ bool suits_a_warp(size_t height, size_t width)
{
    return width <= WARP * WARP_COLS || !height;
}

/* One thread's columns of a panel. Those past the last stand for the first, whose d is 0. */
template <unsigned TEAM, unsigned COLS> struct panel {
    uint32_t first;
    uint32_t cols[COLS];
    double shifts[COLS];
    double sums[COLS];
    unsigned used; /* the same in all threads */

    __device__ panel(const bicluster &b, size_t start) : first(b.cols[0]), used(0)
    {
        for (unsigned c = 0; c < COLS; c++) {
            size_t j = start + c * TEAM + threadIdx.x % TEAM;
            cols[c] = b.cols[j < b.width ? j : 0];
            shifts[c] = b.cell(0, cols[c]) - b.cell(0, first);
            sums[c] = 0;
            used += start + c * TEAM < b.width;
        }
    }

    /* Gives this warp's part of the row's sum. */
    __device__ double add_row(const bicluster &b, size_t i, double *squares)
    {
        double start = b.cell(i, first);
        double sum = 0;

        for (unsigned c = 0; c < COLS; c++) {
            if (c < used) {
                double d = (b.cell(i, cols[c]) - start) - shifts[c];
                sum += d;
                sums[c] += d;
                *squares += d * d;
            }
        }
        return warp_sum(sum);
    }

    __device__ double col_squares() const
    {
        double squares = 0;

        for (double sum : sums)
            squares += sum * sum;
        return squares;
    }
};

static __device__ msr_sums sum_by_warp(const bicluster &b)
{
    panel<WARP, WARP_COLS> panel(b, 0);
    msr_sums sums = {};

    for (size_t i = 0; i < b.height; i++) {
        double row_sum = panel.add_row(b, i, &sums.squares);
        sums.total += row_sum;
        sums.row_squares += row_sum * row_sum;
    }
    sums.squares = warp_sum(sums.squares);
    sums.col_squares = warp_sum(panel.col_squares());
    return sums;
}

/* Warps meet once for every BLOCK rows, and then thread t gathers the sum of the t-th. */
static __device__ msr_sums sum_by_block(const bicluster &b)
{
    __shared__ double parts[BLOCK / WARP][BLOCK];
    msr_sums sums = {};

    for (size_t start = 0; start < b.width; start += BLOCK * BLOCK_COLS) {
        panel<BLOCK, BLOCK_COLS> panel(b, start);
        for (size_t top = 0; top < b.height; top += BLOCK) {
            for (size_t i = top; i < top + BLOCK && i < b.height; i++) {
                double part = panel.add_row(b, i, &sums.squares);
                if (threadIdx.x % WARP == 0)
                    parts[threadIdx.x / WARP][i - top] = part;
            }
            __syncthreads();
            if (top + threadIdx.x < b.height) {
                double sum = start ? b.per_row[top + threadIdx.x] : 0;
                for (const double *of_warp : parts)
                    sum += of_warp[threadIdx.x];
                b.per_row[top + threadIdx.x] = sum;
            }
            __syncthreads();
        }
        sums.col_squares += panel.col_squares();
    }
    for (size_t i = threadIdx.x; i < b.height; i += BLOCK) {
        sums.total += b.per_row[i];
        sums.row_squares += b.per_row[i] * b.per_row[i];
    }
    return {team_sum<BLOCK>(sums.total), team_sum<BLOCK>(sums.squares),
            team_sum<BLOCK>(sums.row_squares), team_sum<BLOCK>(sums.col_squares)};
}

struct mean {
    double sum;
    double count;

    __device__ void add(double value)
    {
        sum += isnan(value) ? 0 : value;
        count += !isnan(value);
    }
};

/*
 * As msr_by_definition. Each warp takes rows for their means,
 * and then each thread takes columns.
 */
template <unsigned TEAM> static __device__ double score_by_definition(const bicluster &b)
{
    unsigned member = threadIdx.x % TEAM;
    double origin = NAN;
    double squares = 0;
    mean overall = {};

    for (size_t cell = 0; cell < b.height * b.width && isnan(origin); cell++)
        origin = b.cell(cell / b.width, b.cols[cell % b.width]);
    for (size_t i = member / WARP; i < b.height; i += TEAM / WARP) {
        mean part = {};
        for (size_t j = member % WARP; j < b.width; j += WARP)
            part.add(b.cell(i, b.cols[j]) - origin);
        overall = {overall.sum + part.sum, overall.count + part.count};
        double row_mean = warp_sum(part.sum) / warp_sum(part.count);
        if (member % WARP == 0)
            b.per_row[i] = row_mean;
    }
    overall = {team_sum<TEAM>(overall.sum), team_sum<TEAM>(overall.count)};
    team_sync<TEAM>();

    for (size_t j = member; j < b.width; j += TEAM) {
        mean column = {};
        for (size_t i = 0; i < b.height; i++)
            column.add(b.cell(i, b.cols[j]) - origin);
        double col_effect = column.sum / column.count - overall.sum / overall.count;
        for (size_t i = 0; i < b.height; i++) {
            double value = b.cell(i, b.cols[j]);
            double residue = value - origin - b.per_row[i] - col_effect;
            squares += isnan(value) ? 0 : residue * residue;
        }
    }
    return (b.height == 1 || b.width == 1 ? 0 : team_sum<TEAM>(squares)) / overall.count;
}

/* Scores the biclusters that suit this size of team. The lists start at starts[0]. */
template <unsigned TEAM>
static __global__ void __launch_bounds__(BLOCK)
    msr_kernel(const double *values, const int32_t *units, size_t stride, double scale,
               const size_t *row_starts, const uint32_t *rows, const size_t *col_starts,
               const uint32_t *cols, size_t count, double *scratch, double *scores)
{
    size_t k = team_item<TEAM>();
    if (k >= count)
        return;
    bicluster b = {values,
                   units,
                   stride,
                   rows + (row_starts[k] - row_starts[0]),
                   cols + (col_starts[k] - col_starts[0]),
                   row_starts[k + 1] - row_starts[k],
                   col_starts[k + 1] - col_starts[k],
                   scratch + (row_starts[k] - row_starts[0])};
    if (suits_a_warp(b.height, b.width) != (TEAM == WARP))
        return;

    double score = NAN;
    if (b.height && b.width) {
        score = msr_from_sums(TEAM == WARP ? sum_by_warp(b) : sum_by_block(b), double(b.height),
                              double(b.width), scale);
        if (isnan(score))
            score = score_by_definition<TEAM>(b) / (scale * scale);
    }
    if (threadIdx.x % TEAM == 0)
        scores[k] = score;
}

static size_t members(const index_lists &lists, size_t first, size_t count)
{
    return lists.starts[first + count] - lists.starts[first];
}

static size_t chunk_bytes(const void *context, size_t first, size_t count)
{
    const msr_job *job = static_cast<const msr_job *>(context);

    return members(job->rows, first, count) * (sizeof(uint32_t) + sizeof(double)) +
           members(job->cols, first, count) * sizeof(uint32_t) +
           (count + 1) * (2 * sizeof(size_t) + sizeof(double) + sizeof(int64_t) + sizeof(bool));
}

/* With seeds, the indices are only given their room. */
static device_lists send_lists(lane *lane, const index_lists &lists, size_t first, size_t count,
                               bool seeded)
{
    const size_t *starts = lane_send(lane, lists.starts + first, count + 1);
    size_t size = members(lists, first, count);

    return {starts, seeded ? lane_take<uint32_t>(lane, size)
                           : lane_send(lane, lists.indices + lists.starts[first], size)};
}

static void submit_chunk(const void *context, size_t first, size_t count, lane *lane)
{
    const msr_job *job = static_cast<const msr_job *>(context);
    device_lists rows = send_lists(lane, job->rows, first, count, job->seeds);
    device_lists cols = send_lists(lane, job->cols, first, count, job->seeds);
    double *scratch = lane_take<double>(lane, members(job->rows, first, count));
    double *scores = lane_expect(lane, job->scores + first, count);
    const double *values = lane_resident<double>(lane, MSR_VALUES);
    const int32_t *units = lane_resident<int32_t>(lane, MSR_UNITS);
    size_t small = 0;

    for (size_t k = first; k < first + count; k++)
        small += suits_a_warp(list_size(job->rows, k), list_size(job->cols, k));
    if (job->seeds)
        cover_expand_on(lane, job->matrix->bits, lane_send(lane, job->seeds + first, count), count,
                        rows, cols, lane_expect(lane, job->sound + first, count));
    if (small)
        LANE_LAUNCH(lane, msr_kernel<WARP>, count * WARP, values, units, job->matrix->cols,
                    job->matrix->scale, rows.starts, rows.indices, cols.starts, cols.indices, count,
                    scratch, scores);
    if (small < count)
        LANE_LAUNCH(lane, msr_kernel<BLOCK>, count * BLOCK, values, units, job->matrix->cols,
                    job->matrix->scale, rows.starts, rows.indices, cols.starts, cols.indices, count,
                    scratch, scores);
}

bool msr_score_gpu(devices *devices, const msr_job *job, ticket *ticket)
{
    return devices_submit(devices, {job, job->count, chunk_bytes, submit_chunk}, ticket);
}
