/*
 * A warp sums a panel: up to 128 of a bicluster's columns. Its threads lie across them, so a row is
 * read at once and each column's sum stays in a register. A narrow bicluster is one panel. The
 * panels of wide ones go down the matrix together, 32 to a block, and share its rows in the L1
 * cache.
 */
#include <math.h>

#include "kernels/cover.cuh"
#include "kernels/team.cuh"

extern "C" {
#include "kernels/msr.h"
}

/* A thread's columns. With more, 32 warps would not fit in one block's registers. */
constexpr unsigned MOST_COLS = 4;
constexpr size_t PANEL = WARP * MOST_COLS;

/* A chunk's biclusters, on the device. Each has a stretch of the scratch. */
struct chunk {
    const double *values;
    const int32_t *fixed; /* one of the two is NULL */
    uint32_t stride;
    device_lists rows;
    device_lists cols;
    const size_t *scratch_starts; /* NULL if all are narrow: then it goes by the rows' */
    double *scratch;
};

static __host__ __device__ bool is_narrow(size_t height, size_t width)
{
    return width <= PANEL || !height;
}

static __host__ __device__ size_t panels_across(size_t width)
{
    return (width + PANEL - 1) / PANEL;
}

/* A wide bicluster's panels each leave their row sums there, and then these two. */
enum { PANEL_SQUARES, PANEL_COL_SQUARES, PANEL_EXTRAS };

static size_t scratch_size(size_t height, size_t width)
{
    return is_narrow(height, width) ? height : panels_across(width) * (height + PANEL_EXTRAS);
}

struct bicluster {
    const chunk &all;
    const uint32_t *rows;
    const uint32_t *cols;
    size_t height;
    size_t width;
    double *scratch;

    __device__ bicluster(const chunk &among, size_t k)
        : all(among), rows(all.rows.indices + (all.rows.starts[k] - all.rows.starts[0])),
          cols(all.cols.indices + (all.cols.starts[k] - all.cols.starts[0])),
          height(all.rows.starts[k + 1] - all.rows.starts[k]),
          width(all.cols.starts[k + 1] - all.cols.starts[k]),
          scratch(all.scratch +
                  (all.scratch_starts ? all.scratch_starts[k] : size_t(rows - all.rows.indices)))
    {
    }

    __device__ size_t row_start(size_t i) const
    {
        return size_t(rows[i]) * all.stride;
    }

    __device__ double cell(size_t i, size_t col) const
    {
        size_t place = row_start(i) + col;

        return all.fixed ? all.fixed[place] : all.values[place];
    }

    __device__ double *of_panel(size_t panel) const
    {
        return scratch + panel * (height + PANEL_EXTRAS);
    }
};

/* One thread's columns of a panel. Those past the last stand for the first, whose d is 0. */
template <typename Cell, unsigned COLS> struct panel {
    uint32_t first;
    uint32_t cols[COLS];
    Cell shifts[COLS];
    double sums[COLS] = {};
    double squares = 0;

    __device__ panel(const bicluster &b, const Cell *top_row, size_t start) : first(b.cols[0])
    {
        for (unsigned c = 0; c < COLS; c++) {
            size_t j = start + c * WARP + threadIdx.x % WARP;
            cols[c] = b.cols[j < b.width ? j : 0];
            shifts[c] = top_row[cols[c]] - top_row[first];
        }
    }

    /* Gives the sum of the row at band[offset]. Offsets of 32 bits save a register a column. */
    __device__ double add_row(const Cell *band, uint32_t offset)
    {
        Cell start = __ldg(&band[offset + first]);
        Cell cells[COLS];
        double sum = 0;

        for (unsigned c = 0; c < COLS; c++)
            cells[c] = __ldg(&band[offset + cols[c]]);
        for (unsigned c = 0; c < COLS; c++) {
            double d = (cells[c] - start) - shifts[c];
            sum = c ? sum + d : d;
            sums[c] += d;
            squares = fma(d, d, squares);
        }
        return warp_sum(sum);
    }

    __device__ double col_squares() const
    {
        double total = 0;

        for (double sum : sums)
            total += sum * sum;
        return warp_sum(total);
    }
};

template <unsigned COLS, typename Cell>
static __device__ msr_sums sum_narrow(const bicluster &b, const Cell *cells)
{
    panel<Cell, COLS> panel(b, cells + b.row_start(0), 0);
    msr_sums sums = {};

    for (size_t i = 0; i < b.height; i++) {
        double row_sum = panel.add_row(cells + b.row_start(i), 0);
        sums.total += row_sum;
        sums.row_squares += row_sum * row_sum;
    }
    sums.squares = warp_sum(panel.squares);
    sums.col_squares = panel.col_squares();
    return sums;
}

