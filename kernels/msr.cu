/*
 * A narrow bicluster is one panel, and gets a warp. The panels of wide ones go down the matrix
 * together, 32 to a block, and find each other's rows in the L1 cache.
 */
#include "kernels/msr.cuh"

/* The warps of a convoy wait for each other about once in PACE rows. */
constexpr unsigned CONVOY = 32;
constexpr unsigned CONVOY_THREADS = CONVOY * WARP;
constexpr size_t PACE = 16;

/* A warp's work: the panel of this number, in a wide bicluster. */
struct assignment {
    uint32_t bicluster;
    uint32_t panel;
};

/* A block is a convoy, and takes the matrix band by band. Spare warps repeat the last panel. */
template <typename Cell>
static __global__ void __launch_bounds__(CONVOY_THREADS, 1)
    panel_kernel(chunk all, const Cell *cells, uint32_t rows, uint32_t band,
                 const assignment *panels, size_t count)
{
    size_t number = size_t(blockIdx.x) * CONVOY + threadIdx.x / WARP;
    assignment own = panels[min(number, count - 1)];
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
                        : all.units   ? sum_by_warp(b, all.units)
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
struct survey {
    size_t scratch = 0;
    size_t wide = 0;
    size_t wide_rows = 0;
    size_t panels = 0;

    survey(const msr_job *job, size_t first, size_t count)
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
    survey needs(job, first, count);

    return (members(job->rows, first, count) + members(job->cols, first, count)) *
               sizeof(uint32_t) +
           needs.scratch * sizeof(double) + needs.panels * sizeof(assignment) +
           (count + 1) * (3 * sizeof(size_t) + sizeof(double) + sizeof(int64_t) + sizeof(bool));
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

static const size_t *send_scratch_starts(lane *lane, const msr_job *job, size_t first, size_t count)
{
    size_t *starts = lane_draft<size_t>(lane);

    for (size_t k = 0, start = 0; k < count; k++) {
        starts[k] = start;
        start += scratch_size(list_size(job->rows, first + k), list_size(job->cols, first + k));
    }
    return lane_send(lane, starts, count);
}

/* All first panels, then all second ones: those of one number cover much the same columns. */
static const assignment *send_panels(lane *lane, const msr_job *job, size_t first, size_t count,
                                     const survey &needs)
{
    assignment *panels = lane_draft<assignment>(lane);
    assignment *end = panels;

    for (uint32_t k = 0; k < count; k++)
        if (!is_narrow(list_size(job->rows, first + k), list_size(job->cols, first + k)))
            *end++ = {k, 0};
    for (const assignment *done = panels; done < end; done++)
        if (done->panel + 1 < panels_across(list_size(job->cols, first + done->bicluster)))
            *end++ = {done->bicluster, done->panel + 1};
    return lane_send(lane, panels, needs.panels);
}

static void sum_panels(lane *lane, const chunk &all, uint32_t rows, const assignment *panels,
                       const survey &needs)
{
    uint32_t band =
        uint32_t(min(rows * PACE * needs.wide / needs.wide_rows, size_t(UINT32_MAX / all.stride)));
    size_t threads = needs.panels * WARP;

    if (all.units)
        LANE_LAUNCH_BY(lane, panel_kernel<int32_t>, threads, CONVOY_THREADS, all, all.units, rows,
                       band, panels, needs.panels);
    else
        LANE_LAUNCH_BY(lane, panel_kernel<double>, threads, CONVOY_THREADS, all, all.values, rows,
                       band, panels, needs.panels);
}

static void submit_chunk(const void *context, size_t first, size_t count, lane *lane)
{
    const msr_job *job = static_cast<const msr_job *>(context);
    const msr_matrix *matrix = job->matrix;
    survey needs(job, first, count);
    chunk all = {lane_resident<double>(lane, MSR_VALUES),
                 lane_resident<int32_t>(lane, MSR_UNITS),
                 uint32_t(matrix->cols),
                 send_lists(lane, job->rows, first, count, job->seeds),
                 send_lists(lane, job->cols, first, count, job->seeds),
                 needs.wide ? send_scratch_starts(lane, job, first, count) : nullptr,
                 lane_take<double>(lane, needs.scratch)};
    const assignment *panels = needs.wide ? send_panels(lane, job, first, count, needs) : nullptr;
    double *scores = lane_expect(lane, job->scores + first, count);

    if (job->seeds)
        cover_expand_on(lane, matrix->bits, lane_send(lane, job->seeds + first, count), count,
                        all.rows, all.cols, lane_expect(lane, job->sound + first, count));
    if (needs.wide < count)
        LANE_LAUNCH(lane, msr_kernel<WARP>, count * WARP, all, count, matrix->scale, scores);
    if (needs.wide) {
        sum_panels(lane, all, uint32_t(matrix->rows), panels, needs);
        LANE_LAUNCH(lane, msr_kernel<BLOCK>, count * BLOCK, all, count, matrix->scale, scores);
    }
}

bool msr_score_gpu(devices *devices, const msr_job *job, ticket *ticket)
{
    return devices_submit(devices, {job, job->count, chunk_bytes, submit_chunk}, ticket);
}
