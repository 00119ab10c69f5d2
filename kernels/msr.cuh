/*
 * One bicluster's sums on a GPU. A warp sums a panel: up to 128 of the columns. Its threads lie
 * across them, so a row is read in one sweep and each column's sum stays in a register.
 */
#ifndef ADIT_KERNELS_MSR_CUH
#define ADIT_KERNELS_MSR_CUH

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
    const int32_t *units; /* one of the two is NULL */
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

        return all.units ? all.units[place] : all.values[place];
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

#endif
