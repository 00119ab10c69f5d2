/*
 * The dense product. A block makes one tile of `out`. It goes through the depth in slices, which it
 * stages in shared memory, and each of its threads keeps 8 x 8 sums in registers. Every sum takes
 * its terms in the order and in the bands of product.h.
 */
#include "kernels/device.cuh"

extern "C" {
#include "kernels/product.h"
}

constexpr unsigned TILE_ROWS = 64, TILE_COLUMNS = 128, SLICE = 16;

/* A thread has two runs of rows and two of columns. A run is one read of shared memory. */
constexpr unsigned RUN = 4, OWN = 2 * RUN;
constexpr unsigned THREADS_ACROSS = TILE_COLUMNS / OWN;
constexpr unsigned TILE_THREADS = TILE_ROWS / OWN * THREADS_ACROSS;

static_assert(PRODUCT_BAND % SLICE == 0, "a band ends with a slice");

/* Either factor. Its lines are the rows of `left`, or the columns of `right`. */
struct operand {
    const float *cells;
    const uint32_t *picks;
    size_t lines, line_step, depth_step;

    __host__ __device__ const float *at(size_t line, size_t k) const
    {
        return cells + line * line_step + (picks ? picks[k] : k) * depth_step;
    }
};

/* Its rows are a run longer than they need be, which spreads a column over the banks. */
template <unsigned LINES> struct alignas(RUN * sizeof(float)) slice {
    float cells[SLICE][LINES + RUN];
};

/* A thread's share of a slice. Neighbouring threads read neighbouring cells, in either layout. */
template <unsigned LINES> struct share {
    static constexpr unsigned COUNT = SLICE * LINES / TILE_THREADS;
    float cells[COUNT];
    unsigned line, k;         /* of the first */
    unsigned line_gap, k_gap; /* from one to the next */

    __device__ explicit share(const operand &from)
    {
        bool by_line = from.depth_step == 1;

        line = by_line ? threadIdx.x / SLICE : threadIdx.x % LINES;
        k = by_line ? threadIdx.x % SLICE : threadIdx.x / LINES;
        line_gap = by_line ? TILE_THREADS / SLICE : 0;
        k_gap = by_line ? 0 : TILE_THREADS / LINES;
    }

    /* Past the edges there are zeros, which change no sum. */
    __device__ void read(const operand &from, size_t first_line, size_t first_k, size_t depth)
    {
        for (unsigned i = 0; i < COUNT; i++) {
            size_t own_line = first_line + line + i * line_gap, own_k = first_k + k + i * k_gap;
            cells[i] = own_line < from.lines && own_k < depth ? *from.at(own_line, own_k) : 0;
        }
    }

    __device__ void stage(slice<LINES> &to) const
    {
        for (unsigned i = 0; i < COUNT; i++)
            to.cells[k + i * k_gap][line + i * line_gap] = cells[i];
    }
};

/* Where in the tile a thread's row or column `i` is. */
template <unsigned LINES> static __device__ unsigned own_line(unsigned thread, unsigned i)
{
    return i / RUN * (LINES / 2) + thread * RUN + i % RUN;
}

template <bool FUSED>
static __device__ void add_slice(float (&sums)[OWN][OWN], const slice<TILE_ROWS> &left,
                                 const slice<TILE_COLUMNS> &right)
{
    for (unsigned k = 0; k < SLICE; k++) {
        float a[OWN], b[OWN];
        for (unsigned i = 0; i < OWN; i++) {
            a[i] = left.cells[k][own_line<TILE_ROWS>(threadIdx.x / THREADS_ACROSS, i)];
            b[i] = right.cells[k][own_line<TILE_COLUMNS>(threadIdx.x % THREADS_ACROSS, i)];
        }
        for (unsigned i = 0; i < OWN; i++)
            for (unsigned j = 0; j < OWN; j++)
                sums[i][j] = FUSED ? fmaf(a[i], b[j], sums[i][j]) : a[i] * b[j] + sums[i][j];
    }
}

/* `out` is the tile's corner, from which the product has so many more rows and columns. */
static __device__ void end_band(const float (&sums)[OWN][OWN], float *out, size_t stride,
                                size_t rows, size_t columns, bool add)
{
    for (unsigned i = 0; i < OWN; i++) {
        unsigned row = own_line<TILE_ROWS>(threadIdx.x / THREADS_ACROSS, i);
        for (unsigned j = 0; j < OWN; j++) {
            unsigned column = own_line<TILE_COLUMNS>(threadIdx.x % THREADS_ACROSS, j);
            if (row < rows && column < columns)
                out[row * stride + column] = sums[i][j] + (add ? out[row * stride + column] : 0);
        }
    }
}