template <typename Cell>
static __device__ msr_sums sum_by_warp(const bicluster &b, const Cell *cells)
{
    if (b.width <= WARP)
        return sum_narrow<1>(b, cells);
    return b.width <= 2 * WARP ? sum_narrow<2>(b, cells) : sum_narrow<MOST_COLS>(b, cells);
}

static __device__ msr_sums join_panels(const bicluster &b)
{
    size_t panels = panels_across(b.width);
    msr_sums sums = {};

    for (size_t i = threadIdx.x; i < b.height; i += BLOCK) {
        double row_sum = 0;
        for (size_t p = 0; p < panels; p++)
            row_sum += b.of_panel(p)[i];
        sums.total += row_sum;
        sums.row_squares += row_sum * row_sum;
    }
    for (size_t p = threadIdx.x; p < panels; p += BLOCK) {
        sums.squares += b.of_panel(p)[b.height + PANEL_SQUARES];
        sums.col_squares += b.of_panel(p)[b.height + PANEL_COL_SQUARES];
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

/* As msr_by_definition. Each warp takes rows for their means, and then each thread columns. */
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
            b.scratch[i] = row_mean;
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
            double residue = value - origin - b.scratch[i] - col_effect;
            squares += isnan(value) ? 0 : residue * residue;
        }
    }
    return (b.height == 1 || b.width == 1 ? 0 : team_sum<TEAM>(squares)) / overall.count;
}

/* The warps of a block of panels wait for each other about once in SYNC_ROWS rows. */
constexpr unsigned PANELS_PER_BLOCK = 32;
constexpr unsigned PANEL_BLOCK = PANELS_PER_BLOCK * WARP;
constexpr size_t SYNC_ROWS = 16;

/* A warp's work: the panel of this number, in a wide bicluster. */
struct panel_id {
    uint32_t bicluster;
    uint32_t panel;
};

/* A block takes the matrix band by band. Spare warps repeat the last panel. */
template <typename Cell>
static __global__ void __launch_bounds__(PANEL_BLOCK, 1)
    panel_kernel(chunk all, const Cell *cells, uint32_t rows, uint32_t band, const panel_id *panels,
                 size_t count)
{
    size_t number = size_t(blockIdx.x) * PANELS_PER_BLOCK + threadIdx.x / WARP;
    panel_id own = panels[min(number, count - 1)];
    bicluster b(all, own.bicluster);
    panel<Cell, MOST_COLS> panel(b, cells + b.row_start(0), own.panel * PANEL);
    bool writes = number < count && threadIdx.x % WARP == 0;
    double *out = b.of_panel(own.panel);
    uint32_t height = uint32_t(b.height);
    uint32_t row = b.rows[0];

    for (uint32_t top = 0, bottom, i = 0; top < rows; top = bottom) {
        for (bottom = top + min(band, rows - top); row < bottom; i++) {
            uint32_t offset = (row - top) * all.stride;
            row = i + 1 < height ? b.rows[i + 1] : UINT32_MAX;
            double sum = panel.add_row(cells, offset);
            if (writes)
                out[i] = sum;
        }
        cells += size_t(bottom - top) * all.stride;
        __syncthreads();
    }
    double squares = warp_sum(panel.squares);
    double col_squares = panel.col_squares();
    if (writes) {
        out[height + PANEL_SQUARES] = squares;
        out[height + PANEL_COL_SQUARES] = col_squares;
    }
}

