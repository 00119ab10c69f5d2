/*
 * A warp for each pair. Its threads lie across the words of the cover, so together they read whole
 * strips, and each stops as soon as its own 64 rows are all ruled out.
 */
#include "kernels/cover.cuh"

#include "kernels/team.cuh"

struct shape {
    size_t rows;
    size_t cols;
    size_t words;
};

/* The bitsets that a pair of rows gives, a word at a time. Words past the end are 0. */
struct seeded {
    shape size;
    const uint64_t *by_band;
    const uint64_t *anchor;
    const uint64_t *partner;

    __device__ seeded(const uint64_t *by_row, const uint64_t *strips, shape matrix, int64_t seed)
        : size(matrix), by_band(strips), anchor(by_row + size_t(seed) / size.rows * size.words),
          partner(by_row + size_t(seed) % size.rows * size.words)
    {
    }

    __device__ uint64_t pattern(size_t w) const
    {
        return w < size.words ? anchor[w] & partner[w] : 0;
    }

    __device__ uint64_t cover(size_t w) const
    {
        if (w * 64 >= size.rows)
            return 0;
        const uint64_t *strips = by_band + w / BAND_WORDS * size.cols * BAND_WORDS + w % BAND_WORDS;
        uint64_t rows =
            size.rows - w * 64 >= 64 ? ~uint64_t(0) : (uint64_t(1) << size.rows % 64) - 1;
        for (size_t p = 0; p < size.words && rows; p++)
            for (uint64_t cols = pattern(p); cols && rows; cols &= cols - 1)
                rows &= strips[(p * 64 + first_one(cols)) * BAND_WORDS];
        return rows;
    }

    static __device__ unsigned first_one(uint64_t word)
    {
        return unsigned(__ffsll(static_cast<long long>(word)) - 1);
    }
};

static __global__ void __launch_bounds__(BLOCK)
    count_kernel(const uint64_t *by_row, const uint64_t *by_band, shape size, const int64_t *seeds,
                 size_t count, uint32_t *sizes, uint32_t *widths)
{
    size_t k = team_item<WARP>();
    if (k >= count)
        return;
    seeded pair(by_row, by_band, size, seeds[k]);
    unsigned long long both = 0; /* the two counts share one sum */

    for (size_t w = threadIdx.x % WARP; w * 64 < size.rows; w += WARP)
        both += unsigned(__popcll(pair.cover(w)));
    for (size_t w = threadIdx.x % WARP; w < size.words; w += WARP)
        both += static_cast<unsigned long long>(__popcll(pair.pattern(w))) << 32;
    both = warp_sum(both);
    if (threadIdx.x % WARP == 0) {
        sizes[k] = uint32_t(both);
        widths[k] = uint32_t(both >> 32);
    }
}

/* Lists the ones of a bitset into `room` places, and says whether that was just enough. */
template <bool ROWS>
static __device__ bool list_ones(const seeded &pair, uint32_t *out, size_t room)
{
    unsigned member = threadIdx.x % WARP;
    size_t bits = ROWS ? pair.size.rows : pair.size.cols;
    size_t listed = 0;

    for (size_t first = 0; first * 64 < bits; first += WARP) {
        size_t w = first + member;
        uint64_t word = ROWS ? pair.cover(w) : pair.pattern(w);
        unsigned own = unsigned(__popcll(word));
        unsigned through = warp_running_sum(own);
        for (size_t at = listed + through - own; word && at < room; word &= word - 1)
            out[at++] = uint32_t(w * 64 + seeded::first_one(word));
        listed += __shfl_sync(WHOLE_WARP, through, WARP - 1);
    }
    for (size_t at = listed + member; at < room; at += WARP)
        out[at] = uint32_t(bits - 1);
    return listed == room;
}

static __global__ void __launch_bounds__(BLOCK)
    expand_kernel(const uint64_t *by_row, const uint64_t *by_band, shape size, const int64_t *seeds,
                  size_t count, const size_t *row_starts, uint32_t *rows, const size_t *col_starts,
                  uint32_t *cols, bool *valid)
{
    size_t k = team_item<WARP>();
    if (k >= count)
        return;
    seeded pair(by_row, by_band, size, seeds[k]);
    bool rows_fit = list_ones<true>(pair, rows + (row_starts[k] - row_starts[0]),
                                    row_starts[k + 1] - row_starts[k]);
    bool cols_fit = list_ones<false>(pair, cols + (col_starts[k] - col_starts[0]),
                                     col_starts[k + 1] - col_starts[k]);

    if (threadIdx.x % WARP == 0)
        valid[k] = rows_fit && cols_fit;
}

void cover_expand_on(queue *queue, const bit_matrix *matrix, const int64_t *seeds, size_t count,
                     device_lists rows, device_lists cols, bool *valid)
{
    shape size = {matrix->rows, matrix->cols, matrix->words};

    QUEUE_LAUNCH(queue, expand_kernel, count * WARP, queue_resident<uint64_t>(queue, COVER_BY_ROW),
                 queue_resident<uint64_t>(queue, COVER_BY_BAND), size, seeds, count, rows.starts,
                 rows.indices, cols.starts, cols.indices, valid);
}

static size_t chunk_bytes(const void *, size_t, size_t count)
{
    return count * (sizeof(int64_t) + 2 * sizeof(uint32_t));
}

static void submit_chunk(const void *context, size_t first, size_t count, queue *queue)
{
    const count_job *job = static_cast<const count_job *>(context);
    shape size = {job->matrix->rows, job->matrix->cols, job->matrix->words};
    const int64_t *seeds = queue_send(queue, job->seeds + first, count);
    uint32_t *sizes = queue_receive(queue, job->sizes + first, count);
    uint32_t *widths = queue_receive(queue, job->widths + first, count);

    QUEUE_LAUNCH(queue, count_kernel, count * WARP, queue_resident<uint64_t>(queue, COVER_BY_ROW),
                 queue_resident<uint64_t>(queue, COVER_BY_BAND), size, seeds, count, sizes, widths);
}

bool cover_count_gpu(devices *devices, const count_job *job, fence *fence)
{
    return devices_submit(devices, {job, job->count, chunk_bytes, submit_chunk}, fence);
}
