/*
 * The best partner of each bit row. A warp takes one row through all the blocks. A thread's word of
 * a block's column has the bytes of four rows, so one addition counts for all four.
 */
#include "kernels/team.cuh"

extern "C" {
#include "kernels/modules.h"
}

constexpr unsigned THREAD_ROWS = PARTNER_BLOCK / WARP;

static_assert(THREAD_ROWS == sizeof(uint32_t), "a thread's rows fill a word");

static __device__ void count_shared(unsigned (&shared)[THREAD_ROWS], const bit_rows &rows,
                                    size_t row, size_t block)
{
    const uint32_t *words =
        reinterpret_cast<const uint32_t *>(rows.blocks + block * rows.cols) + threadIdx.x % WARP;

    for (size_t k = rows.starts[row], end = rows.starts[row + 1]; k < end;) {
        uint32_t bytes = 0;
        for (size_t stop = min(k + UINT8_MAX, end); k < stop; k++)
            bytes += words[size_t(rows.ones[k]) * WARP];
        for (unsigned i = 0; i < THREAD_ROWS; i++)
            shared[i] += bytes >> 8 * i & UINT8_MAX;
    }
}

static __global__ void __launch_bounds__(BLOCK)
    partners_kernel(bit_rows rows, size_t first, size_t count, partner *partners)
{
    size_t row = first + team_item<WARP>();
    partner best = {};

    if (team_item<WARP>() >= count)
        return;
    for (size_t block = 0; block < rows.count; block += PARTNER_BLOCK) {
        unsigned shared[THREAD_ROWS] = {};
        count_shared(shared, rows, row, block);
        for (unsigned i = 0; i < THREAD_ROWS; i++) {
            size_t other = block + threadIdx.x % WARP * THREAD_ROWS + i;
            if (other != row && other < rows.count)
                partner_offer(&best, {bit_rows_phi(float(rows.cols), float(shared[i]),
                                                   rows.sizes[row] * rows.sizes[other],
                                                   rows.scales[row] * rows.scales[other]),
                                      uint32_t(other)});
        }
    }
    for (int distance = WARP / 2; distance; distance /= 2)
        partner_offer(&best, {__shfl_xor_sync(WHOLE_WARP, best.phi, distance),
                              __shfl_xor_sync(WHOLE_WARP, best.row, distance)});
    if (threadIdx.x % WARP == 0)
        partners[team_item<WARP>()] = best;
}

/* The rows of a chunk fill a card, and there are enough chunks for several. */
constexpr size_t CHUNK_ROWS = 4096;

static size_t chunk_bytes(const void *, size_t, size_t count)
{
    return count > CHUNK_ROWS ? SIZE_MAX : count * sizeof(partner);
}

static void submit_chunk(const void *context, size_t first, size_t count, queue *queue)
{
    const partners_job *job = static_cast<const partners_job *>(context);
    partner *partners = queue_receive(queue, job->partners + first, count);
    bit_rows rows = {
        job->rows->count,
        job->rows->cols,
        queue_resident<size_t>(queue, BIT_ROW_STARTS),
        queue_resident<uint32_t>(queue, BIT_ROW_ONES),
        queue_resident<uint8_t>(queue, BIT_ROW_BLOCKS),
        queue_resident<float>(queue, BIT_ROW_SIZES),
        queue_resident<float>(queue, BIT_ROW_SCALES),
    };

    QUEUE_LAUNCH(queue, partners_kernel, count * WARP, rows, first, count, partners);
}

bool partners_find_gpu(devices *devices, const void *job, fence *fence)
{
    size_t count = static_cast<const partners_job *>(job)->rows->count;

    return devices_submit(devices, {job, count, chunk_bytes, submit_chunk}, fence);
}
