#include "kernels/histogram.h"

#include <string.h>

#include "lib/base/memory.h"

/*
 * A run of rows stays in the nearest cache while each few columns take their turn, with their
 * places in registers. Scattered additions gain nothing from vectors.
 */
enum { RUN_ROWS = 128, COLUMNS_AT_ONCE = 4 };

/* Smaller tables stay in the cache without being asked for. */
#define LEAST_PREFETCHED (2 * MIB)

ALWAYS_INLINE void add_columns(uint64_t *histogram, size_t lanes,
                               const struct histogram_source *source, size_t first, size_t columns,
                               const struct row_word *rows, size_t count, size_t ahead)
{
    const uint8_t *cells[COLUMNS_AT_ONCE];
    uint64_t *sums[COLUMNS_AT_ONCE];
    size_t width = source->width;

    for (size_t c = 0; c < columns; c++) {
        cells[c] = source->cells + source->columns[first + c].place;
        sums[c] = histogram + source->columns[first + c].offset * lanes;
    }
    for (size_t i = 0; i < count; i++) {
        size_t start = rows[i].row * width;
        size_t lane = lanes == 1 ? 0 : rows[i].lane;
        uint64_t word = rows[i].word;
        if (ahead)
            __builtin_prefetch(cells[0] + rows[i + ahead].row * width, 0, 2);
#pragma GCC unroll 4
        for (size_t c = 0; c < columns; c++)
            sums[c][cells[c][start] * lanes + lane] += word;
    }
}

/* Each turn fetches its own bytes of the rows that are `ahead`. */
ALWAYS_INLINE void add_run(uint64_t *histogram, size_t lanes, const struct histogram_source *source,
                           const struct row_word *rows, size_t count, size_t ahead)
{
    size_t first = 0;

    for (; first + COLUMNS_AT_ONCE <= source->column_count; first += COLUMNS_AT_ONCE)
        add_columns(histogram, lanes, source, first, COLUMNS_AT_ONCE, rows, count, ahead);
    if (first + 2 <= source->column_count)
        add_columns(histogram, lanes, source, first, 2, rows, count, ahead);
    if (source->column_count % 2)
        add_columns(histogram, lanes, source, source->column_count - 1, 1, rows, count, ahead);
}

ALWAYS_INLINE void add_dense(uint64_t *histogram, size_t lanes,
                             const struct histogram_source *source, const struct row_word *rows,
                             size_t count)
{
    size_t done = 0;

    if (count && (size_t)(rows[count - 1].row - rows[0].row) * source->width >= LEAST_PREFETCHED)
        for (; done + 2 * RUN_ROWS <= count; done += RUN_ROWS)
            add_run(histogram, lanes, source, rows + done, RUN_ROWS, RUN_ROWS);
    for (; done < count; done += 2 * RUN_ROWS)
        add_run(histogram, lanes, source, rows + done, MIN(2 * RUN_ROWS, count - done), 0);
}

static void add_sparse(uint64_t *histogram, size_t lanes, const struct histogram_source *source,
                       const struct row_word *rows, size_t count)
{
    const uint32_t *offsets = source->offsets;

    for (size_t i = 0; i < count; i++) {
        struct row_word row = rows[i];
        const uint32_t *end = source->entries + source->starts[row.row + 1];
        for (const uint32_t *entry = source->entries + source->starts[row.row]; entry < end;
             entry++)
            histogram[(offsets[*entry / BINS] + *entry % BINS) * lanes + row.lane] += row.word;
    }
}

void histogram_fill(uint64_t *histogram, size_t lanes, const struct histogram_source *source,
                    const struct row_word *rows, size_t count)
{
    if (lanes == 1)
        add_dense(histogram, 1, source, rows, count);
    else
        add_dense(histogram, lanes, source, rows, count);
    if (source->starts)
        add_sparse(histogram, lanes, source, rows, count);
}

/* A run's tests all come first, so that no store waits for a bin to learn its address. */
size_t rows_partition(struct row_word *rows, struct row_word *spare, size_t count,
                      const uint8_t *bins, const struct bin_set *passing)
{
    const struct bin_set set = *passing;
    struct row_word *passed = rows;
    struct row_word *failed = spare;

    for (size_t first = 0; first < count; first += 64) {
        const struct row_word *run = rows + first;
        size_t length = MIN(64, count - first);
        uint64_t passes = 0;
        for (size_t i = length; i--;)
            passes = 2 * passes + bin_set_has(&set, bins[run[i].row]);
        for (uint64_t bits = ~passes & UINT64_MAX >> (64 - length); bits; bits &= bits - 1)
            *failed++ = run[word_first(bits)];
        for (uint64_t bits = passes; bits; bits &= bits - 1)
            *passed++ = run[word_first(bits)];
    }
    memcpy(passed, spare, (size_t)(failed - spare) * sizeof *rows);
    return (size_t)(passed - rows);
}