/* The next slice is on its way into registers while this one is multiplied. */
template <bool FUSED>
static __global__ void __launch_bounds__(TILE_THREADS)
    tile_kernel(operand left, operand right, size_t depth, float *out)
{
    __shared__ slice<TILE_ROWS> left_slice;
    __shared__ slice<TILE_COLUMNS> right_slice;
    size_t down = (left.lines + TILE_ROWS - 1) / TILE_ROWS;
    size_t row = blockIdx.x % down * TILE_ROWS, column = blockIdx.x / down * TILE_COLUMNS;
    share<TILE_ROWS> left_share(left);
    share<TILE_COLUMNS> right_share(right);

    left_share.read(left, row, 0, depth);
    right_share.read(right, column, 0, depth);
    for (size_t band = 0; !band || band < depth; band += PRODUCT_BAND) {
        float sums[OWN][OWN] = {};
        for (size_t k = band; k < min(band + PRODUCT_BAND, depth); k += SLICE) {
            left_share.stage(left_slice);
            right_share.stage(right_slice);
            __syncthreads();
            left_share.read(left, row, k + SLICE, depth);
            right_share.read(right, column, k + SLICE, depth);
            add_slice<FUSED>(sums, left_slice, right_slice);
            __syncthreads();
        }
        end_band(sums, out + row * right.lines + column, right.lines, left.lines - row,
                 right.lines - column, band > 0);
    }
}

/* A run of the lines of a factor on the host. */
struct side {
    operand host;
    size_t first;
    const float *kept; /* the host's copy of resident 0, if the factor lies in it */

    side part(size_t from, size_t count) const
    {
        side cut = *this;

        cut.first += from;
        cut.host.cells += from * host.line_step;
        cut.host.lines = count;
        return cut;
    }

    size_t bytes(size_t depth) const
    {
        return depth * (!kept ? host.lines * sizeof(float) : host.picks ? sizeof(uint32_t) : 0);
    }
};

/* Sends the cells without gaps, in the layout that they have. */
static operand send_cells(queue *queue, const operand &host, size_t depth)
{
    float *staged = queue_staging<float>(queue);
    bool by_line = host.depth_step == 1 && !host.picks;

    for (size_t line = 0; by_line && line < host.lines; line++)
        memcpy(staged + line * depth, host.at(line, 0), depth * sizeof(float));
    for (size_t k = 0; !by_line && k < depth; k++) {
        const float *cells = host.at(0, k);
        for (size_t line = 0; line < host.lines; line++)
            staged[k * host.lines + line] = cells[line * host.line_step];
    }
    return {queue_send(queue, staged, host.lines * depth), nullptr, host.lines, by_line ? depth : 1,
            by_line ? 1 : host.lines};
}

static operand send_side(queue *queue, const side &side, size_t depth)
{
    operand found = side.host;

    if (!side.kept)
        return send_cells(queue, side.host, depth);
    found.cells = queue_resident<float>(queue, 0) + (side.host.cells - side.kept);
    found.picks = found.picks ? queue_send(queue, found.picks, depth) : nullptr;
    return found;
}

/* A task's items are the lines of the longer side. Each chunk has all of the other's. */
struct panel {
    const product *whole;
    side sides[2];
    unsigned longer;

    panel chunk(size_t first, size_t count) const
    {
        panel cut = *this;

        cut.sides[longer] = sides[longer].part(first, count);
        return cut;
    }
};

static size_t chunk_bytes(const void *context, size_t first, size_t count)
{
    panel chunk = static_cast<const panel *>(context)->chunk(first, count);
    const auto &[left, right] = chunk.sides;

    return left.bytes(chunk.whole->depth) + right.bytes(chunk.whole->depth) +
           left.host.lines * right.host.lines * sizeof(float);
}

static void submit_chunk(const void *context, size_t first, size_t count, queue *queue)
{
    panel chunk = static_cast<const panel *>(context)->chunk(first, count);
    const product *whole = chunk.whole;
    operand left = send_side(queue, chunk.sides[0], whole->depth);
    operand right = send_side(queue, chunk.sides[1], whole->depth);
    float *corner = whole->out + chunk.sides[0].first * whole->out_stride + chunk.sides[1].first;
    float *out = queue_receive_rows(queue, corner, left.lines, right.lines, whole->out_stride);
    size_t tiles = divide_up(left.lines, TILE_ROWS) * divide_up(right.lines, TILE_COLUMNS);
    auto tile_form = simd_level() == SIMD_SCALAR ? tile_kernel<false> : tile_kernel<true>;

    QUEUE_LAUNCH_BY(queue, tile_form, tiles * TILE_THREADS, TILE_THREADS, left, right, whole->depth,
                    out);
}

/* The shorter side is cut too, so that it leaves room in a chunk for a whole tile of the longer. */
bool product_gpu(devices *devices, const void *job, fence *fence)
{
    const auto &[whole, left_kept, right_kept] = *static_cast<const product_job *>(job);
    size_t columns = product_padded(whole->columns);
    panel all = {
        whole,
        {{{whole->left, nullptr, whole->rows, whole->row_step, whole->depth_step}, 0, left_kept},
         {{whole->right, whole->picks, columns, 1, whole->right_stride}, 0, right_kept}},
        columns > whole->rows,
    };
    const side &shorter = all.sides[!all.longer];
    size_t line_bytes = ((shorter.kept ? 0 : whole->depth) + TILE_COLUMNS) * sizeof(float);
    size_t step = max(devices_chunk_bytes(devices) / 2 / line_bytes, size_t(1));

    for (size_t first = 0; first < shorter.host.lines; first += step) {
        panel part = all;
        part.sides[!all.longer] = shorter.part(first, min(step, shorter.host.lines - first));
        if (!devices_submit(devices,
                            {&part, all.sides[all.longer].host.lines, chunk_bytes, submit_chunk},
                            fence))
            return false;
    }
    return true;
}