/* Warps score the narrow biclusters, and blocks the wide ones, once their panels are summed. */
template <unsigned TEAM>
static __global__ void __launch_bounds__(BLOCK)
    msr_kernel(chunk all, size_t count, double scale, double *scores)
{
    size_t k = team_item<TEAM>();
    if (k >= count)
        return;
    bicluster b(all, k);
    if (is_narrow(b.height, b.width) != (TEAM == WARP))
        return;

    double score = NAN;
    if (b.height && b.width) {
        msr_sums sums = TEAM == BLOCK ? join_panels(b)
                        : all.fixed   ? sum_by_warp(b, all.fixed)
                                      : sum_by_warp(b, all.values);
        score = msr_from_sums(sums, double(b.height), double(b.width), scale);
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

/* What the host must know of a chunk to lay it out. */
struct chunk_sizes {
    size_t scratch = 0;
    size_t wide = 0;
    size_t wide_rows = 0;
    size_t panels = 0;

    chunk_sizes(const msr_job *job, size_t first, size_t count)
    {
        for (size_t k = first; k < first + count; k++) {
            size_t height = list_size(job->rows, k);
            size_t width = list_size(job->cols, k);
            scratch += scratch_size(height, width);
            if (is_narrow(height, width))
                continue;
            wide++;
            wide_rows += height;
            panels += panels_across(width);
        }
    }
};

static size_t chunk_bytes(const void *context, size_t first, size_t count)
{
    const msr_job *job = static_cast<const msr_job *>(context);
    chunk_sizes sizes(job, first, count);

    return (members(job->rows, first, count) + members(job->cols, first, count)) *
               sizeof(uint32_t) +
           sizes.scratch * sizeof(double) + sizes.panels * sizeof(panel_id) +
           (count + 1) * (3 * sizeof(size_t) + sizeof(double) + sizeof(int64_t) + sizeof(bool));
}

/* With seeds, the indices are only given their room. */
static device_lists send_lists(queue *queue, const index_lists &lists, size_t first, size_t count,
                               bool seeded)
{
    const size_t *starts = queue_send(queue, lists.starts + first, count + 1);
    size_t size = members(lists, first, count);

    return {starts, seeded ? queue_allocate<uint32_t>(queue, size)
                           : queue_send(queue, lists.indices + lists.starts[first], size)};
}

static const size_t *send_scratch_starts(queue *queue, const msr_job *job, size_t first,
                                         size_t count)
{
    size_t *starts = queue_staging<size_t>(queue);

    for (size_t k = 0, start = 0; k < count; k++) {
        starts[k] = start;
        start += scratch_size(list_size(job->rows, first + k), list_size(job->cols, first + k));
    }
    return queue_send(queue, starts, count);
}

/* All first panels, then all second ones: those of one number cover much the same columns. */
static const panel_id *send_panels(queue *queue, const msr_job *job, size_t first, size_t count,
                                   const chunk_sizes &sizes)
{
    panel_id *panels = queue_staging<panel_id>(queue);
    panel_id *end = panels;

    for (uint32_t k = 0; k < count; k++)
        if (!is_narrow(list_size(job->rows, first + k), list_size(job->cols, first + k)))
            *end++ = {k, 0};
    for (const panel_id *done = panels; done < end; done++)
        if (done->panel + 1 < panels_across(list_size(job->cols, first + done->bicluster)))
            *end++ = {done->bicluster, done->panel + 1};
    return queue_send(queue, panels, sizes.panels);
}

static void sum_panels(queue *queue, const chunk &all, uint32_t rows, const panel_id *panels,
                       const chunk_sizes &sizes)
{
    uint32_t band = uint32_t(
        min(rows * SYNC_ROWS * sizes.wide / sizes.wide_rows, size_t(UINT32_MAX / all.stride)));
    size_t threads = sizes.panels * WARP;

    if (all.fixed)
        QUEUE_LAUNCH_BY(queue, panel_kernel<int32_t>, threads, PANEL_BLOCK, all, all.fixed, rows,
                        band, panels, sizes.panels);
    else
        QUEUE_LAUNCH_BY(queue, panel_kernel<double>, threads, PANEL_BLOCK, all, all.values, rows,
                        band, panels, sizes.panels);
}

static void submit_chunk(const void *context, size_t first, size_t count, queue *queue)
{
    const msr_job *job = static_cast<const msr_job *>(context);
    const msr_matrix *matrix = job->matrix;
    chunk_sizes sizes(job, first, count);
    chunk all = {queue_resident<double>(queue, MSR_VALUES),
                 queue_resident<int32_t>(queue, MSR_FIXED),
                 uint32_t(matrix->cols),
                 send_lists(queue, job->rows, first, count, job->seeds),
                 send_lists(queue, job->cols, first, count, job->seeds),
                 sizes.wide ? send_scratch_starts(queue, job, first, count) : nullptr,
                 queue_allocate<double>(queue, sizes.scratch)};
    const panel_id *panels = sizes.wide ? send_panels(queue, job, first, count, sizes) : nullptr;
    double *scores = queue_receive(queue, job->scores + first, count);

    if (job->seeds)
        cover_expand_on(queue, matrix->bits, queue_send(queue, job->seeds + first, count), count,
                        all.rows, all.cols, queue_receive(queue, job->valid + first, count));
    if (sizes.wide < count)
        QUEUE_LAUNCH(queue, msr_kernel<WARP>, count * WARP, all, count, matrix->scale, scores);
    if (sizes.wide) {
        sum_panels(queue, all, uint32_t(matrix->rows), panels, sizes);
        QUEUE_LAUNCH(queue, msr_kernel<BLOCK>, count * BLOCK, all, count, matrix->scale, scores);
    }
}

bool msr_score_gpu(devices *devices, const msr_job *job, fence *fence)
{
    return devices_submit(devices, {job, job->count, chunk_bytes, submit_chunk}, fence);
}
